// Package protocol spreads records between nodes. It is a state machine with no network, timer or goroutine:
// messages, ticks and the outcome of commits go in, and messages and records to commit come out.
//
//   - Push: a node sends its new records to every peer, once, after its fsync.
//   - Repair: about once a second it probes one peer with a digest. If theirs differs, it compares the two vectors
//     and pulls what it lacks, at the pace of the link. Repair alone is enough to converge; pushes only make it quick.
//   - Confirmation: a node that is asked says which records it has on disk.
//
// The machine queues nothing to send. It notes what each peer is owed, and [Machine.Next] reads that from the log
// when the way to that peer is free, so a slow peer costs no memory and delays nobody.
//
// The scenarios in testdata show each exchange, message by message. All methods are safe for concurrent use.
//
// # An exchange
//
// When A commits a write, it sends B a Push, or an Offer if the records are too much for the link. If A asked for it,
// B sends a Confirm after its fsync.
//
// Once a second B sends one peer, A, a Probe with its digest and clock. A's Report has the same and, if the digests
// differ, A's vector in sections. While a section's sum differs, B sends a Compare and gets a Detail. B then offers
// what A lacks, and sends a Pull for what it lacks itself, which a Supply answers. A node that stops says Goodbye.
// Every message can be lost, repeated or delayed without harm.
//
// # Choices
//
//   - Push: New records go once to every live peer, unacknowledged. Why: One hop, and one message per peer.
//   - Pace: A peer is pushed to at once if the last push was over 10 ms ago, or if a write needs its confirmation.
//     With replicas=N, those are the N − 1 peers that have been quickest to confirm. Why: Under load the other peers
//     make a hundred commits a second, not one for each of this node's. All are asked to confirm, so a peer that
//     stalls costs a write 10 ms, and another takes its place.
//   - Offer: Over 19 kB at once is pushed only on a link that has carried about 2 MB/s. On others it is offered, and
//     pulled. Why: Pushes wait for no answer, so they would pile up.
//   - Sending: The protocol notes what a peer is owed; the log is the queue. Why: A slow peer costs no memory and
//     delays nobody.
//   - Transport: Up to 19 kB in datagrams of 1,200 bytes; else one TCP stream, at most 60 a second per peer. Why:
//     memberlist dials for each stream, and a closed connection holds its port for a minute.
//   - Ordering: Early records wait in a bounded buffer; a gap before a burst starts a pull at once. The first
//     datagram of a burst is sent last. Why: memberlist hands over its UDP backlog newest first. The peer can commit
//     nothing before the first, so a whole burst takes one commit.
//   - Repair: Each second, a 16-byte digest to one peer. On a mismatch, a comparison, then pulls of the missing
//     spans. Why: It converges without pushes.
//   - Comparison: The peer lists the 12 origins that changed last, and sums the sections between them. A section
//     whose sum differs is split 16 ways, down to 32 entries. Why: The cost follows the difference, however many
//     origins there are.
//   - Budget: A pull asks for what the link carries in half a second and ten round trips: 16 KiB to 4 MiB. A larger
//     record comes in parts, from any peer. Why: Little is lost with one message, and memberlist's pings still get
//     through the queue.
//   - Deadlines: A stream ends after 30 s without progress. While a slow one is arriving, no request times out and no
//     pull starts. Why: Asking again would only send the same bytes over the same link.
//   - Fallback: After two unanswered digests, a peer is spoken to over TCP for ten seconds. Why: Behind a firewall
//     that drops UDP, memberlist still calls the peer alive.
//   - Confirmation: Only on request, and only confirmations that follow the request count. Why: An older one may be
//     from a disk that has since been wiped.
//   - Hand-over: A stopping node compares with its peers until one has all that it holds. Why: One digest a peer, as
//     a rule.
package protocol
