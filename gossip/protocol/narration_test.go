package protocol

import (
	"fmt"
	"strings"

	"gdprank/crdt"
)

var (
	kindNames  = []string{"", "Push", "Confirm", "Probe", "Report", "Offer", "Pull", "Supply", "Goodbye", "Compare", "Detail"}
	stageNames = []string{"", "stranded", "catching up", "caught up"}
)

// arrow is -> for a datagram and => for a stream, and ends in x if the message is lost.
func arrow(stream, lost bool) string {
	shaft, head := "-", ">"
	if stream {
		shaft = "="
	}
	if lost {
		head = "x"
	}
	return shaft + head
}

// narrate puts a message of a scenario into words.
func narrate(m Message) string {
	words := []string{kindNames[m.Kind]}
	add := func(when bool, format string, args ...any) {
		if when {
			words = append(words, fmt.Sprintf(format, args...))
		}
	}
	var records spanSet
	for _, record := range m.Records {
		records.add(Span{record.Origin, record.Number, record.Number})
	}
	add(records != nil, "%s", nameSpans(records))
	add(m.Kind == Push && m.Spans != nil, "asking to confirm")
	add(m.Spans != nil, "%s", nameSpans(m.Spans))
	var summed int
	for _, section := range m.Sections {
		if !section.listed() {
			summed++
		}
	}
	add(summed > 0, "(sums: %d)", summed)
	add(m.Kind == Report && m.Spans == nil && m.Sections == nil && m.Digest != emptyDigest, "the same")
	add(m.Kind == Report && m.Digest == emptyDigest, "empty")
	add(m.Kind == Pull && m.Part.Offset > 0, "from byte %d", m.Part.Offset)
	add(m.Kind == Pull, "within %d KiB", m.Budget>>10)
	add(m.Part.Bytes != nil, "bytes %d-%d of %d", m.Part.Offset, m.Part.Offset+len(m.Part.Bytes), m.Part.Size)
	return strings.Join(words, " ")
}

// nameSpans gives a1-3 for the first three records of the node a, and only counts the older origins.
func nameSpans(spans []Span) string {
	var names []string
	var older int
	for _, s := range spans {
		switch {
		case s.Origin > crdt.Origin('z'):
			older++
		case s.First == s.Last:
			names = append(names, fmt.Sprintf("%c%d", rune(s.Origin), s.First))
		default:
			names = append(names, fmt.Sprintf("%c%d-%d", rune(s.Origin), s.First, s.Last))
		}
	}
	if older > 0 {
		names = append(names, fmt.Sprint(older, " older"))
	}
	if names == nil {
		return "nothing"
	}
	return strings.Join(names, ", ")
}

func (a *actor) status() string {
	status := fmt.Sprintf("%s holds %s; %s", a.name, nameSpans(spansOf(a.Held().Dots())), stageNames[a.Stage()])
	if a.waiter != nil {
		status += "; its write " + progress(a.waiter.Done())
	}
	if a.handed != nil {
		status += "; its hand-over " + progress(a.handed)
	}
	return status
}

func progress(done <-chan struct{}) string {
	select {
	case <-done:
		return "is done"
	default:
		return "waits"
	}
}
