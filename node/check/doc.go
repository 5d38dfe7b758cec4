// Package check compares a write with what a node holds, before it is stored: it says what the write would change,
// and whether it is too doubtful to let in unasked.
//
// Nothing here is part of the merge. Once a write is a record, every node applies it, whatever it would have said.
//
// # What is refused
//
// The evidence is the held figures that came in tables. With the ratios of GDP, a write is refused if it:
//
//   - has a figure over 25 times off its evidence.
//   - is a table that shares ten countries or more with the evidence, and under half of the shared figures are within
//     0.8 to 1.25 of it.
//   - has ten figures or more with evidence, and most are over 5 times off.
//   - is a table with new years, where most of those figures, of ten countries or more, are over 5 times off their
//     country's latest, or one is over 625 times off.
//   - is a table for the year after the latest, where under half of ten countries or more are within 1.5 times of
//     that.
//   - is in another unit than the figures on its coded board.
//   - is a table with undated figures that would replace dated ones.
//   - is a table with yearless figures that would hide ones that have years.
//
// A table is compared year by year, and a new year, which is one of the five after a country's latest, with that
// latest. In a smaller write, a figure is compared with the nearest year within ten, and a yearless one with the
// latest.
package check
