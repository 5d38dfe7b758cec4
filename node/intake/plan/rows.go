package plan

import (
	"slices"
	"strings"
	"unicode"

	"gdprank/node/gdp"
	"gdprank/node/intake/meaning"
	"gdprank/node/intake/notes"
	"gdprank/node/intake/sheet"
)

// This file tells what kind of row a row is.

// IsKey reports whether a cell is a place, or the header of a column of countries.
func IsKey(cell string) bool { return namesPlace(cell) || namesCountryColumn(cell) }

func namesPlace(cell string) bool { return !meaning.StartsWithDigit(cell) && meaning.IsPlace(cell) }

func namesCountryColumn(cell string) bool { return roleOf(cell) == Country }

// namesAnyColumn reports whether one of the cells has a role, or names the series.
func namesAnyColumn(cells []string, series *meaning.Series) bool {
	return slices.ContainsFunc(cells, func(cell string) bool { return roleOf(cell) != noRole || series.Read(cell).Named })
}

// firstFilled returns the index of a row's first cell that holds something.
func firstFilled(row *sheet.Row) int {
	return slices.IndexFunc(row.Cells, func(cell string) bool { return strings.TrimSpace(cell) != "" })
}

// IsNote reports whether a row begins as only a title or a footer does.
func IsNote(row *sheet.Row) bool { return notes.IsStart(row.Cell(firstFilled(row))) }

// yearOfLabel returns the year of a header that is nothing but a year or a date.
func yearOfLabel(label string) gdp.Year {
	if !meaning.StartsWithDigit(label) {
		return gdp.NoYear
	}
	year, _ := meaning.Calendar{}.Year(label)
	return year
}

func isYear(cell string) bool { return yearOfLabel(cell) != gdp.NoYear }

// hasFigure reports whether a row has a number that is not a year.
func hasFigure(row *sheet.Row, series *meaning.Series) bool {
	return slices.ContainsFunc(row.Filled(), func(cell string) bool { return series.IsFigure(cell) && !isYear(cell) })
}

// isData reports whether a row has a place and a number.
func isData(row *sheet.Row, series *meaning.Series) bool {
	cells := row.Filled()
	if !slices.ContainsFunc(cells, series.IsFigure) || IsNote(row) {
		return false
	}
	if hasFigure(row, series) {
		return slices.ContainsFunc(cells, namesPlace)
	}
	// Its only numbers are years, so it may be a header, in which "No" and "ID" are not countries.
	if slices.ContainsFunc(cells, namesCountryColumn) {
		return false
	}
	return slices.ContainsFunc(cells, func(cell string) bool {
		return namesPlace(cell) && (roleOf(cell) == noRole || len(cells) == 2)
	})
}

// looksLikeData reports whether a row has a country and a number, even in a form that the series does not take, such as
// "(9)" or "2021 (est.)". Such a row is never a header: as one it would be lost without a word.
func looksLikeData(row *sheet.Row, series *meaning.Series) bool {
	cells := row.Filled()
	if hasCountry(row) && slices.ContainsFunc(cells, looksNumeric) {
		return true
	}
	if len(cells) < 2 || isKnownHeader(cells[0], series) {
		return false
	}
	if !slices.ContainsFunc(cells[1:], meaning.HasDigit) || namesAnyColumn(cells[1:], series) {
		return false
	}
	return isCountry(cells[0]) || !meaning.IsPlace(cells[0]) && gdp.IsNearlyCountry(cells[0])
}

func hasCountry(row *sheet.Row) bool {
	return slices.ContainsFunc(row.Filled(), func(cell string) bool { return isCountry(cell) && roleOf(cell) == noRole })
}

// isMisspelt reports whether a row is a country with a slip in its name, and one or two numbers. They may look like
// years, as 2010 billion does.
func isMisspelt(row *sheet.Row, series *meaning.Series) bool {
	cells := row.Filled()
	if len(cells) < 2 || len(cells) > 3 || isKnownHeader(cells[0], series) || meaning.IsPlace(cells[0]) {
		return false
	}
	isWord := func(cell string) bool { return !series.IsFigure(cell) }
	return !slices.ContainsFunc(cells[1:], isWord) && gdp.IsNearlyCountry(cells[0])
}

