package client

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"

	"golang.org/x/sync/errgroup"

	"gdprank/node/wire"
)

// undosAtOnce lets a node store many undos with each flush of its disk.
const undosAtOnce = 32

// A try is one attempt at one send, on one node. It may take several requests.
type try struct {
	client        *Client
	send          *send
	node, cluster string
}

// run makes the try. Before a send's first, it records whose cluster the node is.
func (t try) run(ctx context.Context) (err error) {
	s := t.send
	if !s.Tried() {
		s.Cluster = t.cluster
		if err := t.client.config.Outbox.save(s); err != nil {
			s.Cluster = ""
			return err
		}
	}
	switch {
	case s.Retract:
		err = t.retract(ctx, s.ID, &s.retraction)
	case len(s.RetractAll) > 0:
		err = t.retractAll(ctx)
	case len(s.Withdraw) > 0:
		err = t.withdraw(ctx)
	default:
		err = t.write(ctx)
	}
	s.noteTry(err)
	return err
}

func (t try) do(ctx context.Context, r *request) error {
	return t.client.doOn(ctx, t.node, t.cluster, r)
}

func (t try) retract(ctx context.Context, id string, confirmed *wire.Retraction) error {
	s := t.send
	query := s.Options.Query()
	if !s.Deadline.IsZero() { // the write only came too late: nobody has found fault with its figures
		query.Set("cancel", "true")
	}
	var reply wire.Retraction
	err := t.do(ctx, &request{
		method: http.MethodDelete, path: ingestionPath + id, query: query,
		extraTime: s.Options.extraTime(nil), read: decodeInto(&reply),
	})
	if err != nil {
		return err
	}
	if reply.ID != id {
		return errWrongID
	}
	*confirmed = reply
	return nil
}

// retractAll sends the retractions that no earlier try of this process has had confirmed.
func (t try) retractAll(ctx context.Context) error {
	s := t.send
	if s.retractions == nil {
		s.retractions = make([]wire.Retraction, len(s.RetractAll))
	}
	requests, ctx := errgroup.WithContext(ctx)
	requests.SetLimit(undosAtOnce)
	for i, id := range s.RetractAll {
		if s.retractions[i].ID == "" {
			requests.Go(func() error { return t.retract(ctx, id, &s.retractions[i]) })
		}
	}
	return requests.Wait()
}

// withdraw sends the withdrawals that no earlier try of this process has had confirmed.
func (t try) withdraw(ctx context.Context) error {
	s := t.send
	if s.withdrawals == nil {
		s.withdrawals = make([]wire.Withdrawal, len(s.Withdraw))
	}
	requests, ctx := errgroup.WithContext(ctx)
	requests.SetLimit(undosAtOnce)
	for i, figure := range s.Withdraw {
		reply := &s.withdrawals[i]
		if reply.ID == s.ID {
			continue
		}
		requests.Go(func() error {
			err := t.do(ctx, &request{
				method: http.MethodDelete, path: ingestionPath + s.ID + "/figures/" + url.PathEscape(figure.Country) + "/" + url.PathEscape(figure.Year),
				query: s.Options.Query(), extraTime: s.Options.extraTime(nil), read: decodeInto(reply),
			})
			if err == nil && reply.ID != s.ID {
				return errWrongID
			}
			return err
		})
	}
	return requests.Wait()
}

func (t try) write(ctx context.Context) error {
	var err error
	if t.send.isLate() && !t.send.forced {
		err = t.putLate(ctx)
	} else {
		err = t.put(ctx, t.send.ID, nil)
	}
	if id := heldAs(err); id != "" {
		return t.repeatHeld(ctx, id)
	}
	return err
}

// put sends the body under an id, with the send's options and some more.
func (t try) put(ctx context.Context, id string, more url.Values) error {
	s := t.send
	q := s.Options.Query()
	maps.Copy(q, more)
	if s.forced {
		q.Set("force", "true")
	}
	s.receipt = wire.Receipt{}
	err := t.do(ctx, &request{
		method: http.MethodPut, path: ingestionPath + id, query: q, body: s.body,
		extraTime: s.Options.extraTime(s.body), progress: s.progress, read: decodeInto(&s.receipt),
	})
	if err == nil && s.receipt.ID != id {
		return errWrongID
	}
	return err
}

// heldAs returns the id under which a node holds the release that it refused to store again, if that is the error.
func heldAs(err error) string {
	if refusal := refusalOf(err); refusal != nil && wire.ValidID(refusal.HeldAs) {
		return refusal.HeldAs
	}
	return ""
}

// repeatHeld gets the receipt of a release that the node holds under another id. A repeat under that id stores
// nothing, and waits for the replicas that were asked for. The send keeps its own id, so no undo can reach the held one.
func (t try) repeatHeld(ctx context.Context, id string) error {
	s := t.send
	err := t.put(ctx, id, nil)
	if refusedWith(err, http.StatusGone) {
		return &transientError{error: fmt.Errorf("%s: the same release, held as %s, has just been retracted", t.node, id)}
	}
	if err != nil {
		return err
	}
	s.receipt.Unchanged = true
	if s.unanswered {
		if s.receipt.Read == nil {
			s.receipt.Read = new(wire.Reading)
		}
		note := fmt.Sprintf("an earlier try went unanswered, so a node that lacked this release may have stored it again, as %s", s.ID)
		s.receipt.Read.Notes = append(s.receipt.Read.Notes, note)
	}
	return nil
}
