// Package gdp is the model: countries, observations, the replicated state and its ranking.
//
// It is pure: it does no I/O and reads no clock, so the same records give the same answers on every node.
// A [State] is not safe for concurrent writes; everything else here is immutable.
package gdp
