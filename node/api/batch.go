package api

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"
	"time"

	"gdprank/node/gdp"
	"gdprank/node/intake"
	"gdprank/node/replica"
	"gdprank/node/submit"
	"gdprank/node/wire"
)

// maxBadRows bounds a reply, which says much more of a bad row than its request did.
const maxBadRows = wire.MaxBatch

var linesType = []string{"application/x-ndjson"}

// A line is one write of a batch, and what has come of it so far.
type line struct {
	*submit.Write
	err     error
	status  int
	outcome *replica.Outcome
}

func (s *Server) postBatch(w http.ResponseWriter, r *http.Request) error {
	ctx, q := r.Context(), parseQuery(r, "replicas", "wait")
	asked := replicationOf(&q)
	if err := q.Err(); err != nil {
		return err
	}
	var lines []line
	var result replica.Result
	letGo := func() {}
	release, err := s.withBody(w, r, func(body []byte) error {
		most := mostEnvelopes(body)
		limit := s.limits.Lines(most)
		if err := limit.Take(ctx, int64(most)); err != nil {
			return err
		}
		letGo = func() { limit.Release(int64(most)) }
		err := s.parsing(ctx, body, func() (err error) {
			lines, err = s.parseBatch(ctx, body)
			return err
		})
		if err == nil {
			result, err = s.doBatch(lines, asked)
		}
		return err
	})
	defer release()
	defer letGo()
	if err != nil {
		return err
	}
	spread := s.replicate(ctx, result, asked)
	const usualReceipt = 400 // bytes
	reply := bytes.NewBuffer(make([]byte, 0, usualReceipt*len(lines)))
	s.answerBatch(reply, lines, spread)
	w.Header()["Content-Type"] = linesType
	w.Header().Set("Content-Length", strconv.Itoa(reply.Len()))
	_, _ = w.Write(reply.Bytes())
	return nil
}

// parseBatch reads each line by itself. Only a batch that is empty or too large is refused whole.
func (s *Server) parseBatch(ctx context.Context, body []byte) ([]line, error) {
	envelopes, err := readEnvelopes(body)
	if err != nil {
		return nil, err
	}
	lines, figures, badRows := make([]line, len(envelopes)), 0, 0
	now := s.node.Now()
	for i := range envelopes {
		lines[i].Write, lines[i].err = s.parseLine(ctx, &envelopes[i], now)
		if lines[i].err == nil {
			figures += lines[i].Command.Content.Len()
			badRows += len(lines[i].Receipt.Errors)
		} else if refusal, ok := errors.AsType[*intake.Refusal](lines[i].err); ok {
			badRows += len(refusal.BadRows)
		}
		if badRows > maxBadRows {
			return nil, problem(http.StatusRequestEntityTooLarge, "by line %d the batch has more than %d bad rows, which is too many to list: send it in parts", i+1, maxBadRows)
		}
		if figures > gdp.MaxFigures {
			return nil, problem(http.StatusRequestEntityTooLarge, "the batch holds more than %d figures: send it in parts", gdp.MaxFigures)
		}
	}
	return lines, ctx.Err()
}

func (s *Server) parseLine(ctx context.Context, e *envelope, now time.Time) (*submit.Write, error) {
	if e.Err != nil {
		return nil, e.Err
	}
	q := e.Query(writeOptions)
	w := s.newWrite(e.ID, &q, now)
	if err := q.Err(); err != nil {
		return nil, err
	}
	return w, s.parse(ctx, w, e.Body)
}

// doBatch carries out the lines that could be read, in order and in one commit.
func (s *Server) doBatch(lines []line, asked replication) (replica.Result, error) {
	commands := make([]replica.Command, 0, len(lines))
	for _, l := range lines {
		if l.err == nil {
			commands = append(commands, &l.Command)
		}
	}
	result, err := s.node.Do(asked.request(commands...))
	if err != nil {
		return result, err
	}
	outcomes := result.Outcomes
	for i := range lines {
		if l := &lines[i]; l.err == nil {
			l.outcome, outcomes = &outcomes[0], outcomes[1:]
			l.status, l.err = s.settle(l.Write, *l.outcome)
		}
	}
	return result, nil
}

func (s *Server) answerBatch(reply *bytes.Buffer, lines []line, spread replicated) {
	encoder := json.NewEncoder(reply) // it cannot fail on these types, nor on a buffer
	for _, l := range lines {
		if l.err == nil && !l.Command.DryRun {
			l.Receipt.Replicas, l.err = spread.of(*l.outcome)
		}
		if l.err != nil {
			_ = encoder.Encode(s.asProblem(l.err))
		} else {
			_ = encoder.Encode(wire.BatchReceipt{Status: l.status, Receipt: &l.Receipt})
		}
	}
}
