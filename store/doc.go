// Package store is a node's two bbolt files: the durable log, of records keyed by origin and number, and the
// disposable [IndexFile].
//
// A record is stored only after the one before it, and is never changed or removed. A damaged log is never
// misread, and is not written to once the damage is known. One goroutine may call [Store.Append] while any number
// call [Store.Read].
//
// # Files
//
// records.db has one bucket, keyed by origin and number, so that writes append. The bucket's name gives the format
// version, and its sequence counts the records. index.db has one bucket too, and is no part of a backup.
//
// # What the store does, and why
//
//   - Checks both meta pages and walks the page tree before bbolt may write. Salvage uses the same walk. Why: bbolt
//     drops the last commit in silence for a damaged meta page, and panics on a damaged tree.
//   - Verifies the records' checksums in the background, unless the log is under 4 MiB. Why: A start need not read
//     them all.
//   - From 256 MiB on, has each commit list the free pages. Why: A start then reads only the branches, and the last
//     leaf of each origin. The background check reads the other leaves' records, and gdprank verify their headers
//     too.
//   - Reads a file from start to end before a background check. Why: bbolt would fetch the pages of an uncached file
//     one by one.
//   - Writes the newest meta page again at a start, and flushes it. Why: No retry is answered from a commit that only
//     the page cache holds.
//   - Keeps half a mebibyte of zeros written past the log's last page. Why: An fsync that must allocate blocks takes
//     twice as long.
//   - Abandons the index's handle after a panic in bbolt, and the index is rebuilt. A panic on the log stops the
//     process. Why: bbolt may panic with its locks held, and all that needs them would wait for ever.
//   - Needs bbolt 1.4 or later. Why: In 1.3, a commit that fails beside an open reader frees pages that are in use.
//   - Makes a backup as a stream of records, not a copy of the file. Why: It needs neither a long transaction, which
//     would bloat the file, nor room on the node's disk.
//
// # Salvage
//
//   - It searches the bytes, not the tree. Each record carries its origin, number and checksum, so it is found
//     without its page or key, and an old copy in a free page stands in for a damaged one. A block that the disk
//     cannot read is skipped. Salvage reads the file twice, and remembers at most about 40 bytes a page.
//   - A payload is never a record. The bytes of a sound record are skipped. Inside a damaged one, a record counts
//     only with its key before it. No source can hold a whole record, since a record is never valid UTF-8.
//   - Records after a gap get a new origin, because an origin's numbers may have no gap. Their id, stamp and figures
//     stay the same, so they rank as before, and count once if the originals come back from a peer. The new origin is
//     a hash of the old one and the first number after the gap, so salvaging twice, or on two nodes, never gives one
//     number two meanings.
//   - A failed commit can leave sound records behind, of writes that were refused or never answered. They are left
//     out if both meta pages and all keys are intact. Otherwise they cannot be told from acknowledged writes, and are
//     kept.
package store
