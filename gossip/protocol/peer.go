package protocol

import (
	"time"

	"gdprank/crdt"
)

// PushEvery is how long new records gather for a peer whose confirmation no write needs. Under load, that peer
// then gets a hundred messages a second and makes as many fsyncs, where it would make one for each commit here.
// It makes replicated writes a tenth faster.
const PushEvery = 10 * time.Millisecond

// A Peer is another node that is believed to be alive.
type Peer struct {
	ID        ID
	Address   string
	Directory string
	// Wake is called when Next may have something for this peer. It must not block.
	Wake func()
	// WakeSoon is Wake for what is in no hurry. The caller of Next may act on it as seldom as once in [PushEvery].
	WakeSoon func()
}

// A peer is all that the machine knows of one run of another node. It lasts from Join to Leave.
type peer struct {
	Peer

	// owed is what Next will send it. Whoever adds to it calls Wake or WakeSoon, and Next takes it whole.
	owed owed
	// pushed is the last of this process's own records that it was pushed or offered. It never passes Machine.own.
	pushed crdt.Dot
	// toConfirm are the records that it asked about and has not been told of. Each stays until it is on disk.
	toConfirm spanSet

	// offered are records that it has said it holds, and that this node lacked then. Only the end of each span counts.
	// They are dropped once accepted, and all at once when a pull goes unanswered.
	offered spanSet
	// pull is the one pull that it has yet to answer, or nil. The pull's origins are in repair.claimed.
	pull *pull
	// comparison is the one comparison of vectors that is under way, or nil. Only a report starts one.
	comparison *comparison

	// stage is that of its last message. It is 0 before the first.
	stage Stage
	// goal is what this node must hold to have caught up with it. It is nil until a comparison has ended, and is
	// not kept up once this node has caught up.
	goal *goal

	agreement Agreement // as of the last comparison that ended
	contact   contact   // whether it answers, and by which transport
	link      link      // how fast the way to it is
}

// owed is what one peer is due beside pushes and confirmations. Each field stands for one message at most, so a
// later request replaces an earlier one, and a slow peer costs no memory.
type owed struct {
	probe   bool
	compare *Message
	pull    *Message
	offer   spanSet // records that it lacks
	asks    spanSet // records that it is to confirm

	// Its own requests, which are answered from what is held when Next comes to them.
	reportFor, detailFor, supplyFor *Message
}
