package api

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"time"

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

// writeOptions are what one write may say of itself, in a query or on its line of a batch.
var writeOptions = []string{"board", "year", "source", "as_of", "unit", "column", "dry_run", "skip_invalid", "force", "unless_changed_since", "except", "note"}

// singleOptions are those of a write that is a request by itself.
var singleOptions = append([]string{"replicas", "wait"}, writeOptions...)

// newWrite reads a write's options. If id is empty, it makes one up.
func (s *Server) newWrite(id string, q *query, now time.Time) *submit.Write {
	w := new(submit.Write)
	w.Target.Board, w.Options.Now, w.Command.ID = board.GDP, now, id
	if id == "" {
		w.Command.ID, w.Command.MadeUp = wire.NewIDAt(now), true
	}
	if q.Empty() { // as on most lines of a batch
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
func (s *Server) parse(ctx context.Context, w *submit.Write, body []byte) error {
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

// settle puts an outcome in the receipt and returns the write's status, or says why it was refused.
// It lets go of the figures, so that a long wait for replicas holds none.
func (s *Server) settle(w *submit.Write, outcome replica.Outcome) (status int, err error) {
	defer func() { w.Command.Content = event.Content{} }()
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

func (s *Server) postIngestion(w http.ResponseWriter, r *http.Request) error {
	key := r.Header["Idempotency-Key"]
	if key == nil {
		return s.ingest(w, r, "")
	}
	id, err := idOfKey(key[0])
	if err != nil {
		return err
	}
	return s.ingest(w, r, id)
}

func (s *Server) putIngestion(w http.ResponseWriter, r *http.Request) error {
	id, err := parseID(r.PathValue("id"))
	if err != nil {
		return err
	}
	return s.ingest(w, r, id)
}

func (s *Server) ingest(w http.ResponseWriter, r *http.Request, id string) error {
	q := parseQuery(r, singleOptions...)
	write, asked := s.newWrite(id, &q, s.node.Now()), replicationOf(&q)
	write.Options.ContentType = r.Header.Get("Content-Type")
	if err := q.Err(); err != nil {
		return err
	}
	var result replica.Result
	var status int
	release, err := s.withBody(w, r, func(body []byte) (err error) {
		if err := s.parsing(r.Context(), body, func() error { return s.parse(r.Context(), write, body) }); err != nil {
			return err
		}
		if write.Command.DryRun {
			result.Outcomes = []replica.Outcome{s.node.Try(&write.Command)}
		} else if result, err = s.node.Do(asked.request(&write.Command)); err != nil {
			return err
		}
		status, err = s.settle(write, result.Outcomes[0])
		return err
	})
	defer release()
	if err != nil {
		return err
	}
	if !write.Command.DryRun {
		w.Header()["Location"] = []string{"/v1/ingestions/" + write.Receipt.ID}
		if write.Receipt.Replicas, err = s.replicate(r.Context(), result, asked).of(result.Outcomes[0]); err != nil {
			return err
		}
	}
	return writeJSON(w, status, &write.Receipt)
}

// withBody reads a request's body, takes a place among the writes, and calls use. The body counts against its limit
// until use returns, and the place is held until release is called.
func (s *Server) withBody(w http.ResponseWriter, r *http.Request, use func(body []byte) error) (release func(), err error) {
	body, weight, err := s.limits.ReadBody(w, r)
	if weight > 0 {
		defer s.limits.Bodies.Release(weight)
	}
	if err == nil {
		err = s.limits.Writes.Take(r.Context(), 1)
	}
	if err != nil {
		return func() {}, err
	}
	return func() { s.limits.Writes.Release(1) }, use(body)
}
