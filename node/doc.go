// Package node is one running node: it takes commands, commits them, keeps in step with its peers or its upstreams, and gives views
// of the result. It knows nothing of HTTP or of file formats. All methods are safe for concurrent use.
//
// # Parts
//
// Node makes its parts, and none refers back to it. The queue hands requests to the writer. The indexer owns the
// index's life: it loads, checks, saves and rebuilds it. A request reaches the ledger through the indexer, which
// makes it wait for a build, and runs it again after one if it met damage.
//
// A node stops in this order: hand-over, writer, gossip, store. So nothing reads the store once it is closed. After
// 15 s it gives up, and the process exits with an error.
//
// # Goroutines
//
//   - Request (one per HTTP connection): Parses, queues a command and waits for its outcome, or reads. Ends: with the
//     request.
//   - Writer (one): Commits commands and arrived records, tells the protocol, and drives the indexer. Ends: after the
//     hand-over.
//   - Index save, two checks (at most one each): Write a checkpoint of the index; verify a large log and its index
//     after the start. Ends: before the store closes.
//   - Sender (one per live peer): Asks the protocol what is owed, reads it from the log, and sends it. Ends: when the
//     peer goes.
//   - Gossip's timers (three): Tick the protocol, log misconfigurations, and write node.json. Ends: Gossip.Stop waits
//     for them, and for the senders.
//   - Joiner (one, and one per attempt): Dials seeds, lost peers and newcomers, and evicts stale runs. Ends: with its
//     connections. It touches no file.
//   - Acceptor, and memberlist's (a few, and one per incoming stream): Detect failures, and pass each message to the
//     protocol. Ends: with the ports.
//
// # Locks
//
// A goroutine that holds one of these locks takes only those further down, and none of package gossip's.
//
//   - A renderer's lock guards one view's cached reply. Held while: That view is worked out from a snapshot. The
//     writer never takes it.
//   - Ledger.mu guards the published state. Held while: A snapshot is taken or a draft published: a few pointers.
//   - Index.mu guards the memtables. Held while: The same.
//   - IndexFile.mu guards the open file. Held while: A transaction begins, or the file is opened or closed.
//
// The queue and the sketch each have a lock under which no other is taken. A segment of a memtable is locked while it
// is sorted, and then takes only the locks of the two that it merges.
//
// # Choices
//
//   - Changes gather in memory, and are saved each second or each 12 MiB, with the changed countries and the vector
//     that they cover. Why: A write costs no third fsync, and a start replays only what followed. Past 24 MiB, writes
//     wait for the save.
//   - Damage to the index drops it, and the request waits for a new one. Why: It is never the cause of a wrong
//     answer.
//   - After a round that leaves 32 or more requests answered or in line, the writer waits up to 2 ms for seven
//     eighths as many. Why: Clients that send on each reply otherwise fall into small groups, with a commit each. A
//     smaller round is followed by no wait.
//   - A round of the writer takes some 30 ms' worth each of peers' records, of small writes, and of large ones and
//     undos. Why: None of the three holds up the others, and a round's memory is bounded.
//   - Uncached reads leave one core free, and streams share a sixth of one. Why: Any number of them can slow each
//     other, but not the writes.
package node
