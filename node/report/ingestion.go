package report

import (
	"slices"

	"gdprank/node/gdp"
	"gdprank/node/ledger"
	"gdprank/node/ranking"
	"gdprank/node/wire"
)

// Ingestion sums up some of the ingestions under an id.
func Ingestion(s *ledger.Snapshot, id string, held ledger.Held, summaries ...ledger.Summary) wire.Ingestion {
	sum := wire.Ingestion{ID: id, Retracted: held.Retracted()}
	if len(held.Variants) > 1 {
		sum.Variants = len(held.Variants)
	}
	for _, summary := range summaries {
		first := Figure(summary.Board, summary.First)
		sum.Accepted += summary.Figures
		sum.Withdrawn += s.Withdrawn(id, held, summary.Variant)
		sum.Stamp, sum.First, sum.Board, sum.Note = Time(summary.Stamp), &first, summary.Board, summary.Note
		sum.Source, sum.AsOf, sum.FirstYear, sum.LastYear = first.Source, first.AsOf, Year(summary.FirstYear), Year(summary.LastYear)
	}
	return sum
}

// maxScanned bounds the ingestions that one page looks at, so that a board that is seldom written costs no long scan.
const maxScanned = 20_000

// Ingestions returns a page of ingestions, newest first: those of one board, or of all if that is empty.
func Ingestions(s *ledger.Snapshot, board, cursor string, limit int) (wire.Ingestions, error) {
	page := wire.Ingestions{Ingestions: []wire.Ingestion{}}
	newest, err := s.Newest(cursor)
	if err != nil {
		return page, err
	}
	var last ledger.Summary
	scanned := 0
	for summary := range newest {
		if len(page.Ingestions) == limit || scanned == maxScanned {
			page.Next = last.Cursor()
			break
		}
		if board == "" || summary.Board == board {
			page.Ingestions = append(page.Ingestions, Ingestion(s, summary.ID, s.Lookup(summary.ID), summary))
		}
		last = summary
		scanned++
	}
	return page, nil
}

// A Release is one ingestion as it was sent, whatever has been undone since.
type Release struct {
	ledger.Summary
	Rows []ranking.CountryRow
}

// FindRelease returns the ingestion under an id. Where two sides of a split used the id, it has the figures of all
// that are on the first one's board.
func FindRelease(s *ledger.Snapshot, id string) (release Release, found bool) {
	held := s.Lookup(id)
	summaries := s.Summaries(id, held)
	if len(summaries) == 0 {
		return release, false
	}
	return Release{summaries[0], s.RowsOn(summaries[0].Board, id, held)}, true
}

// Diff compares a release with another or, if that is nil, with what stood just before it. With a year, it compares
// that year alone. It lists up to limit changes, from the one at offset.
func Diff(s *ledger.Snapshot, release Release, against *Release, year gdp.Year, offset, limit int) (reply wire.Diff, more bool) {
	alone := ranking.BoardOf(release.Rows)
	reply = wire.Diff{ID: release.ID, Board: release.Board, Year: Year(year), Changes: []wire.Difference{}}
	var before, after ranking.Board
	if against != nil {
		reply.Against, before, after = &against.ID, ranking.BoardOf(against.Rows), alone
	} else {
		before = s.Board(ledger.Filter{Board: release.Board, KnownAt: max(release.Stamp-1, 1)})
		after = before.After(before.Updates(release.Rows))
	}
	reply.Moves = append([]wire.Move{}, moves(ranking.Moves(before.Rank(year), after.Rank(year)))...)

	diff := ranking.Compare(before, alone, year)
	reply.Revised, reply.Added, reply.Dropped, reply.Unchanged = len(diff.Revised), len(diff.Added), len(diff.Dropped), diff.Unchanged
	for _, change := range diff.Revised {
		if after.Country(change.To.Country).Best.Winner(change.To.Year).Value != change.To.Value {
			reply.Superseded++
		}
	}
	changes := slices.Concat(diff.Revised, diff.Added, diff.Dropped)
	changes = changes[min(offset, len(changes)):]
	for _, change := range changes[:min(limit, len(changes))] {
		reply.Changes = append(reply.Changes, differenceOf(change))
	}
	return reply, len(changes) > limit
}

func differenceOf(change ranking.Change) wire.Difference {
	figure := change.Figure()
	d := wire.Difference{Country: figure.Country.String(), Name: figure.Country.Name(), Year: Year(figure.Year)}
	if from := change.From; from.Exists() {
		d.From, d.FromIngestion, d.FromUndone = &from.Value, from.ID, from.UndoneAt != 0
	}
	if to := change.To; to.Exists() {
		d.To, d.ToUndone = &to.Value, to.UndoneAt != 0
	}
	return d
}
