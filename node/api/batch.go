package api

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"

	"gdprank/node/gdp"
	"gdprank/node/intake"
	"gdprank/node/wire"
)

// maxBadRows bounds a reply, which says much more of a bad row than its request did.
const maxBadRows = wire.MaxBatch

func (s *Server) postBatch(c *call) error {
	writes, err := s.receive(c, func(body []byte) (writes []*write, err error) {
		most := mostEnvelopes(body)
		if err := c.hold(s.limits.Lines(most), int64(most)); err != nil {
			return nil, err
		}
		err = s.parsing(c.ctx, body, func() (err error) {
			writes, err = s.parseBatch(c.ctx, body)
			return err
		})
		return writes, err
	})
	if err != nil {
		return err
	}
	const usualReceipt = 400 // bytes
	reply := bytes.NewBuffer(make([]byte, 0, usualReceipt*len(writes)))
	encoder := json.NewEncoder(reply) // it cannot fail on these types, nor on a buffer
	for _, w := range writes {
		if w.err != nil {
			_ = encoder.Encode(s.asProblem(w.err))
		} else {
			_ = encoder.Encode(wire.BatchReceipt{Status: w.status, Receipt: &w.Receipt})
		}
	}
	return c.write("application/x-ndjson", reply.Bytes())
}

// parseBatch reads each line by itself. Only a batch that is empty or too large is refused whole.
func (s *Server) parseBatch(ctx context.Context, body []byte) ([]*write, error) {
	envelopes, err := readEnvelopes(body)
	if err != nil {
		return nil, err
	}
	writes, figures, badRows := make([]*write, len(envelopes)), 0, 0
	now := s.node.Now()
	for i := range envelopes {
		e := &envelopes[i]
		w := newWrite(e.ID, &e.options, now)
		if w.err = cmp.Or(e.Err, e.options.Err()); w.err == nil {
			w.err = s.parse(ctx, w, e.Body)
		}
		writes[i] = w
		if w.err == nil {
			figures += w.Command.Content.Len()
			badRows += len(w.Receipt.Errors)
		} else if refusal, ok := errors.AsType[*intake.Refusal](w.err); ok {
			badRows += len(refusal.BadRows)
		}
		if badRows > maxBadRows {
			return nil, problem(http.StatusRequestEntityTooLarge, "by line %d the batch has more than %d bad rows, which is too many to list: send it in parts", i+1, maxBadRows)
		}
		if figures > gdp.MaxFigures {
			return nil, problem(http.StatusRequestEntityTooLarge, "the batch holds more than %d figures: send it in parts", gdp.MaxFigures)
		}
	}
	return writes, ctx.Err()
}
