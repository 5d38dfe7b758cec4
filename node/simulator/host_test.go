package simulator

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"gdprank/crdt"
	"gdprank/gossip/protocol"
	"gdprank/node/event"
	"gdprank/node/ledger"
	"gdprank/node/ledger/naive"
	"gdprank/node/mirror"
	"gdprank/node/replica"
	"gdprank/store/index"
)

// A disk holds only what was flushed. Its log never drops a record, until it is lost whole.
type disk struct {
	w         *world
	directory string
	held      crdt.Vector
	index     *index.MemoryDisk
	healing   int      // as in protocol.Config, until it has caught up
	boards    []string // of a mirror that holds only some
	standIns  map[crdt.Dot]crdt.Record
	lostAt    time.Duration // 0 while it exists
}

// newDisk makes a disk with a copy of some records, and a new directory id unless one is given.
func (w *world) newDisk(held crdt.Vector, directory string) *disk {
	if directory == "" {
		directory = fmt.Sprint("directory-", w.Uint64())
	}
	d := &disk{w: w, directory: directory, index: new(index.MemoryDisk), standIns: map[crdt.Dot]crdt.Record{}}
	d.held.Join(held)
	w.disks = append(w.disks, d)
	return d
}

func (d *disk) flush(records []crdt.Record) {
	for _, record := range records {
		d.w.require(record.Number == d.held[record.Origin]+1, "record %v is stored after number %d", record.Dot, d.held[record.Origin])
		if record.Kind == crdt.StandIn {
			d.w.require(len(d.boards) > 0, "a whole log is given a stand-in")
			d.held.Raise(record.Dot)
			d.standIns[record.Dot] = record
			continue
		}
		d.w.require(!d.leavesOut(record.Dot), "record %v reaches a mirror of other boards", record.Dot)
		first, seen := d.w.records[record.Dot]
		d.w.require(!seen || bytes.Equal(first.Encoded, record.Encoded), "%v names two different records", record.Dot)
		d.w.records[record.Dot] = record
		if d.held.Raise(record.Dot); d.w.onCommit != nil {
			d.w.onCommit(record)
		}
	}
}

// Read gives a few records at a time, so that pushes and pulls take several chunks.
func (d *disk) Read(first crdt.Dot, last uint64, budget int) (records []crdt.Record, _ error) {
	for dot := first; dot.Number <= last && len(records) < 20; dot.Number++ {
		d.w.require(d.held.Covers(dot), "record %v is sent before it is on disk", dot)
		record, isStandIn := d.standIns[dot]
		if !isStandIn {
			record = d.w.records[dot]
		}
		budget -= len(record.Encoded)
		if budget < 0 && len(records) > 0 {
			break
		}
		records = append(records, record)
	}
	return records, nil
}

func (d *disk) leavesOut(dot crdt.Dot) bool {
	write, isWrite := d.w.writes[dot]
	return isWrite && len(d.boards) > 0 && !slices.Contains(d.boards, write.Board)
}

// modelOf returns the model of the records that a vector covers.
func (d *disk) modelOf(held crdt.Vector) (model naive.Model) {
	for _, last := range held.Dots() {
		for number := range last.Number {
			if dot := (crdt.Dot{Origin: last.Origin, Number: number + 1}); !d.leavesOut(dot) {
				d.w.addTo(&model, d.w.records[dot])
			}
		}
	}
	return model
}

func (w *world) addTo(model *naive.Model, record crdt.Record) {
	if write, isWrite := w.writes[record.Dot]; isWrite {
		model.Writes = append(model.Writes, write)
		return
	}
	switch e := event.Decode(record).(type) {
	case event.Retraction:
		model.Retractions = append(model.Retractions, e)
	case event.Withdrawal:
		model.Withdrawals = append(model.Withdrawals, e)
	}
}

type host struct {
	w         *world
	address   string
	disk      *disk
	skew      time.Duration
	following *following // nil for a member
	process   *process   // nil while it is down
}

func (w *world) addHost(d *disk) *host {
	w.hosts = append(w.hosts, &host{w: w, address: fmt.Sprint("host-", len(w.hosts)), disk: d})
	return w.hosts[len(w.hosts)-1]
}

func (h *host) clock() time.Time { return epoch.Add(h.w.now + h.skew) }

// A process is the production machine, replica and ledger, driven as a node's writer, indexer and senders drive them.
type process struct {
	*host
	membership
	mirror   *mirror.Mirror // nil for a member
	ledger   *ledger.Ledger
	replica  *replica.Replica
	requests []request
	writing  bool        // a commit is under way, or about to be
	rewrite  bool        // and more has arrived since it began
	saving   bool        // a checkpoint is yet to reach the disk
	shown    crdt.Vector // the records whose commit has returned
}

