package ledger

import (
	"bytes"
	"maps"
	"slices"

	"gdprank/crdt"
	"gdprank/node/event"
	"gdprank/node/gdp"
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
	snapshot := &Snapshot{state: l.state, view: changes.View, log: l.log, unlogged: unlogged{}}
	snapshot.boards = map[string]ranking.Board{}
	maps.Copy(snapshot.boards, l.state.boards)
	return &Draft{Snapshot: snapshot, changes: changes}
}

// Close lets go of the disk. The draft can then still be committed, but not read.
func (d *Draft) Close() { d.view.Close() }

// Work returns about how many microseconds the draft has taken so far, as a count that no clock decides. It also
// follows the memory that the draft holds.
func (d *Draft) Work() int { return d.work }

// Commit makes a draft the ledger's state. Its records must be in the log, and its Err must be nil.
func (l *Ledger) Commit(d *Draft) {
	for _, ingestions := range d.unlogged {
		l.countDistinct(ingestions)
	}
	l.covered.Join(d.applied)
	l.moved.Join(d.applied)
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
		d.Ingest(e, d.Lookup(e.ID), rows, d.boards[e.Board.ID].Updates(rows))
		return
	case event.Retraction:
		d.retract(e)
	case event.Withdrawal:
		d.withdraw(e)
	default:
		d.counts.Unapplied++
	}
	d.count(e.Accepted())
}

// count notes that a record is applied.
func (d *Draft) count(accepted event.Acceptance) {
	d.applied.Raise(accepted.Dot)
	d.lastStamp = max(d.lastStamp, accepted.Stamp)
}

// Ingest is Apply for a caller that has already looked up the id, split the ingestion and held its updates.
func (d *Draft) Ingest(in *event.Ingestion, held Held, rows []ranking.CountryRow, updates []ranking.CountryUpdate) {
	d.count(in.Acceptance)
	d.unlogged[in.Dot.Origin] = append(d.unlogged[in.Dot.Origin], in)
	d.work += in.Len() / 10
	if _, isCopy := held.Variant(in.Hash); !isCopy {
		d.counts.Ingestions++
		d.counts.Observations += in.Len()
	}
	if len(held.Variants) > 0 || held.Retracted() || held.Withdrawals > 0 {
		d.ingestAgain(in, held, rows)
		return
	}
	fresh := dossier{ingestion: in, copies: []crdt.Dot{in.Dot}}
	fresh.entries(rows, d.put)
	for _, update := range updates {
		d.setCountry(in.Board.ID, update.After)
	}
	d.put(Held{Variants: []Variant{{in.Hash, in.Stamp}}}.entry(in.ID))
}

// ingestAgain takes in an ingestion under an id that is already known.
func (d *Draft) ingestAgain(in *event.Ingestion, held Held, rows []ranking.CountryRow) {
	for _, row := range rows {
		country := *d.boards[in.Board.ID].Country(row.Country)
		country.Saw(row.Provenance)
		d.setCountry(in.Board.ID, &country)
	}
	var before dossier
	if variant, isCopy := held.Variant(in.Hash); isCopy {
		before, _ = d.dossier(in.ID, held, variant)
	}
	after := before
	after.addCopy(in)
	after.setUndoings(d.Snapshot, held)
	d.refile(before, after)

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
	dossiers := d.dossiers(retraction.ID, held)
	held.Retraction.Offer(retraction.Acceptance)
	d.undo(retraction.ID, held, dossiers)
}

func (d *Draft) withdraw(withdrawal event.Withdrawal) {
	held := d.Lookup(withdrawal.ID)
	dossiers := d.dossiers(withdrawal.ID, held)
	earlier, repeated := d.Withdrawal(withdrawal.ID, withdrawal.Register)
	if !repeated {
		d.counts.Withdrawals++
		held.Withdrawals++
	}
	if !repeated || withdrawal.Compare(earlier) > 0 {
		d.put(index.Entry{Key: withdrawalKey(withdrawal.ID, withdrawal.Register), Value: string(newValue().acceptance(withdrawal.Acceptance))})
	}
	d.undo(withdrawal.ID, held, dossiers)
}

func (d *Draft) dossiers(id string, held Held) (dossiers []dossier) {
	for _, variant := range held.Variants {
		if found, ok := d.dossier(id, held, variant); ok {
			dossiers = append(dossiers, found)
		}
	}
	return dossiers
}

// undo brings an id's ingestions up to date with its retraction and its withdrawals.
func (d *Draft) undo(id string, held Held, dossiers []dossier) {
	for _, before := range dossiers {
		after := before
		after.setUndoings(d.Snapshot, held)
		d.refile(before, after)
	}
	d.put(held.entry(id))
}

// refile replaces the entries of one dossier, which may be empty, by those of another of the same ingestion, and brings
// the standings of its countries up to date.
func (d *Draft) refile(before, after dossier) {
	old := map[string]string{}
	if before.ingestion != nil {
		before.entries(before.rows(), func(entry index.Entry) { old[entry.Key] = entry.Value })
	}
	var came, went []filed
	after.entries(after.rows(), func(entry index.Entry) {
		if old[entry.Key] == entry.Value {
			delete(old, entry.Key)
			return
		}
		d.put(entry)
		if entry.Key[0] == keyHistory {
			came = append(came, unpackFiled(entry))
		}
		if value, replaced := old[entry.Key]; replaced && entry.Key[0] == keyHistory {
			went = append(went, unpackFiled(index.Entry{Key: entry.Key, Value: value}))
		}
		delete(old, entry.Key)
	})
	for key, value := range old {
		d.put(index.Entry{Key: key})
		if key[0] == keyHistory {
			went = append(went, unpackFiled(index.Entry{Key: key, Value: value}))
		}
	}
	board := after.ingestion.Board.ID
	for _, row := range went {
		d.restand(board, row.Country, func(standing *ranking.BestFigures) { d.takeOut(board, standing, &row) })
	}
	for _, row := range came {
		d.restand(board, row.Country, func(standing *ranking.BestFigures) {
			if row.UndoneAt == 0 {
				standing.Add(row.row())
			}
		})
	}
}

// restand makes a country anew, since its history has changed, with whatever change makes of its standing.
func (d *Draft) restand(board string, code gdp.Country, change func(*ranking.BestFigures)) {
	country := *d.boards[board].Country(code)
	standing := country.Best
	change(&standing)
	country.SetBest(standing)
	d.setCountry(board, &country)
}

// takeOut works out a class from history, if a row that has left the history is among its best.
func (d *Draft) takeOut(board string, standing *ranking.BestFigures, gone *filed) {
	isGone := func(m ranking.Figure) bool { return *m.Provenance == gone.Provenance }
	if !slices.ContainsFunc(standing[gone.Class], isGone) {
		return
	}
	standing[gone.Class] = nil
	for head := range d.heads(classPrefix(board, gone.Country, gone.Class)) {
		standing.Add(head.row())
		d.work += 5
	}
}

func (d *Draft) setCountry(id string, country *ranking.Country) {
	board := d.boards[id]
	if _, owned := d.owned[id]; !owned {
		d.owned.Add(id)
		board = slices.Clone(board)
	}
	board.Set(country)
	d.boards[id] = board
}

// put sets an entry or, if its value is empty, deletes it.
func (d *Draft) put(entry index.Entry) {
	d.changes.Put(entry.Key, entry.Value)
	d.work += 2
}
