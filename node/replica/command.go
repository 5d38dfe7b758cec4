package replica

import (
	"errors"

	"gdprank/crdt"
	"gdprank/gossip/protocol"
	"gdprank/node/gdp"
)

// The refusals of a command.
var (
	ErrConflict  = errors.New("the id is taken by other content")
	ErrRetracted = errors.New("the id is retracted")
)

// A Command asks for an ingestion, or with no Content for a retraction. It may be refused.
type Command struct {
	ID       string
	Content  *gdp.Content
	Replicas int // how many disks to wait for
	Outcome
}

// An Outcome is what came of a command.
type Outcome struct {
	Err      error
	Repeated bool       // it had been done before, and made no record
	Unseen   bool       // it retracted an id of which this node has no ingestion
	Dot      crdt.Dot   // the record that stands for it
	Effect   gdp.Effect // of an ingestion
	// Waiter is set if the command asked for several replicas.
	Waiter *protocol.Waiter

	ingestion *gdp.Ingestion
	made      interface {
		gdp.Event
		Record() crdt.Record
	}
}

// A decider judges commands by the state and by the commands before them in their batch.
type decider struct {
	state     *gdp.State
	stamper   gdp.Stamper
	ingested  map[string]*gdp.Ingestion
	retracted map[string]gdp.Acceptance
}

func (r *Replica) decider(commands int) decider {
	return decider{r.state, r.state.Stamper(), make(map[string]*gdp.Ingestion, commands), map[string]gdp.Acceptance{}}
}

func (d decider) decide(c *Command, accepted gdp.Acceptance) {
	held := d.state.Ingestions(c.ID)
	if in := d.ingested[c.ID]; in != nil {
		held = []*gdp.Ingestion{in}
	}
	retraction, retracted := d.state.Retraction(c.ID)
	if !retracted {
		retraction, retracted = d.retracted[c.ID]
	}
	switch {
	case c.Content == nil && retracted:
		c.Outcome = Outcome{Repeated: true, Unseen: held == nil, Dot: retraction.Dot}
	case c.Content == nil:
		d.retracted[c.ID] = accepted
		c.Outcome = Outcome{Unseen: held == nil, Dot: accepted.Dot, made: gdp.Retraction{ID: c.ID, Acceptance: accepted}}
	case retracted:
		c.Outcome = Outcome{Err: ErrRetracted}
	case held == nil:
		in := d.stamper.Stamp(c.ID, *c.Content, accepted)
		d.ingested[c.ID] = in
		c.Outcome = Outcome{Dot: in.Dot, ingestion: in, made: in}
	default:
		c.Outcome = Outcome{Err: ErrConflict}
		for _, in := range held {
			if in.Hash() == c.Content.Hash() {
				c.Outcome = Outcome{Repeated: true, Dot: in.Dot, ingestion: in}
			}
		}
	}
}
