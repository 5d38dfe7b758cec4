// Package simulator holds tests that run whole clusters of the production protocol, state and stamping code on a
// simulated network, clock and disk. One seed replays one run exactly:
//
//	go test ./node/simulator -seeds 10000
//	go test ./node/simulator -seed 4711
package simulator
