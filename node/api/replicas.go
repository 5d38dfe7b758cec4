package api

import (
	"context"
	"net/http"
	"time"

	"gdprank/crdt"
	"gdprank/node/replica"
)

const maxReplicas = 1000

// A replication is how many disks a request waits for, and for how long.
type replication struct {
	replicas int
	wait     time.Duration
}

func replicationOf(q *query) replication {
	return replication{q.Number("replicas", 1, 1, maxReplicas), q.Wait()}
}

func (r replication) request(commands ...replica.Command) replica.Request {
	return replica.Request{Commands: commands, Replicas: r.replicas}
}

// replicated is how far the commands of a request have spread.
type replicated struct {
	asked int
	disks map[crdt.Origin]int
}

// replicate waits for the replicas that a request asked for.
func (s *Server) replicate(ctx context.Context, result replica.Result, asked replication) replicated {
	return replicated{asked.replicas, s.node.Replicas(ctx, result, asked.wait)}
}

// of returns the number of disks that hold a command's record, with an error if they are too few.
func (r replicated) of(outcome replica.Outcome) (int, error) {
	disks := max(r.disks[outcome.Dot.Origin], 1)
	if disks >= r.asked {
		return disks, nil
	}
	p := problem(http.StatusGatewayTimeout, "the write is on %d of the %d disks asked for; it stands and keeps spreading, "+
		"and repeating it under the id %q waits again", disks, r.asked, outcome.ID)
	p.ID, p.Replicas = outcome.ID, disks
	return disks, p
}
