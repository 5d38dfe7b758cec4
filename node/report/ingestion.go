package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"gdprank/node/gdp"
	"gdprank/node/ledger"
	"gdprank/node/ranking"
	"gdprank/node/wire"
)

// Ingestion sums up some of the ingestions under an id.
func Ingestion(s *ledger.Snapshot, id string, summaries ...ledger.Summary) wire.Ingestion {
	held := s.Lookup(id)
	sum := wire.Ingestion{ID: id, Retracted: held.Retracted()}
	if len(held.Variants) > 1 {
		sum.Variants = len(held.Variants)
	}
	for _, summary := range summaries {
		first := Figure(summary.Board, summary.First)
		sum.Accepted += summary.Figures
		sum.Withdrawn += s.CountWithdrawn(summary)
		sum.Stamp, sum.First, sum.Board, sum.Note = Time(summary.Stamp), &first, summary.Board, summary.Note
		sum.Source, sum.AsOf, sum.FirstYear, sum.LastYear = first.Source, first.AsOf, Year(summary.FirstYear), Year(summary.LastYear)
	}
	return sum
}

// maxScanned bounds the ingestions that one page looks at, so that a board that is seldom written costs no long scan.
const maxScanned = 20_000

// Ingestions returns a page of ingestions, newest first: those accepted from since until the filter's KnownAt, of its
// board and its source if it names any.
func Ingestions(s *ledger.Snapshot, f ledger.Filter, since gdp.Date, cursor string, limit int) (wire.Ingestions, error) {
	page := wire.Ingestions{Ingestions: []wire.Ingestion{}}
	newest, err := s.Newest(cursor, cmp.Or(f.KnownAt, gdp.Forever))
	if err != nil {
		return page, err
	}
	var last ledger.Summary
	scanned := 0
	for summary := range newest {
		if summary.Stamp < since {
			break
		}
		if len(page.Ingestions) == limit || scanned == maxScanned {
			page.Next = last.Cursor()
			break
		}
		if (f.Board == "" || summary.Board == f.Board) && isWhollyOfSource(s, f, summary) {
			page.Ingestions = append(page.Ingestions, Ingestion(s, summary.ID, summary))
		}
		last = summary
		scanned++
	}
	return page, nil
}

// isWhollyOfSource leaves out an ingestion that also has others' figures, which undoing a source's writes must spare.
func isWhollyOfSource(s *ledger.Snapshot, f ledger.Filter, summary ledger.Summary) bool {
	if f.Source == "" && f.Publisher == gdp.NoSource {
		return true
	}
	if first := f.HasSource(summary.First.Source); !first || !summary.SeveralSources {
		return first
	}
	rows := s.Rows(summary)
	return !slices.ContainsFunc(rows, func(row ranking.CountryRow) bool { return !f.HasSource(row.Source) })
}

