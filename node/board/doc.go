// Package board lists the series that are ranked apart. A board is one row of data, in rows.go: the reader, the checks
// and the replies take all that they know of it from there.
//
// # Tolerances
//
// They were measured on releases of the World Bank, the IMF and the UN up to 2024, compared in pairs. PPP gets more
// room than it needs between them, since a new price survey moves many countries at once. Growth has none, since a
// ratio of two rates means nothing.
//
//   - gdp: the worst figure was 21.6 times off.
//   - gdp-per-capita: the worst figure was 11.2 times off, and at least 86% of a table lay within 1.25.
//   - gdp-ppp, gdp-per-capita-ppp: the worst figure was 2.9 times off, and at least 94% of a table lay within 1.4.
//   - gdp-constant-YYYY: the worst figure was 3.1 times off, and at least 89% of a table lay within 1.1.
//   - population: the worst figure was 1.5 times off, and at least 92% of a table lay within 1.1.
//
// # Adding a board
//
// Add a row to rows.go: its id, title and unit, whether it sums, its tolerance, its codes and bounds, and the senses
// that name it. If it needs a new word, add that to node/intake/meaning/vocabulary.go. Then list its names and its
// look-alikes in node/intake/boards_test.go, which tries each on every board.
package board
