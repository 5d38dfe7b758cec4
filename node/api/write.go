package api

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"

	"gdprank/crdt"
	"gdprank/node/api/bounds"
	"gdprank/node/board"
	"gdprank/node/check"
	"gdprank/node/event"
	"gdprank/node/gdp"
	"gdprank/node/intake"
	"gdprank/node/ranking"
	"gdprank/node/replica"
	"gdprank/node/report"
	"gdprank/node/submit"
	"gdprank/node/wire"
)

// A write is one ingestion of a request, and what has come of it so far.
type write struct {
	submit.Write
	err     error
	status  int // set once the node has taken it
	outcome *replica.Outcome
}

// newWrite reads what one write may say of itself, in a query or on its line of a batch. If id is empty, it makes one up.
func newWrite(id string, q *query, now time.Time) *write {
	w := new(write)
	w.Target.Board, w.Options.Now, w.Command.ID = board.GDP, now, id
	if id == "" {
		w.Command.ID, w.Command.MadeUp = wire.NewID(), true
	}
	if q.values == nil { // as on most lines of a batch
		return w
	}
	w.Target = readOption(q, "board", w.Target, submit.ParseTarget)
	w.Options = intake.Options{
		Year: q.Year(), Source: q.Text("source"), AsOf: q.Period("as_of").First, Unit: q.Text("unit"), Column: q.Text("column"),
		SkipInvalid: q.Flag("skip_invalid"), Now: now,
	}
	w.Command.Note, w.Command.DryRun = q.Note(), q.Flag("dry_run")
	w.Command.Checks = check.Options{Force: q.Flag("force"), UnchangedSince: q.Period("unless_changed_since").First, Except: q.IDs("except")}
	return w
}

// parse reads a body for the board that the write names.
func (s *Server) parse(ctx context.Context, w *write, body []byte) error {
	if err := w.Read(ctx, body, s.node); err != nil {
		return err
	}
	if w.Command.DryRun { // the body by itself, so that a wrong scale or series shows before it is stored
		alone := &event.Ingestion{Content: w.Command.Content, Acceptance: event.Acceptance{Stamp: gdp.DateOf(w.Options.Now)}}
		w.Receipt.DryRun, w.Receipt.Preview = true, report.Rows(alone.Board.ID, ranking.BoardOf(ranking.Split(alone)).RankDefault(alone.Board.ID), defaultTop)
	}
	return nil
}

// parsing runs work on a body, in a parser's place unless it is sure to be quick. Even a small file may unpack to
// a large one.
func (s *Server) parsing(ctx context.Context, body []byte, work func() error) error {
	if len(body) > bounds.SmallBody || !bytes.HasPrefix(body, []byte("{")) {
		if err := s.limits.Parsers.Take(ctx, 1); err != nil {
			return err
		}
		defer s.limits.Parsers.Release(1)
	}
	return work()
}

func (s *Server) postIngestion(c *call) error {
	if key := c.r.Header["Idempotency-Key"]; key != nil {
		return s.ingest(c, c.checkID(idOfKey(key[0])))
	}
	return s.ingest(c, "")
}

func (s *Server) putIngestion(c *call) error { return s.ingest(c, c.pathID()) }

func (s *Server) ingest(c *call, id string) error {
	w := newWrite(id, c.query, s.node.Now())
	w.Options.ContentType = c.r.Header.Get("Content-Type")
	_, err := s.receive(c, func(body []byte) ([]*write, error) {
		return []*write{w}, s.parsing(c.ctx, body, func() error { return s.parse(c.ctx, w, body) })
	})
	if w.status != 0 && !w.Command.DryRun {
		c.setHeader("Location", "/v1/ingestions/"+w.Receipt.ID)
	}
	if err := cmp.Or(err, w.err); err != nil {
		return err
	}
	return c.writeJSON(w.status, &w.Receipt)
}

