package client

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"gdprank/node/wire"
)

const (
	// lateAfter is the age at which even a send's first try is late.
	lateAfter = time.Second
	// maxExcepted is the most ids that a node takes in except, and the most that it lists in changed_by.
	maxExcepted = 1000
	// exceptedUnasked is how many of the sends just before it a flushed send excepts from the start. A flush of
	// revisions to one figure would otherwise take twice the requests, each send being refused once.
	exceptedUnasked = 50
	// timeLetters is how much of an id from [wire.NewID] is the time, which never repeats in one process.
	timeLetters = 11
)

// longAgo is before any figure was accepted.
var longAgo = time.Date(1971, 1, 1, 0, 0, 0, 0, time.UTC)

// lateness is what a send needs in order to arrive late, and yet overturn no correction.
//
// A figure's time is when a node accepts it, so a late send would replace whatever was sent after it was made. A late
// try therefore asks the node to refuse it in that case, except for the figures of its own sender's earlier sends.
type lateness struct {
	late          bool      // it has been flushed or retried, or has waited for a node
	lastOfGroup   string    // the greatest id among the concurrent sends of its batch, which all count as earlier
	inOrderFile   bool      // it has added itself to the outbox's orderFile
	order         sendOrder // that file's content, if a flush has read it already
	flushedBefore []string  // the ids that the same flush stored last
}

func (s *send) isLate() bool {
	// Round drops the monotonic clock, which stands still while the machine sleeps.
	return s.late || time.Since(s.Created.Round(0)) > lateAfter
}

// newID returns an id that is the time, and then the client's idSuffix.
func (c *Client) newID() string { return wire.NewID()[:timeLetters] + c.idSuffix }

func idSuffix(id string) string { return id[min(len(id), timeLetters):] }

// putLate sends the body on condition that it replaces no figure that was accepted since the send was made,
// other than those of its sender's earlier sends. The node's refusals say which of those are in the way.
func (t try) putLate(ctx context.Context) error {
	s := t.send
	if !s.inFlush && !s.inOrderFile {
		t.client.config.Outbox.addToOrder(sendOrder{s.ID: s.Created})
		s.inOrderFile = true
	}
	since := t.madeAt()
	except := s.flushedBefore
	var inTheWay []string // the ids of its sender's earlier sends that refusals have named
	for {
		err := t.put(ctx, s.ID, condition(since, except))
		if !refusedWith(err, http.StatusPreconditionFailed) {
			return err
		}
		changedBy := refusalOf(err).ChangedBy
		if len(changedBy) == 0 || !t.allEarlier(changedBy) {
			return err
		}
		if room := maxExcepted - len(inTheWay); room > 0 {
			inTheWay = append(inTheWay, changedBy[:min(room, len(changedBy))]...)
			except = inTheWay
			continue
		}
		if len(changedBy) >= maxExcepted { // the list is cut short, and may hide a correction
			return err
		}
		// Everything in the way is the sender's own, but it is more than a node takes in except. So move the condition's
		// time up to when the latest of those sends was accepted.
		accepted, failure := t.acceptedAt(ctx, max(slices.Max(inTheWay), slices.Max(changedBy)))
		if isTransient(failure) {
			return failure
		}
		if !accepted.After(since) {
			return err
		}
		since, except, inTheWay = accepted, nil, nil
	}
}

func condition(since time.Time, except []string) url.Values {
	return query("unless_changed_since", since.UTC().Format(time.RFC3339Nano), "except", strings.Join(except, ","))
}

// madeAt returns when the send was made, by the node's clock.
func (t try) madeAt() time.Time {
	created := t.send.Created.Round(0)
	if created.After(time.Now()) { // this machine's clock has been set back, so the send may be of any age
		return longAgo
	}
	made := t.client.nodes.onClockOf(t.node, created)
	if made.Before(longAgo) {
		return longAgo
	}
	return made
}

// allEarlier reports whether each id is of a send that was made before this one, by the same client or through
// the same outbox.
func (t try) allEarlier(ids []string) bool {
	s := t.send
	order := s.order
	if order == nil {
		order = t.client.config.Outbox.readOrder()
	}
	for _, id := range ids {
		sameClient := len(id) == len(s.ID) && idSuffix(id) == idSuffix(s.ID)
		earlierInClient := sameClient && id <= max(s.ID, s.lastOfGroup)
		created, known := order[id]
		earlierInOutbox := known && compareAge(Entry{ID: id, Created: created}, s.Entry) < 0
		if !earlierInClient && !earlierInOutbox {
			return false
		}
	}
	return true
}

// acceptedAt returns the stamp of an ingestion, or the zero time.
func (t try) acceptedAt(ctx context.Context, id string) (time.Time, error) {
	ingestion, err := decode[wire.Ingestion](t.client.doOn(ctx, t.node, t.client.get(ingestionPath+id, nil)))
	if err != nil || ingestion.Stamp == nil {
		return time.Time{}, err
	}
	return *ingestion.Stamp, nil
}

// orderFile has a line for each send that was late: its id, and when it was made. A late send reads it to tell its own
// sender's earlier figures from a correction, so it is kept until the outbox is empty.
//
// Errors in reading or writing it are ignored. A line that is lost can only make a send wait for a forced flush.
const orderFile = "order"

// A sendOrder says when sends were made, by id.
type sendOrder map[string]time.Time

func (o Outbox) readOrder() sendOrder {
	read := sendOrder{}
	if o == "" {
		return read
	}
	file, _ := os.ReadFile(o.path(orderFile))
	for line := range strings.Lines(string(file)) {
		id, text, _ := strings.Cut(strings.TrimSpace(line), " ")
		if created, err := time.Parse(time.RFC3339Nano, text); err == nil {
			read[id] = created
		}
	}
	return read
}

func (o Outbox) addToOrder(added sendOrder) {
	if o == "" || len(added) == 0 {
		return
	}
	var lines []byte
	for id, created := range added { // the line end comes first, in case the last line was torn
		lines = fmt.Appendf(lines, "\n%s %s", id, created.Format(time.RFC3339Nano))
	}
	file, err := os.OpenFile(o.path(orderFile), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return
	}
	_, _ = file.Write(lines)
	_ = file.Sync()
	_ = file.Close()
}

// forgetOrder deletes the file if no send is left to need it.
func (o Outbox) forgetOrder() {
	if o == "" {
		return
	}
	if names, err := o.names(); err == nil && len(names) == 0 {
		_ = os.Remove(o.path(orderFile))
	}
}

// keepOrder adds the writes that the outbox's order lacks, and returns all of it.
func (o Outbox) keepOrder(entries []Entry) sendOrder {
	kept, added := o.readOrder(), sendOrder{}
	for _, e := range entries {
		if _, known := kept[e.ID]; !known && !e.Undoes() && e.Damage == "" {
			kept[e.ID], added[e.ID] = e.Created, e.Created
		}
	}
	o.addToOrder(added)
	return kept
}
