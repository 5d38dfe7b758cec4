package plan

import (
	"strings"

	"github.com/agnivade/levenshtein"

	"gdprank/node/gdp"
	"gdprank/node/intake/meaning"
	"gdprank/node/intake/refusal"
)

// This file finds the extra columns that must not be passed over.

// vitalHeaders are those whose loss to a slip of the pen would change the figures in silence.
var vitalHeaders = []struct {
	header string
	role   Role
}{
	{"country", Country}, {"gdp", noRole}, {"year", Year}, {"unit", Unit}, {"currency", Currency},
	{"source", Source}, {"as_of", AsOf}, {"projected", Projected},
}

// checkSlips refuses a header with a letter wrong, or two swapped. A table that also has the right one has lost nothing, unless it is
// JSON, where some records may have one key and some the other.
func (t *sample) checkSlips() error {
	for _, c := range t.columns {
		if c.Role != noRole || len(c.Label) > maxRoleHeader || meaning.HasDigit(c.Label) {
			continue
		}
		for _, vital := range vitalHeaders {
			isLacking := vital.role != noRole && t.first(vital.role) == None
			if (t.keyed || isLacking) && isSlip(strings.ToLower(c.Label), vital.header) && t.series.Read(c.Label).Unknown {
				return refusal.New(refusal.Wrong, "%s looks like a slip for %q: correct it, or remove it if it is something else",
					refusal.Quote(c.Label), vital.header).Having(refusal.FoundTable)
			}
		}
	}
	return nil
}

// isSlip reports whether a word has two letters of another swapped or, unless that is very short, one letter wrong.
func isSlip(word, right string) bool {
	switch levenshtein.ComputeDistance(word, right) {
	case 1:
		return len(right) > 3
	case 2:
		return gdp.SameLetters(word, right)
	}
	return false
}

// checkCurrencyKeys refuses JSON with a key such as "eur", which may be meant to say what the figure is in,
// unless the key of the figures says that itself.
func checkCurrencyKeys(choice *Choice, series *meaning.Series) error {
	if choice.Values[0].Says.InUnit || !series.IsMoney() {
		return nil
	}
	for _, other := range choice.Others {
		if other.Says.Said.Has(meaning.Currency) && !other.Says.Subject {
			name := choice.Values.Name()
			refused := &refusal.Error{Kind: refusal.Wrong, Columns: []string{name}, Found: refusal.FoundFigures}
			refused.Add("column", "the key %s names another currency: if %[2]s is in %[3]s all the same, pass column=%[2]s",
				refusal.Quote(other.Label), refusal.Quote(name), series.UnitName)
			return refused
		}
	}
	return nil
}