// Diff compares a release with the one under another id or, if that is empty, with what stood just before it. Each counts
// as it was sent, whatever has been undone since. Where two sides of a split used an id, it has the figures of all that
// are on the release's board. With a year, Diff compares that year alone. It lists up to limit changes, from the one at offset.
func Diff(s *ledger.Snapshot, release ledger.Summary, against string, year gdp.Year, offset, limit int) wire.Diff {
	rows := s.RowsOn(release.Board, release.ID)
	alone := ranking.BoardOf(rows)
	reply := wire.Diff{ID: release.ID, Against: orNull(against), Board: release.Board, Year: Year(year), Changes: []wire.Difference{}}
	var before, after ranking.Board
	if against != "" {
		before, after = ranking.BoardOf(s.RowsOn(release.Board, against)), alone
	} else {
		before = s.Board(ledger.Filter{Board: release.Board, KnownAt: max(release.Stamp-1, 1)})
		after = before.After(before.Updates(rows))
	}
	moved := ranking.DefaultMoves(release.Board, before, after)
	if year != gdp.NoYear {
		moved = ranking.Moves(before.Rank(ranking.InYear(year)), after.Rank(ranking.InYear(year)))
	}
	reply.Moves = append([]wire.Move{}, moves(moved)...)

	diff := ranking.Compare(before, alone, year)
	reply.Revised, reply.Added, reply.Dropped, reply.Unchanged = len(diff.Revised), len(diff.Added), len(diff.Dropped), diff.Unchanged
	var won, lost []ranking.Change
	for _, change := range diff.Revised {
		if after.Country(change.To.Country).Best.Winner(change.To.Year).Value == change.To.Value {
			won = append(won, change)
		} else {
			lost = append(lost, change)
		}
	}
	reply.Superseded = len(lost)
	predecessors := mostDroppedFrom(diff.Dropped)
	if against != "" {
		predecessors = []string{against}
	}
	for _, id := range predecessors {
		why := whyNotLater(ingestionByID(s, id), ingestionByID(s, release.ID))
		reply.DroppedFrom = append(reply.DroppedFrom, wire.Predecessor{Ingestion: id, LaterRelease: why == "", WhyNot: why})
	}

	covered := coveredYears(rows)
	changes := slices.Concat(won, lost, diff.Added, diff.Dropped)
	changes = changes[min(offset, len(changes)):]
	for _, change := range changes[:min(limit, len(changes))] {
		d := differenceOf(change)
		d.Uncovered = d.To == nil && !covered[change.From.Year]
		reply.Changes = append(reply.Changes, d)
	}
	if len(changes) > limit {
		reply.Next = strconv.Itoa(offset + limit)
	}
	return reply
}

// mostDroppedFrom returns the three ingestions that have the most of these figures, leaving out those since undone.
func mostDroppedFrom(dropped []ranking.Change) []string {
	counts := map[string]int{}
	for _, change := range dropped {
		if change.From.UndoneAt == 0 {
			counts[change.From.ID]++
		}
	}
	ids := byCount(counts)
	return ids[:min(len(ids), 3)]
}

func ingestionByID(s *ledger.Snapshot, id string) wire.Ingestion {
	return Ingestion(s, id, s.Summaries(id)...)
}

// whyNotLater says why an ingestion does not seem to be a later release of an old one, or returns "" if it does.
func whyNotLater(old, later wire.Ingestion) string {
	switch {
	case later.Retracted:
		return "it is retracted"
	case old.Source == nil && later.Source == nil:
		return "neither names a source"
	case old.Source == nil || later.Source == nil:
		return "only one of them names a source"
	}
	oldPublisher, laterPublisher := *cmp.Or(old.First.Publisher, old.Source), *cmp.Or(later.First.Publisher, later.Source)
	switch {
	case oldPublisher != laterPublisher:
		return fmt.Sprintf("it is from %s, and the other from %s", laterPublisher, oldPublisher)
	case isOlder(later, old):
		return "it is the older of the two"
	case 2*later.Accepted < old.Accepted:
		return "it has under half as many figures"
	}
	return ""
}

// isOlder goes by the dates of publication if both have one and they differ, and otherwise by when they were accepted.
func isOlder(a, b wire.Ingestion) bool {
	if a.AsOf != nil && b.AsOf != nil && !a.AsOf.Equal(*b.AsOf) {
		return a.AsOf.Before(*b.AsOf)
	}
	return a.Stamp.Before(*b.Stamp)
}

// coveredYears returns the years for which a release has a figure that has not been undone. Only a release with no
// such year covers the yearless figures.
func coveredYears(rows []ranking.CountryRow) map[gdp.Year]bool {
	years := map[gdp.Year]bool{}
	for _, row := range rows {
		for _, figure := range row.Figures {
			if figure.Year != gdp.NoYear && figure.UndoneAt == 0 {
				years[figure.Year] = true
			}
		}
	}
	years[gdp.NoYear] = len(years) == 0
	return years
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
