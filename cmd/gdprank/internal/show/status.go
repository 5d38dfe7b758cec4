package show

import (
	"fmt"
	"math"
	"strings"

	"gdprank/cmd/gdprank/internal/screen"
	"gdprank/cmd/gdprank/internal/words"
	"gdprank/node/wire"
)

// Status lists the members, and says whether they agree.
func Status(p *screen.Page, s wire.Status) {
	p.Say(screen.Bold, "Node %s of the cluster %s, version %s", s.Name, s.Cluster, s.Version)
	p.Say("", "%s, %s, %s%s; digest %.12s", words.Count(s.Ingestions, "ingestion"), words.Count(s.Observations, "observation"),
		words.Count(s.Retractions, "retraction"), words.When(s.Withdrawals > 0, ", "+words.Count(s.Withdrawals, "withdrawal")), s.Digest)
	p.Say("", "")
	t := screen.NewTable("NAME", "ADDRESS", "STATE", "RECORDS", "CLOCK ", "VERSION")
	for _, m := range s.Members {
		records, colour := standing(m)
		var clock string
		if m.ClockOffset != nil && math.Abs(*m.ClockOffset) >= 1 {
			clock = fmt.Sprintf("%+.0f s", *m.ClockOffset)
		}
		t.Add(colour, 0, m.Name, m.Address, m.State, records, clock, m.Version)
	}
	p.Table(t)
	p.Say("", "")
	Verdict(p, s)
	for _, warning := range s.Warnings {
		p.Say(screen.Yellow, "Warning: %s", warning)
	}
}

// standing compares a member's records with those of the node that answered.
func standing(m wire.Member) (text, colour string) {
	switch {
	case m.Self:
		return "this node", ""
	case m.State == "left":
		return "", screen.Faint
	case m.State != "alive":
		return "", screen.Red
	case m.Agrees == nil:
		return "no answer", screen.Yellow
	case *m.Agrees:
		return "the same", ""
	}
	return strings.Trim(words.When(m.Behind > 0, fmt.Sprint(m.Behind, " behind"))+", "+words.When(m.Ahead > 0, fmt.Sprint(m.Ahead, " ahead")), ", "), screen.Yellow
}

// Verdict claims agreement only of members that answered.
func Verdict(p *screen.Page, s wire.Status) {
	var lags, unknown []string
	agreeing := 0
	for _, m := range s.Members {
		switch {
		case m.State == "left":
		case m.State != "alive":
			unknown = append(unknown, m.Name+" has failed")
		case m.Agrees == nil:
			unknown = append(unknown, m.Name+" did not answer")
		case *m.Agrees:
			agreeing++
		default:
			if m.Behind > 0 {
				lags = append(lags, fmt.Sprintf("%s lacks %s that %s has", m.Name, words.Count(int(m.Behind), "record"), s.Name))
			}
			if m.Ahead > 0 {
				lags = append(lags, fmt.Sprintf("%s lacks %s that %s has", s.Name, words.Count(int(m.Ahead), "record"), m.Name))
			}
		}
	}
	switch {
	case len(lags) > 0:
		p.Say(screen.Yellow, "The members differ: %s.", strings.Join(lags, "; "))
		p.Say("", "While writes go on, a few records are always on their way.")
	case agreeing > 1 && len(unknown) == 0:
		p.Say(screen.Green, "All %d live members agree.", agreeing)
	case agreeing > 1:
		p.Say("", "The %d members that answered agree.", agreeing)
	case len(unknown) == 0:
		p.Say("", "This node is the only live member.")
	}
	if len(unknown) > 0 {
		p.Say(screen.Red, "Not compared: %s.", strings.Join(unknown, "; "))
	}
}
