// Package client talks to a cluster over HTTP, with retries, failover between nodes, and an outbox on disk that lets
// a later process finish a write. A Client is safe for concurrent use, and any number of processes may share an outbox.
// Small sends that are made at the same time share requests and syncs.
//
// A refusal is a [*wire.Problem]. A write whose fate is unknown ends in an [*UnconfirmedError].
//
// # Batches
//
// A lone send goes at once. Those that gather during its request go together in the next, up to 512. Each still has its
// own id, receipt and error.
//
//   - A send goes by itself, and holds up no other, if its body is over 4 KiB, has a line end inside it or is not JSON,
//     or if the write has Deadline or Progress.
//   - Sends that differ in Replicas or Wait go in separate batches.
//   - If a request takes over 25 ms, the next goes without waiting for it.
//   - If a batch fails, or one line of it does, each send that is not finished is retried by itself.
//   - A send whose context ends returns without waiting for the reply. If its request had left, it stays in the outbox.
//
// # Late sends
//
// A try is late if it is a retry, is part of a flush, had to wait for a node, or starts over a second after the send
// was made. A node refuses a late try that would replace a correction.
//
// A correction is a figure that a node accepted after the send was made, whoever sent it. Your earlier sends are not
// corrections, even if a node accepted them only a moment ago. The client knows them in two ways:
//
//   - The outbox's file "order" lists each send that was late, with the time at which it was made. It survives a killed
//     flush, and is deleted once the outbox is empty.
//   - The ids of one Go client all end in the same letters.
//
// The client reads the node's clock from the Date header of /healthz, which has whole seconds, and converts the time
// of a send to that clock. A send that seems to come from the future may be of any age, so any figure but its
// sender's earlier ones holds it back.
//
// # The outbox's files
//
//   - ID.send: One send: a line with its format and a checksum, a line of JSON, and the body.
//   - batch-ID.send: The sends of one batch of the Go client, under one checksum.
//   - NAME.send-lock: Nothing. It is locked for as long as a process works on that send or batch.
//   - order: A line for each late send.
//   - flush-lock: Nothing. It is locked during a flush.
//
// A send that retracts a list of ids is of format 3. One that names a board, or withdraws figures, is of format 2,
// and any other of format 1. A release leaves a format that it does not know in the outbox, rather than take it for
// another kind of send.
//
// A batch's file lasts for one try. Any of its sends that needs another gets a file of its own first. After a kill,
// the next flush or drop does the same for all of them. A power cut may bring back a batch that was wholly confirmed;
// flushing it changes nothing.
package client
