// Package reference tells which series some figures are of, by comparing them with rounded figures of the World Bank.
//
// Those are evidence of last resort, for a node that holds none. They are never stored, ranked or served.
// scripts/reference makes figures.txt. All that is here is safe for concurrent use.
//
// # How a match is used
//
// Figures match a series if their median ratio to it is within 1.3, and no other series is much nearer. Years from
// 1990 to 2026 are compared; yearless figures only if a table has no others, in the year that fits best.
//
//   - Words that name another series or currency are refused, whatever the figures.
//   - Ten countries that match another series or another scale are refused, naming that board or unit.
//   - So are ten of which a third are near, if one figure from 2000 on is over 25 times off.
//   - Words that name this series among unknown ones, or say only "GDP" on another board, are accepted if three
//     countries or ten years match. Any other unknown words are refused.
//   - A table whose words are all understood is stored if it matches, or matches nothing, as made-up figures do.
//
// force lifts all but the first case. Held figures come first: where they agree with a table, it counts as a match.
// On a board with no reference, only words and held figures decide. An export, and JSON with the documented keys and
// under ten countries, are not compared. The receipt's read.notes quote unknown words that the figures excused, and
// say if fewer than ten countries match another series or scale.
//
// Honest tables of the World Bank, the IMF and the UN are within 1.28 of their own series, and since 2000 no figure
// is over 7 times off. The figures do not tell GNI, euros, or constant prices near their base year from GDP: only
// words give those away.
package reference
