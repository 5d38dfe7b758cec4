package ledger

import (
	"cmp"
	"fmt"
	"slices"

	"gdprank/crdt"
	"gdprank/node/event"
	"gdprank/node/gdp"
	"gdprank/node/ranking"
	"gdprank/store/index"
)

// An ingestionState is all that is known of one ingestion. The index's entries for the ingestion are a function of it,
// so a retry, a retraction and a withdrawal all work alike: they change this state, and the entries follow.
//
// It may be narrowed to one country, which is all that a withdrawal can change. It then has only that country's rows.
type ingestionState struct {
	ingestion   *event.Ingestion // its copies, merged
	copies      []crdt.Dot
	retractedAt gdp.Date // or 0
	withdrawnAt map[event.Register]gdp.Date

	only    *gdp.Country // or nil
	inTable bool         // if it is narrowed, since one country's rows do not show that
}

// ingestionState reads an ingestion's records, for all countries if only is nil. If they cannot be read, the snapshot
// has an error.
func (s *Snapshot) ingestionState(summary Summary, only *gdp.Country) (state ingestionState, ok bool) {
	state.only, state.inTable = only, summary.First.Class.Is(ranking.InTable)
	for _, dot := range summary.Copies {
		in, err := s.ingestionAt(dot)
		if err != nil {
			s.fail(err)
			return state, false
		}
		state.addCopy(in)
		s.work += 5 + in.Len()/200
		if only == nil {
			s.work += in.Len() / 5
		}
	}
	state.setUndos(s, s.Lookup(summary.ID))
	return state, true
}

// ingestionStates reads all the ingestions under an id.
func (s *Snapshot) ingestionStates(id string, only *gdp.Country) (states []ingestionState) {
	for _, summary := range s.Summaries(id) {
		if state, ok := s.ingestionState(summary, only); ok {
			states = append(states, state)
		}
	}
	return states
}

func (s *Snapshot) ingestionAt(dot crdt.Dot) (*event.Ingestion, error) {
	if in, found := s.unlogged[dot]; found {
		return in, nil
	}
	if last := s.ledger.lastRead.Load(); last != nil && last.Dot == dot {
		return last, nil
	}
	records, err := s.ledger.log.Read(dot, dot.Number, 0)
	if err != nil {
		return nil, err
	}
	in, ok := event.Decode(records[0]).(*event.Ingestion)
	if !ok {
		return nil, fmt.Errorf("%w: it names a record that is no ingestion", index.ErrDamaged)
	}
	s.ledger.lastRead.Store(in)
	return in, nil
}

func (state *ingestionState) addCopy(in *event.Ingestion) {
	state.copies = append(slices.Clip(state.copies), in.Dot)
	if state.ingestion != nil {
		in = event.Merge(state.ingestion, in)
	}
	state.ingestion = in
}

func (state *ingestionState) setUndos(s *Snapshot, held Held) {
	if retraction, retracted := held.Retraction.Get(); retracted {
		state.retractedAt = undoneAt(retraction.Stamp)
	}
	if held.Withdrawals > 0 {
		state.withdrawnAt = s.withdrawals(state.ingestion.ID, state.only)
	}
}

// undoneAt keeps a stamp from being 0, which means that a figure counts.
func undoneAt(stamp gdp.Date) gdp.Date { return max(stamp, 1) }

