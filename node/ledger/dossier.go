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

// strands returns the ingestion's strands, marked as undone where they are. A withdrawn figure is a strand of its own.
func (d *dossier) strands() (strands []ranking.Strand) {
	for _, strand := range ranking.Split(d.ingestion) {
		strand.UndoneAt = d.retractedAt
		kept := strand.Marks[:0]
		for _, m := range strand.Marks {
			stamp, withdrawn := d.withdrawnAt[event.Register{Country: m.Country, Year: m.Year}]
			if !withdrawn || d.retractedAt != 0 && d.retractedAt <= stamp {
				kept = append(kept, m)
				continue
			}
			m.Provenance = new(*m.Provenance)
			m.UndoneAt = undoneAt(stamp)
			strands = append(strands, ranking.Strand{Provenance: m.Provenance, Marks: ranking.Marks{m}})
		}
		if len(kept) > 0 {
			strands = append(strands, ranking.Strand{Provenance: strand.Provenance, Marks: kept})
		}
	}
	return strands
}

// entries gives all that the index holds for the ingestion, but for its id. The strands are those of the dossier.
func (d *dossier) entries(strands []ranking.Strand, put func(index.Entry)) {
	in := d.ingestion
	summary := summaryOf(in, d.copies, strands)
	put(summary.entry())
	for _, strand := range strands {
		for piece := range pieces(strand) {
			put(historyEntry(in.Board.ID, piece))
		}
	}
	if d.retractedAt != 0 {
		return
	}
	if IsRelease(in, strands) {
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

// IsRelease reports whether an ingestion, whose strands these are, is a dated table.
func IsRelease(in *event.Ingestion, strands []ranking.Strand) bool {
	return strands[0].Lane.Is(ranking.Tabled) && in.Dated()
}

// Strands returns the figures of an ingestion that Lookup gave, undone ones included, in order of country.
func (s *Snapshot) Strands(id string, held Held, v Variant) []ranking.Strand {
	d, ok := s.dossier(id, held, v)
	if !ok {
		return nil
	}
	return d.strands()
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

// StrandsOn is Strands for all the ingestions under an id that are on one board.
func (s *Snapshot) StrandsOn(board, id string, held Held) (strands []ranking.Strand) {
	for _, summary := range s.Summaries(id, held) {
		if summary.Board == board {
			strands = append(strands, s.Strands(id, held, summary.Variant)...)
		}
	}
	slices.SortStableFunc(strands, func(a, b ranking.Strand) int { return cmp.Compare(a.Country, b.Country) })
	return strands
}

// Unwithdrawn returns the strands of a new ingestion without the figures whose withdrawal has come before it.
func (s *Snapshot) Unwithdrawn(id string, held Held, strands []ranking.Strand) (kept []ranking.Strand) {
	if held.Withdrawals == 0 {
		return strands
	}
	withdrawnAt := s.withdrawals(id)
	for _, strand := range strands {
		strand.Marks = slices.DeleteFunc(slices.Clone(strand.Marks), func(m ranking.Mark) bool {
			_, withdrawn := withdrawnAt[event.Register{Country: m.Country, Year: m.Year}]
			return withdrawn
		})
		if len(strand.Marks) > 0 {
			kept = append(kept, strand)
		}
	}
	return kept
}