// isNameAndNumber reports whether a row is just those two, perhaps with a year between them, as one of data is whose
// country is misspelt.
func isNameAndNumber(row *sheet.Row, series *meaning.Series) bool {
	cells := row.Filled()
	if len(cells) != 2 && (len(cells) != 3 || !isYear(cells[1])) {
		return false
	}
	last := cells[len(cells)-1]
	return looksNumeric(last) && !isKnownHeader(last, series)
}

// looksNumeric reports whether a cell is a number other than a year, apart from brackets and signs around it, and
// a few letters that flag it, as in "0.6p".
func looksNumeric(cell string) bool {
	const around, longestFlag = "()%- ", len(" (est.)")
	bare := meaning.WithoutFootnotes(cell)
	if unflagged := strings.TrimRightFunc(bare, func(r rune) bool { return !unicode.IsDigit(r) }); len(bare)-len(unflagged) <= longestFlag {
		bare = unflagged
	}
	bare = strings.Trim(bare, around)
	isWordy := func(r rune) bool { return unicode.IsLetter(r) && r != 'e' && r != 'E' } // as "1 million" is, and "2e9" is not
	return meaning.IsAmount(bare) && !isYear(bare) && !strings.ContainsFunc(bare, isWordy)
}

// namesCountries is the score of a row that names a column of countries. It outweighs any number of other headers.
const namesCountries = 2 * sheet.MaxColumns

// headerScore says how much a row looks like a header. It is 0 for a row that cannot be one.
func headerScore(row *sheet.Row, series *meaning.Series) int {
	if len(row.Cells) < 2 {
		return 0
	}
	cells := row.Filled()
	known := 0
	for _, cell := range cells {
		if isKnownHeader(cell, series) {
			known++
		}
	}
	isLabelAndValue := strings.HasSuffix(cells[0], ":") // "Country:, France"
	switch {
	case slices.ContainsFunc(cells, namesCountryColumn) && !isLabelAndValue:
		return namesCountries + known
	case hasFigure(row, series), looksLikeData(row, series), isNameAndNumber(row, series), IsNote(row) && known < 3, len(cells) == 1 && known == 0:
		return 0
	}
	return 1 + known
}

func isKnownHeader(cell string, series *meaning.Series) bool {
	if roleOf(cell) != noRole || isYear(cell) {
		return true
	}
	m := series.Read(cell)
	return m.Named || m.InUnit || len(m.Years) == 1 && !m.Unknown
}

// isGroupRow reports whether a row names groups of the columns in the header just below it, and so is not a title.
func isGroupRow(row, header *sheet.Row, series *meaning.Series) bool {
	if row.Line+1 != header.Line || IsNote(row) || hasFigure(row, series) {
		return false
	}
	left := firstFilled(header)
	filled, overColumns := 0, 0
	for i := range row.Cells {
		if row.Cell(i) == "" {
			continue
		}
		filled++
		if i > left {
			overColumns++
		}
	}
	if overColumns == filled {
		return true
	}
	// A header that is merged down over both rows, such as "Country", stands in each.
	if overColumns > 0 && row.Cell(left) == header.Cell(left) && roleOf(row.Cell(left)) != noRole {
		return true
	}
	// It starts at the left, as does a title that was cut at its commas. But such a title leaves no gaps.
	hasGaps := filled < len(row.Cells)-left
	repeatsCorner := len(row.Cells) == len(header.Cells) && row.Cell(left) == header.Cell(left)
	return overColumns > 1 && (hasGaps || repeatsCorner)
}

// isSubheader reports whether a row goes on with the header above it, as a row of units or of years does.
func isSubheader(row, header *sheet.Row, series *meaning.Series) bool {
	if len(row.Cells) < 2 || hasFigure(row, series) {
		return false
	}
	for i := range row.Cells {
		cell := row.Cell(i)
		mayBeCountry := cell != "" && namesCountryColumn(header.Cell(i)) && !namesCountryColumn(cell)
		if mayBeCountry || meaning.IsPlace(cell) {
			return false
		}
	}
	return row.Cell(0) == "" || row.Cell(0) == header.Cell(0) || roleOf(row.Cell(0)) != noRole
}