// receive has parse make writes of a request's body, stores them, and waits for the replicas that the request asks for.
// It returns an error only for the request as a whole. Otherwise each write has its receipt or its own error.
func (s *Server) receive(c *call, parse func(body []byte) ([]*write, error)) ([]*write, error) {
	asked := c.Replication()
	if err := cmp.Or(refuseConditions(c.r), c.Err()); err != nil {
		return nil, err
	}
	var writes []*write
	var result replica.Result
	err := s.limits.WithBody(c.w, c.r, func(body []byte) (err error) {
		// The place is taken only now, so that a body that stalls holds none.
		if err := c.hold(&s.limits.Writes, 1); err != nil {
			return err
		}
		if writes, err = parse(body); err == nil {
			result, err = s.store(writes, asked)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	disks := s.node.Replicas(c.ctx, result, asked.wait)
	for _, w := range writes {
		if w.err == nil && !w.Command.DryRun {
			w.Receipt.Replicas, w.err = asked.reached(disks, w.outcome)
		}
	}
	return writes, nil
}

// store carries out the writes that could be read, in order and in one commit.
func (s *Server) store(writes []*write, asked replication) (result replica.Result, err error) {
	commands := make([]replica.Command, 0, len(writes))
	for _, w := range writes {
		if w.err == nil {
			commands = append(commands, &w.Command)
		}
	}
	if len(commands) == 1 && writes[0].err == nil && writes[0].Command.DryRun { // it need not wait for the writer
		result.Outcomes = []replica.Outcome{s.node.Try(commands[0])}
	} else if result, err = s.node.Do(replica.Request{Commands: commands, Replicas: asked.replicas}); err != nil {
		return result, err
	}
	outcomes := result.Outcomes
	for _, w := range writes {
		if w.err == nil {
			w.outcome, outcomes = &outcomes[0], outcomes[1:]
			w.status, w.err = s.settle(w)
			w.Command.Content = event.Content{} // so that a long wait for replicas holds no figures
		}
	}
	return result, nil
}

// settle puts a write's outcome in its receipt and returns its status, or says why it was refused.
func (s *Server) settle(w *write) (status int, err error) {
	outcome := w.outcome
	switch {
	case errors.Is(outcome.Err, replica.ErrConflict):
		return 0, problem(http.StatusConflict, "the id %q is taken by other figures: use a new id", w.Command.ID)
	case errors.Is(outcome.Err, replica.ErrRetracted):
		return 0, problem(http.StatusGone, "the id %q was retracted, which is for good: use a new id", w.Command.ID)
	case outcome.Err != nil:
		return 0, w.Advise(outcome.Err, s.node)
	}
	w.Receipt.ID, w.Receipt.Unchanged, w.Receipt.Twins = outcome.ID, outcome.Unchanged, outcome.Twins
	report.Effect(&w.Receipt, outcome.Effect)
	if outcome.Repeated || w.Command.DryRun {
		return http.StatusOK, nil
	}
	return http.StatusCreated, nil
}

const maxReplicas = 1000

// A replication is how many disks a request waits for, and for how long.
type replication struct {
	replicas int
	wait     time.Duration
}

// Replication reads the options replicas and wait.
func (q *query) Replication() replication {
	return replication{q.Number("replicas", 1, 1, maxReplicas), q.Wait(defaultWait)}
}

// reached takes what [node.Node.Replicas] found. It returns the number of disks that hold a command's record, with an
// error if they are too few.
func (r replication) reached(byOrigin map[crdt.Origin]int, outcome *replica.Outcome) (int, error) {
	disks := max(byOrigin[outcome.Dot.Origin], 1)
	if disks >= r.replicas {
		return disks, nil
	}
	p := problem(http.StatusGatewayTimeout, "the write is on %d of the %d disks asked for; it stands and keeps spreading, "+
		"and repeating it under the id %q waits again", disks, r.replicas, outcome.ID)
	p.ID, p.Replicas = outcome.ID, disks
	return disks, p
}
