package ledger

import (
	"bytes"
	"maps"
	"slices"

	"gdprank/crdt"
	"gdprank/node/event"
	"gdprank/node/ranking"
	"gdprank/store/index"
)

// StepWork is as much work as one commit should take on from one source, so that the others wait little.
const StepWork = 30_000

// A Draft is a snapshot that takes events. Nobody else sees them until [Ledger.Commit], and a draft that is dropped
// leaves no trace. Each record must be applied once.
type Draft struct {
	*Snapshot
	changes *index.Batch
	owned   crdt.Set[string] // the boards that this draft has copied, and so may change
	applied crdt.Vector
}

// Draft starts the next change. The caller must close it.
func (l *Ledger) Draft() *Draft {
	changes := l.index.NewBatch()
	snapshot := &Snapshot{state: l.state, view: changes.View, ledger: l, unlogged: map[crdt.Dot]*event.Ingestion{}}
	snapshot.changed = maps.Collect(maps.All(l.state.changed))
	return &Draft{Snapshot: snapshot, changes: changes}
}

// Close lets go of the disk. The draft can then still be committed, but not read.
func (d *Draft) Close() { d.view.Close() }

// Work returns about how many microseconds the draft has taken so far, as a count that no clock decides. It also
// follows the memory that the draft holds. Each step adds its rough cost where it is done: an entry 2, ten figures 1.
func (d *Draft) Work() int { return d.work }

// Commit makes a draft the ledger's state. Its records must be in the log, and its Err must be nil.
func (l *Ledger) Commit(d *Draft) {
	l.countDistinct(d.unlogged)
	l.covered.Join(d.applied)
	l.unsaved.Join(d.applied)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.index.Commit(d.changes)
	l.state = d.state
	l.version.Add(1)
}

// Apply takes in the event of one record.
func (d *Draft) Apply(e event.Event) {
	switch e := e.(type) {
	case *event.Ingestion:
		rows := ranking.Split(e)
		d.Ingest(e, d.Lookup(e.ID), rows, d.board(e.Board.ID).Updates(rows))
		return
	case event.Retraction:
		d.retract(e)
	case event.Withdrawal:
		d.withdraw(e)
	case event.Unapplied:
		d.counts.Unapplied++
	}
	d.markApplied(e.Accepted())
}

// markApplied notes that a record is applied.
func (d *Draft) markApplied(accepted event.Acceptance) {
	d.applied.Raise(accepted.Dot)
	d.lastStamp = max(d.lastStamp, accepted.Stamp)
}

// Ingest is Apply for a caller that has already looked up the id, split the ingestion and worked out its updates.
func (d *Draft) Ingest(in *event.Ingestion, held Held, rows []ranking.CountryRow, updates []ranking.CountryUpdate) {
	d.markApplied(in.Acceptance)
	d.unlogged[in.Dot] = in
	d.work += in.Len() / 10
	if _, isCopy := held.Variant(in.Hash); !isCopy {
		d.counts.Ingestions++
		d.counts.Observations += in.Len()
	}
	if len(held.Variants) > 0 || held.Retracted() || held.Withdrawals > 0 {
		d.ingestAgain(in, held, rows)
		return
	}
	fresh := ingestionState{ingestion: in, copies: []crdt.Dot{in.Dot}}
	fresh.entries(rows, d.put)
	for _, update := range updates {
		d.setCountry(in.Board.ID, update.After)
	}
	d.put(Held{Variants: []Variant{{in.Hash, in.Stamp}}}.entry(in.ID))
}

// ingestAgain takes in an ingestion under an id that is already known.
func (d *Draft) ingestAgain(in *event.Ingestion, held Held, rows []ranking.CountryRow) {
	for _, row := range rows {
		country := *d.board(in.Board.ID).Country(row.Country)
		country.Saw(row.Provenance)
		d.setCountry(in.Board.ID, &country)
	}
	var before ingestionState
	for _, summary := range d.Summaries(in.ID) {
		if summary.Hash == in.Hash {
			before, _ = d.ingestionState(summary, nil)
		}
	}
	after := before
	after.addCopy(in)
	after.setUndos(d.Snapshot, held)
	d.reindex(before, after)

	held.Variants = slices.DeleteFunc(held.Variants, func(v Variant) bool { return v.Hash == in.Hash })
	held.Variants = append(held.Variants, Variant{in.Hash, after.ingestion.Stamp})
	slices.SortFunc(held.Variants, func(a, b Variant) int { return bytes.Compare(a.Hash[:], b.Hash[:]) })
	d.put(held.entry(in.ID))
}

