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

// A dossier is all that is known of one ingestion. The index's entries for the ingestion are a function of it, so
// a retry, a retraction and a withdrawal all work alike: they change the dossier, and the entries follow.
type dossier struct {
	ingestion   *event.Ingestion // its copies, merged
	copies      []crdt.Dot
	retractedAt gdp.Date // or 0
	withdrawnAt map[event.Register]gdp.Date
}

// unlogged are ingestions whose records are not yet in the log, in order of number.
type unlogged map[crdt.Origin][]*event.Ingestion

// dossier reads an ingestion's records. If they cannot be read, the snapshot has an error.
func (s *Snapshot) dossier(id string, held Held, v Variant) (d dossier, ok bool) {
	summary, ok := s.Summary(id, v)
	if !ok {
		return d, false
	}
	for _, dot := range summary.Copies {
		in, err := s.ingestionAt(dot)
		if err != nil {
			s.fail(err)
			return d, false
		}
		d.addCopy(in)
		s.work += 5 + in.Len()/5
	}
	d.setUndoings(s, held)
	return d, true
}

func (s *Snapshot) ingestionAt(dot crdt.Dot) (*event.Ingestion, error) {
	byNumber := func(in *event.Ingestion, dot crdt.Dot) int { return in.Dot.Compare(dot) }
	if place, found := slices.BinarySearchFunc(s.unlogged[dot.Origin], dot, byNumber); found {
		return s.unlogged[dot.Origin][place], nil
	}
	records, err := s.log.Read(dot, dot.Number, 0)
	if err != nil {
		return nil, err
	}
	in, ok := event.Decode(records[0]).(*event.Ingestion)
	if !ok {
		return nil, fmt.Errorf("%w: it names a record that is no ingestion", index.ErrDamaged)
	}
	return in, nil
}

func (d *dossier) addCopy(in *event.Ingestion) {
	d.copies = append(d.copies[:len(d.copies):len(d.copies)], in.Dot)
	if d.ingestion != nil {
		in = event.Merge(d.ingestion, in)
	}
	d.ingestion = in
}

func (d *dossier) setUndoings(s *Snapshot, held Held) {
	if retraction, retracted := held.Retraction.Get(); retracted {
		d.retractedAt = undoneAt(retraction.Stamp)
	}
	if held.Withdrawals > 0 {
		d.withdrawnAt = s.withdrawals(d.ingestion.ID)
	}
}

// undoneAt keeps a stamp from being 0, which means that a figure counts.
func undoneAt(stamp gdp.Date) gdp.Date { return max(stamp, 1) }

// rows returns the ingestion's rows, marked as undone where they are. A withdrawn figure is a row of its own.
func (d *dossier) rows() (rows []ranking.CountryRow) {
	for _, row := range ranking.Split(d.ingestion) {
		row.UndoneAt = d.retractedAt
		kept := row.Figures[:0]
		for _, m := range row.Figures {
			stamp, withdrawn := d.withdrawnAt[event.Register{Country: m.Country, Year: m.Year}]
			if !withdrawn || d.retractedAt != 0 && d.retractedAt <= stamp {
				kept = append(kept, m)
				continue
			}
			m.Provenance = new(*m.Provenance)
			m.UndoneAt = undoneAt(stamp)
			rows = append(rows, ranking.CountryRow{Provenance: m.Provenance, Figures: ranking.Figures{m}})
		}
		if len(kept) > 0 {
			rows = append(rows, ranking.CountryRow{Provenance: row.Provenance, Figures: kept})
		}
	}
	return rows
}

// entries gives all that the index holds for the ingestion, but for its id. The rows are those of the dossier.
func (d *dossier) entries(rows []ranking.CountryRow, put func(index.Entry)) {
	in := d.ingestion
	summary := summaryOf(in, d.copies, rows)
	put(summary.entry())
	for _, row := range rows {
		for piece := range pieces(row) {
			put(historyEntry(in.Board.ID, piece))
		}
	}
	if d.retractedAt != 0 {
		return
	}
	if IsRelease(in, rows) {
		put(index.Entry{Key: string(releasePrefix(in.Hash).raw(in.ID)), Value: in.ID})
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

// IsRelease reports whether an ingestion, whose rows these are, is a dated table.
func IsRelease(in *event.Ingestion, rows []ranking.CountryRow) bool {
	return rows[0].Class.Is(ranking.InTable) && in.Dated()
}

// Rows returns the figures of an ingestion that Lookup gave, undone ones included, in order of country.
func (s *Snapshot) Rows(id string, held Held, v Variant) []ranking.CountryRow {
	d, ok := s.dossier(id, held, v)
	if !ok {
		return nil
	}
	return d.rows()
}

// Withdrawn counts the withdrawn figures of an ingestion that Lookup gave. A withdrawal that came before its
// ingestion may name a figure that is not in it.
func (s *Snapshot) Withdrawn(id string, held Held, v Variant) int {
	if held.Withdrawals == 0 {
		return 0
	}
	d, ok := s.dossier(id, held, v)
	if !ok {
		return 0
	}
	return countWithdrawn(d.ingestion, d.withdrawnAt)
}

// WithdrawnOf is Withdrawn for an ingestion that is at hand, and that may be new.
func (s *Snapshot) WithdrawnOf(in *event.Ingestion, held Held) int {
	if held.Withdrawals == 0 {
		return 0
	}
	return countWithdrawn(in, s.withdrawals(in.ID))
}

func countWithdrawn(in *event.Ingestion, withdrawnAt map[event.Register]gdp.Date) (count int) {
	for i := range in.Len() {
		if _, withdrawn := withdrawnAt[in.Figure(i).Register]; withdrawn {
			count++
		}
	}
	return count
}

// RowsOn is Rows for all the ingestions under an id that are on one board.
func (s *Snapshot) RowsOn(board, id string, held Held) (rows []ranking.CountryRow) {
	for _, summary := range s.Summaries(id, held) {
		if summary.Board == board {
			rows = append(rows, s.Rows(id, held, summary.Variant)...)
		}
	}
	slices.SortStableFunc(rows, func(a, b ranking.CountryRow) int { return cmp.Compare(a.Country, b.Country) })
	return rows
}

// Unwithdrawn returns the rows of a new ingestion without the figures whose withdrawal has come before it.
func (s *Snapshot) Unwithdrawn(id string, held Held, rows []ranking.CountryRow) (kept []ranking.CountryRow) {
	if held.Withdrawals == 0 {
		return rows
	}
	withdrawnAt := s.withdrawals(id)
	for _, row := range rows {
		row.Figures = slices.DeleteFunc(slices.Clone(row.Figures), func(m ranking.Figure) bool {
			_, withdrawn := withdrawnAt[event.Register{Country: m.Country, Year: m.Year}]
			return withdrawn
		})
		if len(row.Figures) > 0 {
			kept = append(kept, row)
		}
	}
	return kept
}