type request struct {
	replica.Request
	done func(replica.Result)
}

// start takes up the state from whatever index the disk has, which may be behind the log, ahead of it, or none.
func (h *host) start() {
	if h.process != nil {
		return
	}
	w := h.w
	p := &process{host: h, ledger: ledger.New(h.disk, h.disk.index), shown: maps.Clone(h.disk.held)}
	var err error
	if p.ledger.Load(h.disk.held) != nil {
		err = p.ledger.Reset()
	}
	err = errors.Join(err, p.ledger.Replay(h.disk.held, func(_, _ uint64) error { return nil }))
	w.require(err == nil, "%s cannot start: %v", h.address, err)
	p.membership = p.join()
	p.replica = replica.New(p.ledger, p.machine, h.clock, func() crdt.Origin { return crdt.Origin(w.Uint64()) })
	h.process = p
	if h.following != nil {
		p.follow()
	} else {
		p.after(w.upTo(protocol.TickEvery), p.tick)
	}
}

// after schedules a step that a crash cancels.
func (p *process) after(delay time.Duration, do func()) {
	p.w.after(delay, func() {
		if p.process == p {
			do()
		}
	})
}

// write commits in three steps, between which anything may happen: deciding, the flush, and the return from it.
func (p *process) write() {
	p.rewrite = p.writing
	if p.writing {
		return
	}
	p.writing = true
	p.after(0, func() {
		round, requests := p.begin()
		p.rewrite = len(p.requests) > 0
		p.after(time.Millisecond+p.w.upTo(p.w.jitter/4), func() {
			var err error
			if len(round.Records) > 0 && p.w.chance(p.w.failedCommits) {
				err = errFull
			} else {
				p.disk.flush(round.Records)
			}
			p.after(p.w.upTo(p.w.jitter/4), func() { p.end(round, err, requests) })
		})
	})
}

var errFull = errors.New("the disk is full")

// begin starts a round with the requests that wait, and returns those that it took.
func (p *process) begin() (round *replica.Round, taken []request) {
	round = p.replica.Begin()
	p.replica.Fill(round, func() (replica.Request, bool) {
		if len(p.requests) == 0 {
			return replica.Request{}, false
		}
		taken, p.requests = append(taken, p.requests[0]), p.requests[1:]
		return taken[len(taken)-1].Request, true
	})
	err := round.Close()
	p.w.require(err == nil, "%s cannot read its index: %v", p.address, err)
	p.modelWrites(round)
	return round, taken
}

func (p *process) end(round *replica.Round, err error, requests []request) {
	results := p.replica.End(round, err)
	p.shown = maps.Clone(p.disk.held)
	for i, r := range requests {
		r.done(results[i])
	}
	if !p.saving && p.ledger.Backlog() > 0 && p.w.onCommit == nil && p.w.chance(0.15) {
		p.ledger.Checkpoint()
		p.saving = true
		p.save()
	}
	p.writing = false
	if p.rewrite || p.replica.Busy() {
		p.write()
	}
}

// save writes the index some time after the log, so that commits and crashes come in between.
func (p *process) save() {
	p.after(p.w.upTo(time.Second), func() {
		p.disk.index.Fail = func() error {
			if p.w.chance(p.w.failedCommits) {
				return errFull
			}
			return nil
		}
		err := p.ledger.Save()
		p.w.require(err == nil || errors.Is(err, errFull), "%s cannot save its index: %v", p.address, err)
		p.saving = err != nil
		if p.saving {
			p.save()
		}
	})
}

// modelWrites has the model work out the times of a round's new ingestions, by rule 2, from what their node holds.
// The product must have given them the same.
func (p *process) modelWrites(round *replica.Round) {
	if len(round.Records) == len(round.Arrived) || p.w.onCommit != nil { // a run that measures is long, and this is slow
		return
	}
	model := p.disk.modelOf(p.disk.held)
	for i, record := range round.Records {
		if in, isWrite := event.Decode(record).(*event.Ingestion); isWrite && i >= len(round.Arrived) {
			write := model.Timed(naive.Write{ID: in.ID, Board: in.Board.ID, Hash: in.Hash, Acceptance: in.Acceptance, Sent: p.w.sent[in.Hash]})
			for country, time := range write.Times {
				if in.TimeOf(country) != time {
					p.w.require(false, "%s has the wrong time for %s", in.ID, country)
				}
			}
			p.w.writes[in.Dot] = write
		}
		p.w.addTo(&model, record)
	}
}
