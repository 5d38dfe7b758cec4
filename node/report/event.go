package report

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"

	"gdprank/node/event"
	"gdprank/node/feed"
	"gdprank/node/ledger"
	"gdprank/node/wire"
)

// EventHead describes an ingestion, a retraction or a withdrawal, without figures.
func EventHead(s *ledger.Snapshot, e event.Event) wire.EventHead {
	accepted := e.Accepted()
	head := wire.EventHead{Stamp: accepted.Stamp.Time(), Record: fmt.Sprintf("%s-%d", accepted.Dot.Origin, accepted.Dot.Number)}
	switch e := e.(type) {
	case *event.Ingestion:
		head.Type, head.ID, head.Board, head.Hash, head.Note = wire.TypeIngestion, e.ID, &e.Board.ID, hex.EncodeToString(e.Hash[:]), e.Note
		return head
	case event.Retraction:
		head.Type, head.ID = wire.TypeRetraction, e.ID
	case event.Withdrawal:
		head.Type, head.ID, head.Country, head.Year = wire.TypeWithdrawal, e.ID, e.Country.String(), Year(e.Year)
	}
	if summaries := s.Summaries(head.ID); len(summaries) > 0 {
		head.Board = &summaries[0].Board
	}
	return head
}

// WriteEvent writes a [wire.Event] as JSON on one line, with the figures of a partition. It goes a figure at a time,
// since a large ingestion takes ten times its record's size as text. Errors are left for the writer to keep.
func WriteEvent(to io.Writer, head wire.EventHead, e event.Event, partition feed.Partition) {
	text, _ := json.Marshal(head) // neither shape can fail to encode
	in, isIngestion := e.(*event.Ingestion)
	if !isIngestion {
		_, _ = to.Write(text)
		return
	}
	_, _ = to.Write(text[:len(text)-len("}")])
	separator, accepted := `,"figures":[`, in.Stamp.Year()
	for i := range in.Len() {
		o := in.Observation(i)
		if !partition.Has(o.Country) {
			continue
		}
		text, _ = json.Marshal(wire.EventFigure{
			Country: o.Country.String(), Year: Year(o.Year), Value: o.Value, Projected: o.ProjectedAt(accepted),
			Source: orNull(o.Source), AsOf: Time(o.AsOf), Time: in.TimeOf(o.Country).Time(),
		})
		_, _ = io.WriteString(to, separator)
		_, _ = to.Write(text)
		separator = ","
	}
	_, _ = io.WriteString(to, "]}")
}
