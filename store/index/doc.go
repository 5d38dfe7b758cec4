// Package index is an ordered map of strings that takes its changes in memory, saves them to a disk in the background,
// and notices damage. It is built like a log-structured merge tree with one level on disk and no log of its own:
// after a crash, the caller applies again whatever was not saved.
//
// A change passes through four places, and a read looks in them in this order:
//
//  1. A [Batch], which only the writer sees, until [Index.Commit].
//  2. The active memtable, until [Index.Freeze].
//  3. The frozen memtable, until [Index.Save] has written it.
//  4. The checksummed blocks on the [Disk].
//
// A [View] is a snapshot of the last three.
//
// One goroutine calls NewBatch, Commit, Backlog, Freeze and Clear. Save may run beside it, and View anywhere.
// Keys must not be empty, or start with the byte 0x00 or 0xff, which the package keeps for itself.
//
// # Choices
//
//   - Changes in memory are a memtable of segments, which merge as they grow and are sorted when first read. Why: A
//     commit sorts nothing. A segment never changes, so a snapshot needs no copy.
//   - Entries lie in checksummed blocks that name their own bounds. Why: A checksum on each entry would not show that
//     one is missing, and a lookup would then say "new" of a retry.
//   - The index holds the sum of all blocks' checksums, and a hash of each board. Why: A page that goes back to an
//     earlier state is sound by itself. A board is checked when it is loaded, and the rest as the log is.
//   - A save of many scattered keys first stores them all as one journal entry. Why: bbolt holds every page of a
//     transaction in memory, so the save takes several, and a crash must leave all or none.
package index