func (d *Draft) retract(retraction event.Retraction) {
	held := d.Lookup(retraction.ID)
	if !held.Retracted() {
		d.counts.Retractions++
	}
	states := d.ingestionStates(retraction.ID, nil)
	held.Retraction.Offer(retraction.Acceptance)
	held.Rejected = held.Rejected || !retraction.Cancel
	d.applyUndos(retraction.ID, held, states)
}

func (d *Draft) withdraw(withdrawal event.Withdrawal) {
	held := d.Lookup(withdrawal.ID)
	states := d.ingestionStates(withdrawal.ID, &withdrawal.Country)
	earlier, repeated := d.Withdrawal(withdrawal.ID, withdrawal.Register)
	if !repeated {
		d.counts.Withdrawals++
		held.Withdrawals++
	}
	if !repeated || withdrawal.Compare(earlier) > 0 {
		d.put(index.Entry{Key: withdrawalKey(withdrawal.ID, withdrawal.Register), Value: string(newValue().acceptance(withdrawal.Acceptance))})
	}
	d.applyUndos(withdrawal.ID, held, states)
}

// applyUndos brings an id's ingestions up to date with its retraction and its withdrawals.
func (d *Draft) applyUndos(id string, held Held, states []ingestionState) {
	for _, before := range states {
		after := before
		after.setUndos(d.Snapshot, held)
		d.reindex(before, after)
	}
	d.put(held.entry(id))
}

// reindex replaces the entries of an ingestion's old state, which may be empty, by those of its new one, and brings
// the best figures of its countries up to date.
func (d *Draft) reindex(before, after ingestionState) {
	old := map[string]string{}
	if before.ingestion != nil {
		before.entries(before.rows(), func(entry index.Entry) { old[entry.Key] = entry.Value })
	}
	var added []index.Entry
	after.entries(after.rows(), func(entry index.Entry) {
		if old[entry.Key] == entry.Value {
			delete(old, entry.Key)
		} else {
			added = append(added, entry)
		}
	})
	for key := range old {
		d.put(index.Entry{Key: key})
	}
	for _, entry := range added {
		d.put(entry)
	}
	board := after.ingestion.Board.ID
	for key, value := range old {
		if key[0] == keyHistory {
			d.removeFromBest(board, unpackHistory(index.Entry{Key: key, Value: value}))
		}
	}
	for _, entry := range added {
		if entry.Key[0] == keyHistory {
			d.addToBest(board, unpackHistory(entry))
		}
	}
}

// addToBest follows the addition of an entry to history. Like removeFromBest, it replaces the country even if its best
// figures stay the same, since that is how a [BoardCache] learns that its history has changed.
func (d *Draft) addToBest(board string, added historyEntry) {
	country := *d.board(board).Country(added.Country)
	country.LatestUndo = max(country.LatestUndo, added.UndoneAt)
	if best := country.Best; !added.Undone() {
		best.Add(added.row())
		country.SetBest(best)
	}
	d.setCountry(board, &country)
}

// removeFromBest follows the removal of an entry from history. If any of its figures was the best of its class, that
// class is worked out again from the history that is left.
func (d *Draft) removeFromBest(board string, removed historyEntry) {
	country := *d.board(board).Country(removed.Country)
	isRemoved := func(figure ranking.Figure) bool { return *figure.Provenance == removed.Provenance }
	if best := country.Best; slices.ContainsFunc(best[removed.Class], isRemoved) {
		left := slices.Collect(d.lastOfEachGroup(classPrefix(board, removed.Country, removed.Class)))
		best[removed.Class] = bestOf(left)[removed.Class]
		d.work += 5 * len(left)
		country.SetBest(best)
	}
	d.setCountry(board, &country)
}

// put sets an entry or, if its value is empty, deletes it.
func (d *Draft) put(entry index.Entry) {
	d.changes.Put(entry.Key, entry.Value)
	d.work += 2
}
