package api

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"gdprank/node/event"
	"gdprank/node/gdp"
	"gdprank/node/ledger"
	"gdprank/node/ranking"
	"gdprank/node/replica"
	"gdprank/node/report"
	"gdprank/node/wire"
)

func (s *Server) deleteIngestion(c *call) error {
	id := c.pathID()
	outcome, replicas, err := s.undo(c, id, &replica.Retract{ID: id, Cancel: c.Flag("cancel")})
	if err != nil {
		return err
	}
	reply := wire.Retraction{ID: id, Retracted: true, Seen: !outcome.Unseen, Replicas: replicas}
	if outcome.Unseen {
		reply.Detail = "this node has not seen the id; it is retracted all the same, so nothing sent under it will ever count"
		return c.writeJSON(http.StatusAccepted, reply)
	}
	err = s.node.View(func(snapshot *ledger.Snapshot) {
		reply.Undone = report.Undone(outcome.Twins, outcome.Effect.Moves, report.Replacements(snapshot, id))
	})
	if err != nil {
		return err
	}
	reply.Detail = "the ingestion is undone" + aftermath(reply.Undone)
	return c.writeJSON(http.StatusOK, reply)
}

// aftermath ends the sentence that something is undone, so that nobody is told only that while a copy still ranks.
func aftermath(undone wire.Undone) (text string) {
	if undone.Twins != nil {
		text = ", and so is its copy under " + strings.Join(undone.Twins, " and under ")
	}
	switch {
	case undone.InPlace == nil:
		return text + "; nothing stands in its place"
	case undone.InPlace[0].Same == undone.InPlace[0].Figures:
		return text + fmt.Sprintf("; but %s now stands in its place, with no difference in value", undone.InPlace[0].Ingestion)
	case len(undone.InPlace) == 1:
		return text + fmt.Sprintf("; %s now stands in its place", undone.InPlace[0].Ingestion)
	}
	return text + fmt.Sprintf("; %s and others now stand in its place", undone.InPlace[0].Ingestion)
}

func (s *Server) deleteFigure(c *call) error {
	id := c.pathID()
	country, err := gdp.FindCountry(c.r.PathValue("country"))
	if err != nil {
		return problem(http.StatusNotFound, "%v", err)
	}
	year, err := parseYearOrNone(c.r.PathValue("year"))
	if err != nil {
		return problem(http.StatusBadRequest, "%s, or none", clip(err.Error()))
	}
	register := event.Register{Country: country, Year: year}
	outcome, replicas, err := s.undo(c, id, &replica.Withdraw{ID: id, Register: register})
	if errors.Is(err, replica.ErrNoFigure) {
		return problem(http.StatusNotFound, "the ingestion %q has no figure for %s with the year %s", id, country.Name(), c.r.PathValue("year"))
	}
	if err != nil {
		return err
	}
	reply := wire.Withdrawal{ID: id, Country: country.String(), Year: report.Year(year), Withdrawn: true, Seen: !outcome.Unseen, Replicas: replicas}
	if outcome.Unseen {
		reply.Detail = "this node has not seen the id; the figure is withdrawn all the same, so it will never count"
		return c.writeJSON(http.StatusAccepted, reply)
	}
	err = s.node.View(func(snapshot *ledger.Snapshot) {
		var replacements []ranking.Change
		stands := snapshot.Board(ledger.Filter{Board: outcome.Board}).Country(country).Best.Shown(year)
		for _, withdrawn := range snapshot.FiguresOf(id, register) {
			replacements = append(replacements, ranking.Change{From: withdrawn, To: stands})
		}
		reply.Undone = report.Undone(outcome.Twins, outcome.Effect.Moves, replacements)
		if stands.Exists() {
			reply.Stands = new(report.Figure(outcome.Board, stands))
		}
	})
	if err != nil {
		return err
	}
	reply.Detail = "the figure is undone" + aftermath(reply.Undone)
	return c.writeJSON(http.StatusOK, reply)
}

// undo carries out a command about an id, and waits for the replicas that the request asks for.
func (s *Server) undo(c *call, id string, command replica.Command) (outcome replica.Outcome, replicas int, err error) {
	board, asked := c.Board(), c.Replication()
	if err := cmp.Or(refuseConditions(c.r), c.hold(&s.limits.Writes, 1)); err != nil {
		return outcome, 0, err
	}
	if err := s.checkBoard(id, board); err != nil {
		return outcome, 0, err
	}
	result, err := s.node.Do(replica.Request{Commands: []replica.Command{command}, Replicas: asked.replicas})
	if err != nil {
		return outcome, 0, err
	}
	outcome = result.Outcomes[0]
	if outcome.Err != nil {
		return outcome, 0, outcome.Err
	}
	replicas, err = asked.reached(s.node.Replicas(c.ctx, result, asked.wait), &outcome)
	return outcome, replicas, err
}

// checkBoard refuses an id that is held on another board than the one named. An undo needs no board, and is for good.
func (s *Server) checkBoard(id, named string) error {
	if named == "" {
		return nil
	}
	var summaries []ledger.Summary
	err := s.node.View(func(snapshot *ledger.Snapshot) { summaries = snapshot.Summaries(id) })
	if err != nil || len(summaries) == 0 {
		return err
	}
	return checkHeld(id, named, summaries)
}
