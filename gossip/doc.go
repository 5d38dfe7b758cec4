// Package gossip keeps a node in its cluster: it finds peers, decides whom to trust, and joins the protocol to memberlist.
//
// memberlist gives membership, failure detection, transport and encryption. Records travel as its user messages,
// since its broadcast queue drops large ones in silence and its push/pull state has a fixed cap.
//
// A data directory has an id that lasts. A run is one process on it, from its start to its stop, with an id of its own.
// memberlist's members are runs.
//
// All methods are safe for concurrent use.
//
// # Membership
//
//   - Readiness: Every message states its sender's stage: stranded, catching up or caught up. The rules are in
//     protocol/ready.go. Why: Two empty nodes agree, so agreement alone proves nothing.
//   - Rejoin: Seeds and failed peers are tried for ever, and those that left once at each start. A node with no peer
//     also keeps looking whether those are back under another key. Why: memberlist never heals a long split by itself.
//   - Backoff: A node that hangs up or stalls is tried less often, down to once in 8 s. The log blames its settings
//     at once for an unreadable answer, and after four hang-ups in a row. Why: An overloaded node hangs up just as
//     one of another cluster does.
//   - Settling: For four seconds after any join, a node trades member lists with a random peer each second. Why: When
//     many join at once, memberlist's gossip misses some for half a minute or more.
//   - Peek: A throwaway memberlist with an empty list fetches the member list at an address, without joining. Why: A
//     join merges both sides before either can object.
//   - Trust: Without a key, a node joins a seed unseen only the first time. Otherwise a peek must show a directory
//     that it knows. Why: Anything may be listening on a member's old port.
//   - Member names: memberlist's name is new at each start; the label travels as metadata. Why: It refuses a crashed
//     name on a new address for a minute.
//   - Stale runs: A new run leaves the cluster in the name of each earlier run of its directory that does not answer
//     a ping. It first trades lists with each peer that it tells. Why: memberlist finds one dead run a second at
//     best, and writes go to all of them.
//   - Goodbyes: The latest 32 travel with every exchange of member lists, for three days. Why: A node that was away
//     would take the member for failed.
//
// # Locks
//
// A goroutine that holds one of these locks takes only those further down. None is held across the network or the
// store.
//
//   - memberlist's node lock guards its member list. Held while: It reports a join, a loss or a rumour. Those
//     callbacks never call memberlist.
//   - members.mu guards the member table, and whom to trust. Held while: A peer is added to or removed from the
//     protocol.
//   - joiner.mu guards the outcomes of the last tries. Held while: The protocol is told how the search
//     stands.
//   - Machine.mu guards all of the protocol's state. Held while: It wakes a sender or the writer, which never blocks.
package gossip
