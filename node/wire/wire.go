// Package wire holds the JSON shapes of the HTTP API, which the server and the client share.
package wire

// ClusterHeader names a cluster, percent-encoded. /healthz sets it; a request that sets it is refused, with 421, by any other cluster.
const ClusterHeader = "Gdprank-Cluster"

// KnownAtHeader comes with a ranking. With its value as known_at, the same request gives the same rows for ever.
const KnownAtHeader = "Gdprank-Known-At"

// OutOfTouchHeader comes with every reply of a node that has been cut off for ten seconds: a member from all its peers,
// or a mirror from one of its clusters. Its value is the time, in RFC 3339, since which the node may have missed writes.
const OutOfTouchHeader = "Gdprank-Out-Of-Touch"

// HoldsLaterHeader gives the latest stamp that a ranking takes into account, if a clock that is ahead put it after
// [KnownAtHeader]. The cited rows may then differ from those of the reply.
const HoldsLaterHeader = "Gdprank-Holds-Later"

// MaxBody is the most bytes in a request's body.
const MaxBody = 32 << 20
