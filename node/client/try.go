package client

import (
	"cmp"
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
	client *Client
	send   *send
	node   string
}

// run makes the try. Before a send's first, it records whose cluster the node is.
func (t try) run(ctx context.Context) (err error) {
	s := t.send
	if !s.Tried() {
		s.Cluster = t.client.nodes.clusterName()
		if err := t.client.config.Outbox.save(s); err != nil {
			s.Cluster = ""
			return err
		}
	}
	switch {
	case s.Retract:
		s.retraction, err = t.retract(ctx, s.ID)
	case len(s.RetractAll) > 0:
		err = undoEach(ctx, s.RetractAll, &s.retractions, t.retract)
	case len(s.Withdraw) > 0:
		err = undoEach(ctx, s.Withdraw, &s.withdrawals, t.withdraw)
	default:
		err = t.write(ctx)
	}
	s.noteTry(err)
	return err
}

// do makes one of the try's requests, about an ingestion, with the send's options and some more.
func (t try) do(ctx context.Context, method, path string, more url.Values) (reply, error) {
	s := t.send
	q := s.Options.Query()
	maps.Copy(q, more)
	return t.client.doOn(ctx, t.node, &request{
		method: method, path: ingestionPath + path, query: q, body: s.body, extraTime: s.Options.extraTime(s.body), progress: s.progress,
	})
}

func (t try) retract(ctx context.Context, id string) (wire.Retraction, error) {
	var more url.Values
	if !t.send.Deadline.IsZero() { // the write only came too late: nobody has found fault with its figures
		more = query("cancel", "true")
	}
	retraction, err := decode[wire.Retraction](t.do(ctx, http.MethodDelete, id, more))
	if err != nil || retraction.ID != id {
		return wire.Retraction{}, cmp.Or(err, errWrongID)
	}
	return retraction, nil
}

func (t try) withdraw(ctx context.Context, figure Register) (wire.Withdrawal, error) {
	path := t.send.ID + "/figures/" + url.PathEscape(figure.Country) + "/" + url.PathEscape(figure.Year)
	withdrawal, err := decode[wire.Withdrawal](t.do(ctx, http.MethodDelete, path, nil))
	if err == nil && withdrawal.ID != t.send.ID {
		err = errWrongID
	}
	return withdrawal, err
}

// undoEach undoes those targets for which no earlier try has put a reply in the same place of replies.
func undoEach[T, R any](ctx context.Context, targets []T, replies *[]*R, undo func(context.Context, T) (R, error)) error {
	if *replies == nil {
		*replies = make([]*R, len(targets))
	}
	requests, ctx := errgroup.WithContext(ctx)
	requests.SetLimit(undosAtOnce)
	for i, target := range targets {
		if (*replies)[i] != nil {
			continue
		}
		requests.Go(func() error {
			reply, err := undo(ctx, target)
			if err == nil {
				(*replies)[i] = &reply
			}
			return err
		})
	}
	return requests.Wait()
}

// confirmed returns the replies that undoEach has had.
func confirmed[R any](replies []*R) (had []R) {
	for _, reply := range replies {
		if reply != nil {
			had = append(had, *reply)
		}
	}
	return had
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
func (t try) put(ctx context.Context, id string, more url.Values) (err error) {
	s := t.send
	if s.forced { // so it has no condition
		more = query("force", "true")
	}
	s.receipt, err = decode[wire.Receipt](t.do(ctx, http.MethodPut, id, more))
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
