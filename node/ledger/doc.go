// Package ledger is the state that a node works out from its log: who wins now, and all that happened before.
//
// Memory holds the best figures of the boards in use, and a few bytes for each other board and each origin. The rest
// is in an index, which keys.go lays out. The numbered rules are those of docs/model.md. Memory and index can be made again
// from the log, so neither has a frozen format.
//
// One goroutine changes a ledger: it applies events to a [Draft], and commits that once their records are on disk.
// Any goroutine may take a [Snapshot], which holds no lock. The package does no I/O of its own and reads no clock.
//
// # Memory and the index
//
// Memory holds the best figures of the boards in use: those changed in the last second or so, and the 24 that were
// read last. Nothing in it grows with the number of writes. The index holds the rest: every board's best figures, the
// ids, the order of ingestions, the releases, and history.
//
// History has an entry for each row: one ingestion's figures for one country and class. Rows with the same class,
// publisher and years form a group, such as the World Bank's rows for France from 1960 to 2023, in every release. A
// group is sorted in the order in which its rows compete, so the last row that a filter admits beats all before it.
// An undo or a past ranking therefore reads one entry of each group, however long the history is. Its cost follows
// the number of groups: the shapes of the tables, and the stretches of years in smaller writes.
//
// These views do read a country's later entries one by one:
//
//   - known_at, and so a diff with what stood before, reads each later release date that was loaded after that time;
//   - a known_at from before the country's last undo reads its undone entries;
//   - one exact source reads the others of no known publisher;
//   - the revisions of one ingestion read those of the others;
//   - a past date does so after a write from a clock that was far ahead.
//
// # Choices
//
//   - An entry holds its row's figures. Why: A view never reads the log. It about doubles the disk that a table
//     takes.
//   - A commit replaces the countries that it changes, and never alters one. Why: A snapshot is a few pointers, and a
//     reader holds no lock.
//   - An ingestion's entries are a function of all that is known of it. Why: A late copy, a retraction and a
//     withdrawal are one operation: write the difference. A withdrawal does so for its one country.
//   - The sketch is always dense. Why: The library's sparse form breaks the three laws.
package ledger
