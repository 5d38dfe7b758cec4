package ledger

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"gdprank/crdt"
	"gdprank/node/event"
	"gdprank/store/index"
)

// replayChunk is the bytes of records that one step of a replay applies.
const replayChunk = 256 << 10

const totalsKey = string(keyTotals)

// Backlog returns about how many bytes of memory the changes since the last checkpoint take. It is 0 if there are none.
func (l *Ledger) Backlog() int {
	if len(l.unsaved) == 0 {
		return 0
	}
	return max(l.index.Backlog()+boardMemory*len(l.state.changed), 1)
}

// Checkpoint sets aside all changes so far, with what is needed to start from them, for [Ledger.Save].
// The last checkpoint must have been saved.
func (l *Ledger) Checkpoint() {
	changes := l.index.NewBatch()
	changes.Close() // it is only written to, so it needs no reader of the disk
	for origin, number := range l.unsaved {
		changes.Put(string(newKey(keyCovered).uint64(uint64(origin))), string(newValue().uint64(number)))
	}
	next := l.state
	next.saved, next.changed = maps.Collect(maps.All(l.state.saved)), nil
	for id, changed := range l.state.changed {
		next.saved[id] = l.saveBoard(id, changed, changes)
	}
	changes.Put(totalsKey, l.packTotals(next))
	l.unsaved = nil
	l.mu.Lock()
	defer l.mu.Unlock()
	l.index.Commit(changes)
	l.index.Freeze()
	l.state = next
}

// fingerprint stands for the saved boards and the vector. The totals hold it, so that a start never serves from
// parts of two checkpoints, even before CheckIndex has read the rest.
func (l *Ledger) fingerprint(s state) uint64 {
	sum := l.covered.Beyond(nil) // the number of records
	for _, saved := range s.saved {
		sum += saved.hash
	}
	return sum
}

// CheckIndex is [index.Index.Check].
func (l *Ledger) CheckIndex(ctx context.Context) error { return l.index.Check(ctx) }

// Save writes the last checkpoint to the index's disk. It may run beside commits, and be called again if it fails.
func (l *Ledger) Save() error { return l.index.Save() }

func (l *Ledger) packTotals(s state) string {
	l.sketchMu.Lock()
	sketch, _ := l.sketch.MarshalBinary() // it has no way to fail
	l.sketchMu.Unlock()
	c := s.counts
	value := newValue().count(indexVersion).count(c.Ingestions).count(c.Observations).count(c.Retractions).count(c.Withdrawals).count(c.Unapplied)
	return string(append(value.date(s.lastStamp).uint64(l.fingerprint(s)), sketch...))
}

// Load starts from the last checkpoint that was saved. held is what the log holds.
// After an error, which says why the index is of no use, call Reset.
func (l *Ledger) Load(held crdt.Vector) error {
	if err := l.index.Load(); err != nil {
		return err
	}
	view := l.index.View()
	defer view.Close()
	totals, found := view.Get(totalsKey)
	if !found {
		return errors.Join(view.Err(), errNoIndex)
	}
	loaded, sketch, fingerprint, err := unpackTotals(totals)
	if err != nil {
		return err
	}
	for entry := range view.All(string(keyCovered)) {
		key, value := unpacker{entry.Key[1:]}, unpacker{entry.Value}
		l.covered.Raise(crdt.Dot{Origin: crdt.Origin(key.uint64()), Number: value.uint64()})
	}
	if l.covered.Beyond(held) > 0 {
		return errors.New("the index has records that the log lacks")
	}
	loaded.saved = map[string]savedBoard{}
	for entry := range view.All(string(keyBoard)) {
		id, saved := unpackBoard(entry)
		saved.version = l.Version()
		loaded.saved[id] = saved
	}
	if view.Err() != nil {
		return view.Err()
	}
	if l.fingerprint(loaded) != fingerprint {
		return fmt.Errorf("%w: its boards are not all of one checkpoint", index.ErrDamaged)
	}
	l.replaceState(loaded, sketch)
	return nil
}

// replaceState publishes a state that was made apart. Snapshots are refused until the next replay has finished.
func (l *Ledger) replaceState(s state, sketch crdt.Sketch) {
	l.mu.Lock()
	l.state, l.caughtUp = s, false
	l.version.Add(1)
	l.mu.Unlock()
	l.sketchMu.Lock()
	l.sketch = sketch
	l.sketchMu.Unlock()
}

var errNoIndex = errors.New("there is no index")

func unpackTotals(totals string) (s state, sketch crdt.Sketch, fingerprint uint64, err error) {
	u := unpacker{totals}
	if version := u.count(); version != indexVersion {
		return s, sketch, 0, fmt.Errorf("the index has version %d, and this release uses %d", version, indexVersion)
	}
	s.counts = Counts{u.count(), u.count(), u.count(), u.count(), u.count()}
	s.lastStamp, fingerprint = u.date(), u.uint64()
	err = sketch.UnmarshalBinary([]byte(u.rest))
	return s, sketch, fingerprint, err
}

// Reset drops the index and all state, so that Replay starts from the first record. No Save may be under way.
func (l *Ledger) Reset() error {
	l.replaceState(state{}, crdt.Sketch{})
	l.covered, l.unsaved = nil, nil
	return l.index.Clear()
}

// Replay applies the records that a vector covers and the ledger lacks. After each few, it calls progress, which may
// make a checkpoint, or end the replay with an error. Snapshots are given out only once a replay has finished.
func (l *Ledger) Replay(held crdt.Vector, progress func(done, total uint64) error) error {
	done, total := uint64(0), held.Beyond(l.covered)
	for _, last := range held.Dots() {
		for !l.covered.Covers(last) {
			applied, err := l.replaySome(last)
			if err != nil {
				return err
			}
			done += applied
			if err := progress(done, total); err != nil {
				return err
			}
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.caughtUp = true
	return nil
}

// replaySome applies the next records of an origin, up to the last one.
func (l *Ledger) replaySome(last crdt.Dot) (applied uint64, err error) {
	records, err := l.log.Read(crdt.Dot{Origin: last.Origin, Number: l.covered[last.Origin] + 1}, last.Number, replayChunk)
	if err != nil {
		return 0, err
	}
	draft := l.Draft()
	defer draft.Close()
	for ; applied < uint64(len(records)) && draft.Work() < StepWork; applied++ {
		draft.Apply(event.Decode(records[applied]))
	}
	if err := draft.Err(); err != nil {
		return 0, err
	}
	l.Commit(draft)
	return applied, nil
}