// rows returns the ingestion's rows, with UndoneAt set on those that are undone. A withdrawn figure is a row of its own.
func (state *ingestionState) rows() (rows []ranking.CountryRow) {
	var sent []ranking.CountryRow
	if state.only == nil {
		sent = ranking.Split(state.ingestion)
	} else {
		sent = ranking.SplitCountry(state.ingestion, *state.only, state.inTable)
	}
	for _, row := range sent {
		row.UndoneAt = state.retractedAt
		kept := row.Figures[:0]
		for _, figure := range row.Figures {
			stamp, withdrawn := state.withdrawnAt[event.Register{Country: figure.Country, Year: figure.Year}]
			if !withdrawn || state.retractedAt != 0 && state.retractedAt <= stamp {
				kept = append(kept, figure)
				continue
			}
			figure.Provenance = new(*figure.Provenance)
			figure.UndoneAt = undoneAt(stamp)
			rows = append(rows, ranking.CountryRow{Provenance: figure.Provenance, Figures: ranking.Figures{figure}})
		}
		if len(kept) > 0 {
			rows = append(rows, ranking.CountryRow{Provenance: row.Provenance, Figures: kept})
		}
	}
	return rows
}

// entries gives all that the index holds for the ingestion, but for its id. rows must equal state.rows().
func (state *ingestionState) entries(rows []ranking.CountryRow, put func(index.Entry)) {
	in := state.ingestion
	for _, row := range rows {
		putHistory(in.Board.ID, row, put)
	}
	if state.only != nil { // the rest are of the whole ingestion
		return
	}
	summary := summaryOf(in, state.copies, rows)
	// An undated table is a new write each time that it is sent, so it is known by its figures only once it is retracted.
	if rows[0].Class.Is(ranking.InTable) && (in.Dated() || state.retractedAt != 0) {
		release := ReleaseOf(in)
		release.entries(in.Board.ID, state.retractedAt != 0, put)
		summary.Digest = release.Digest
	}
	put(summary.entry())
	if state.retractedAt != 0 {
		return
	}
	for _, label := range in.Labels {
		if label.Source != "" {
			put(sourceEntry(in, label))
		}
	}
	if in.Board.Title != "" {
		put(titleEntry(in))
	}
}

// Rows returns the figures of an ingestion, undone ones included, in order of country.
func (s *Snapshot) Rows(summary Summary) []ranking.CountryRow {
	state, ok := s.ingestionState(summary, nil)
	if !ok {
		return nil
	}
	return state.rows()
}

// FiguresOf returns the figures for one country and year of all the ingestions under an id, undone ones included.
func (s *Snapshot) FiguresOf(id string, register event.Register) (figures []ranking.Figure) {
	for _, state := range s.ingestionStates(id, &register.Country) {
		for _, row := range state.rows() {
			if figure := row.Figures.At(register.Year); figure.Exists() {
				figures = append(figures, figure)
			}
		}
	}
	return figures
}

// CountWithdrawn counts the withdrawn figures of an ingestion. A withdrawal that came before its
// ingestion may name a figure that is not in it.
func (s *Snapshot) CountWithdrawn(summary Summary) (count int) {
	if s.Lookup(summary.ID).Withdrawals == 0 {
		return 0
	}
	state, ok := s.ingestionState(summary, nil)
	for i := 0; ok && i < state.ingestion.Len(); i++ {
		if _, withdrawn := state.withdrawnAt[state.ingestion.Figure(i).Register]; withdrawn {
			count++
		}
	}
	return count
}

// RowsOn is Rows for all the ingestions under an id that are on one board.
func (s *Snapshot) RowsOn(board, id string) (rows []ranking.CountryRow) {
	for _, summary := range s.Summaries(id) {
		if summary.Board == board {
			rows = append(rows, s.Rows(summary)...)
		}
	}
	slices.SortStableFunc(rows, func(a, b ranking.CountryRow) int { return cmp.Compare(a.Country, b.Country) })
	return rows
}

// Unwithdrawn returns the rows of a new ingestion without the figures whose withdrawal has come before it.
func (s *Snapshot) Unwithdrawn(in *event.Ingestion, held Held, rows []ranking.CountryRow) []ranking.CountryRow {
	if held.Withdrawals == 0 {
		return rows
	}
	state := ingestionState{ingestion: in}
	state.setUndos(s, held)
	return slices.DeleteFunc(state.rows(), ranking.CountryRow.Undone)
}
