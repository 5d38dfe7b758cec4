// Package simulator holds tests that run whole clusters of the production protocol, state and stamping code on a
// simulated network, clock and disk. One seed replays one run exactly:
//
//	go test ./node/simulator -seeds 10000
//	go test ./node/simulator -seed 4711
//
// # Faults
//
// A run has two to five nodes, and draws its faults from these:
//
//   - The network loses up to half of the messages, repeats, delays and reorders them, and splits. Some runs drop
//     every push, so repair alone must do.
//   - Nodes crash before and after a flush, and between the log's commit and the index's. Their clocks are up to ten
//     years off.
//   - Disks fail to commit or save, and are wiped, damaged, restored and cloned. An index is lost, or is ahead of its
//     log.
//   - Clients write to two boards, send batches, retry on other nodes, clash over ids, retract and withdraw.
//
// # Checks
//
//   - Each flush: numbers have no gap, and none names two records.
//   - Each send: the records are on the sender's disk.
//   - Each write: its times are those that the naive model works out from what its node holds.
//   - Each acknowledgement: the write is on as many disks as the reply says.
//   - At random: a node's rankings and revisions, with a random filter too, are those of the naive model of its disk.
//   - After the faults: all nodes reach one digest, hold all that any surviving disk held, and rank as the model
//     does.
//
// Other tests there put a node behind a link with a bandwidth, and run a tenth as many seeds of faults with records
// that go in parts and vectors of hundreds of origins. As many add four mirrors, in a loop and a chain, with lost
// links, crashes and upstreams that move. Each must rank as the model does, and get no record of a board that it
// leaves out.
package simulator
