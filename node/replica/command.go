package replica

import (
	"errors"
	"fmt"

	"gdprank/crdt"
	"gdprank/gossip/protocol"
	"gdprank/node/check"
	"gdprank/node/event"
	"gdprank/node/gdp"
	"gdprank/node/ledger"
)

// The refusals of a command, beside those of package check.
var (
	ErrConflict  = errors.New("the id is taken by other content")
	ErrRetracted = errors.New("the id is retracted")
	ErrNoFigure  = errors.New("the ingestion has no such figure")
)

// A HeldError refuses a release that the node already holds, unretracted, under another id.
// Storing it again would overturn every correction made since.
type HeldError struct {
	As        string
	Identical bool // not only in its figures, but in its dates and its order too; force then does not help
}

func (e *HeldError) Error() string { return fmt.Sprintf("this release is already held, as %q", e.As) }

// A RetractedError refuses a table with the figures of one that was retracted.
type RetractedError struct {
	As string
	At gdp.Date
}

func (e *RetractedError) Error() string {
	return fmt.Sprintf("these are the figures of %q, which was retracted at %s", e.As, e.At.Time().Format("2006-01-02 15:04:05 UTC"))
}

// A Command is an *[Ingest], a *[Retract] or a *[Withdraw].
type Command interface {
	// decide says what would come of the command now, if its first record were accepted as next. It changes nothing.
	decide(s *ledger.Snapshot, next event.Acceptance) decision
}

// Ingest asks for figures to be stored.
type Ingest struct {
	ID string
	// MadeUp says that the node has just made up the id, so nothing can be held under it. A release that is held under
	// another id is then no refusal: the outcome is that of the held ingestion.
	MadeUp  bool
	Content event.Content
	Note    string
	Checks  check.Options
	DryRun  bool // only say what would come of it
}

// Retract asks for an ingestion to be undone. The first retraction of a release also undoes its twins.
type Retract struct {
	ID string
	// Cancel undoes only this write: its twins stay, and its figures may be sent again.
	Cancel bool
}

// Withdraw asks for one figure of an ingestion to be undone. The first withdrawal of it also undoes it in the twins.
type Withdraw struct {
	ID string
	event.Register
}

// An Outcome is what came of a command.
type Outcome struct {
	Err       error
	ID        string       // of the ingestion; another than the command's only if Unchanged
	Repeated  bool         // it had been done before, and made no record
	Unchanged bool         // it was a release that the node held; Repeated is set too
	Unseen    bool         // it undid something of which this node has no ingestion
	Dot       crdt.Dot     // the record that stands for it, which is the last of those that it made
	Effect    check.Effect // of an ingestion; of an undo, only the moves
	Board     string       // of what an undo undid, unless it is Unseen
	Twins     []string     // the other ids that an undo made a record for; of an ingestion, those that its undo would
}

// A Request is commands that are done in order, each by itself, in one commit.
type Request struct {
	Commands []Command
	Replicas int // how many disks to wait for
}

func (r Request) figures() (count int) {
	for _, command := range r.Commands {
		if ingest, ok := command.(*Ingest); ok {
			count += ingest.Content.Len()
		}
	}
	return count
}

// Heavy reports whether the request may take over a millisecond or so. An undo may be that of a large table.
func (r Request) Heavy() bool {
	const most = 256
	figures := r.figures()
	return figures > most || figures < len(r.Commands)
}

// A Result answers a request.
type Result struct {
	Outcomes []Outcome // one for each command
	// Waiters is set if the request asked for several replicas. A disk that has a record has all earlier ones of its
	// origin, so there is one waiter for each origin, for the last of its records that stands for a command.
	Waiters map[crdt.Origin]*protocol.Waiter
}
