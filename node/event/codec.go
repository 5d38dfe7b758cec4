package event

import (
	"bytes"
	"errors"

	"gdprank/crdt"
	"gdprank/crdt/pack"
	"gdprank/node/gdp"
)

// The kinds of record that this release applies, and their payloads. A note is left out if it is empty.
const (
	kindIngestion      crdt.Kind = 1 // [id, stamp, hash, labels, figures, raises, note], on the default board
	kindRetraction     crdt.Kind = 2 // [id, stamp], or [id, stamp, 1] to cancel
	kindBoardIngestion crdt.Kind = 3 // [board, title, unit, the payload of kind 1]
	kindWithdrawal     crdt.Kind = 4 // [id, stamp, country, year]
)

// maxName is the most bytes in the id of an ingestion or of a board.
const maxName = 128

// Record seals the ingestion.
func (in *Ingestion) Record() crdt.Record {
	kind := kindIngestion
	w := pack.NewWriter(len(in.figures) + len(in.Note) + 128)
	if in.Board.ID != gdp.DefaultBoard {
		kind = kindBoardIngestion
		w.Array(4)
		w.Text(in.Board.ID)
		w.Text(in.Board.Title)
		w.Text(in.Board.Unit)
	}
	in.write(w)
	return crdt.Seal(in.Dot, kind, w.Packed())
}

func (in *Ingestion) write(w *pack.Writer) {
	if in.Note == "" {
		w.Array(6)
	} else {
		w.Array(7)
	}
	w.Text(in.ID)
	w.Uint(uint64(in.Stamp))
	w.Bytes(in.Hash[:])
	writeLabels(w, in.Labels)
	w.Text(in.figures)
	w.Array(2 * len(in.Raised))
	for _, raise := range in.Raised {
		w.Uint(uint64(raise.Country))
		w.Uint(uint64(raise.Time))
	}
	if in.Note != "" {
		w.Text(in.Note)
	}
}

// Record seals the retraction.
func (re Retraction) Record() crdt.Record {
	w := pack.NewWriter(len(re.ID) + 16)
	if re.Cancel {
		w.Array(3)
	} else {
		w.Array(2)
	}
	w.Text(re.ID)
	w.Uint(uint64(re.Stamp))
	if re.Cancel {
		w.Uint(1)
	}
	return crdt.Seal(re.Dot, kindRetraction, w.Packed())
}

// Record seals the withdrawal.
func (wi Withdrawal) Record() crdt.Record {
	w := pack.NewWriter(len(wi.ID) + 24)
	w.Array(4)
	w.Text(wi.ID)
	w.Uint(uint64(wi.Stamp))
	w.Uint(uint64(wi.Country))
	w.Uint(uint64(wi.Year))
	return crdt.Seal(wi.Dot, kindWithdrawal, w.Packed())
}

// StandIn seals a record that has only an event's dot and stamp: the payload [stamp]. That of an unapplied event has
// no payload, and so is unapplied too, since the original may be of any board.
func StandIn(e Event) crdt.Record {
	w := pack.NewWriter(16)
	if _, unapplied := e.(Unapplied); !unapplied {
		w.Array(1)
		w.Uint(uint64(e.Accepted().Stamp))
	}
	return crdt.Seal(e.Accepted().Dot, crdt.StandIn, w.Packed())
}

// Decode gives a record its meaning, and never refuses one. The event shares no memory with the record.
func Decode(record crdt.Record) Event {
	var event Event
	r := pack.NewReader(record.Payload)
	switch record.Kind {
	case kindIngestion:
		event = readIngestion(r, record.Dot, Board{ID: gdp.DefaultBoard})
	case kindBoardIngestion:
		r.Fields(4)
		board := Board{readName(r), string(r.Bytes()), string(r.Bytes())}
		if board.ID != gdp.DefaultBoard {
			event = readIngestion(r, record.Dot, board)
		}
	case crdt.StandIn:
		r.Fields(1)
		event = Omitted{Acceptance{record.Dot, readDate(r)}}
	case kindRetraction:
		fields := r.Array(1)
		retraction := Retraction{ID: readName(r), Acceptance: Acceptance{record.Dot, readDate(r)}}
		retraction.Cancel = fields > 2 && bytes.HasPrefix(r.Rest(), []byte{1}) // whatever else follows is ignored
		if fields >= 2 {
			event = retraction
		}
	case kindWithdrawal:
		r.Fields(4)
		event = Withdrawal{readName(r), Acceptance{record.Dot, readDate(r)}, Register{readCountry(r), gdp.Year(r.Uint(uint64(gdp.LastYear)))}}
	}
	if event == nil || r.Err() != nil {
		return Unapplied{Acceptance{Dot: record.Dot}}
	}
	return event
}

var errMalformed = errors.New("the record is malformed")

func readIngestion(r *pack.Reader, dot crdt.Dot, board Board) *Ingestion {
	fields := r.Array(1)
	in := &Ingestion{ID: readName(r), Acceptance: Acceptance{dot, readDate(r)}}
	in.Board = board
	hashSize := copy(in.Hash[:], r.Bytes())
	in.Labels = readLabels(r)
	in.figures = string(r.Bytes())
	in.Raised = readRaises(r, in.Stamp)
	if fields > 6 {
		in.Note = string(r.Bytes())
	}
	if fields < 6 || hashSize != len(in.Hash) || !in.wellFormed() {
		r.Fail(errMalformed)
	}
	return in
}

func readRaises(r *pack.Reader, stamp gdp.Date) (raises []Raise) {
	const leastBytes = 5 // of a country and a time, on average
	for i := range r.Array(leastBytes) / 2 {
		raise := Raise{readCountry(r), gdp.Date(r.Uint(uint64(gdp.Forever)))}
		if raise.Time <= stamp || i > 0 && raises[i-1].Country >= raise.Country {
			r.Fail(errMalformed)
			return nil
		}
		raises = append(raises, raise)
	}
	return raises
}

// readName reads an id. The index ends an id with a zero byte in its keys, so none may hold one.
func readName(r *pack.Reader) string {
	name := r.Bytes()
	if len(name) > maxName || bytes.IndexByte(name, 0) >= 0 {
		r.Fail(errMalformed)
	}
	return string(name)
}

func readDate(r *pack.Reader) gdp.Date { return gdp.Date(r.Uint(uint64(gdp.LastDate))) }

func readCountry(r *pack.Reader) gdp.Country { return gdp.Country(r.Uint(gdp.CountryCodes - 1)) }
