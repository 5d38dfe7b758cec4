package ledger

import (
	"slices"

	"gdprank/node/event"
	"gdprank/node/ranking"
	"gdprank/store/index"
)

// A list of revisions gives the actual figures, then the projections, and then the undone ones.
const (
	actualStage = iota
	projectedStage
	undoneStage
	stages
)

// A revisionCursor says how far a list of revisions has come. Dated and undated figures have no common order, so it
// has a bound for each: the end of the history key (see packOrder) of the last one listed, or empty before the first.
type revisionCursor struct {
	stage          byte
	dated, undated string
}

func (c revisionCursor) String() string {
	return cursorEncoding.EncodeToString(newValue().byte(c.stage).byte(byte(len(c.dated))).raw(c.dated).raw(c.undated))
}

func parseRevisionCursor(cursor string) (revisionCursor, error) {
	if cursor == "" {
		return revisionCursor{}, nil
	}
	b, err := cursorEncoding.DecodeString(cursor)
	if err != nil || len(b) < 2 || b[0] >= stages || int(b[1]) > len(b)-2 {
		return revisionCursor{}, ErrCursor
	}
	datedEnd := 2 + int(b[1])
	return revisionCursor{b[0], string(b[2:datedEnd]), string(b[datedEnd:])}, nil
}

// bound returns the cursor's place among the figures of a class.
func (c *revisionCursor) bound(class ranking.Class) *string {
	if class.Is(ranking.Dated) {
		return &c.dated
	}
	return &c.undated
}

// Revisions returns a page of the figures of one country and year that a filter admits, or would if they were not
// undone. The winner comes first, then the others in the order in which each would take over if those before it were
// undone, then the undone ones. The cursor for the next page is empty if there is none.
func (s *Snapshot) Revisions(f Filter, register event.Register, cursor string, limit int) (page []ranking.Figure, next string, err error) {
	at, err := parseRevisionCursor(cursor)
	if err != nil {
		return nil, "", err
	}
	for ; at.stage < stages; at = (revisionCursor{stage: at.stage + 1}) {
		stage := revisionStage{s.newHistoryReader(f), register, at.stage}
		for queues := stage.queues(at); len(queues) > 0; {
			if len(page) == limit {
				return page, at.String(), nil
			}
			first := winnerOf(queues)
			figure := queues[first].figure
			if at.stage != undoneStage {
				figure.UndoneAt = 0 // it was undone only after the filter's time
			}
			page = append(page, figure)
			*at.bound(figure.Class) = string(packOrder(nil, figure.Provenance))
			if rest, found := stage.queueBefore(queues[first].prefix, queues[first].key); found {
				queues[first] = rest
			} else {
				queues = slices.Delete(queues, first, first+1)
			}
		}
	}
	return page, "", nil
}

// A revisionStage finds the figures of one stage of a list.
type revisionStage struct {
	historyReader
	event.Register
	stage byte
}

// A queue is one group's figures for the year that are not yet listed. It holds the next of them, and that one's key.
type queue struct {
	prefix, key string
	figure      ranking.Figure
}

// queues returns the groups that have figures for the stage after a cursor.
func (r revisionStage) queues(at revisionCursor) (queues []queue) {
	for last := range r.snapshot.lastOfEachGroup(string(countryPrefix(r.filter.Board, r.Country))) {
		if !last.hasYear(r.Year) || !r.mayBeIn(&last) || r.skips(&last) {
			continue
		}
		bound := index.End(last.group)
		if passed := *at.bound(last.Class); passed != "" {
			bound = last.group + passed
		}
		if q, found := r.queueBefore(last.group, bound); found {
			queues = append(queues, q)
		}
	}
	return queues
}

// mayBeIn reports whether an entry's group can have figures of the stage.
func (r revisionStage) mayBeIn(e *historyEntry) bool {
	if r.stage == undoneStage {
		return e.Undone()
	}
	mayCount := !e.Undone() || r.filter.KnownAt != 0
	return mayCount && e.Class.Is(ranking.Projected) == (r.stage == projectedStage)
}

func (r revisionStage) queueBefore(prefix, bound string) (queue, bool) {
	entry, found := r.snapshot.before(prefix, bound)
	if found {
		entry, found = r.lastThatPasses(entry, r.snapshot.board(r.filter.Board).Country(r.Country).MaxRaise, r.lists)
	}
	if !found {
		return queue{}, false
	}
	return queue{prefix, entry.key, entry.row().Figures.At(r.Year)}, true
}

// lists reports whether figures belong in the stage.
func (r revisionStage) lists(p *ranking.Provenance) bool {
	if r.filter.Ingestion != "" && r.filter.Ingestion != p.ID {
		return false
	}
	if r.stage != undoneStage {
		return r.filter.admits(p)
	}
	ifKept := *p
	ifKept.UndoneAt = 0
	return !r.filter.admits(p) && r.filter.admits(&ifKept)
}

// winnerOf returns the queue whose figure wins by rule 1.
func winnerOf(queues []queue) int {
	var dated, undated ranking.Figure
	for _, q := range queues {
		if q.figure.Class.Is(ranking.Dated) {
			dated = ranking.Better(dated, q.figure)
		} else {
			undated = ranking.Better(undated, q.figure)
		}
	}
	winner := ranking.Better(dated, undated)
	return slices.IndexFunc(queues, func(q queue) bool { return q.figure == winner })
}
