package gdp

import (
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

//go:embed countries.txt
var countryList string

// A Place is what a code or name stands for. The zero Place is text that the country table does not know.
type Place struct {
	Kind    PlaceKind
	Country Country // if Kind is IsCountry
}

// A PlaceKind tells countries from the other things that GDP tables list.
type PlaceKind uint8

// Former states are countries too.
const (
	IsUnknown PlaceKind = iota
	IsCountry
	IsAggregate
)

// Name returns the short everyday English name, or the code if the table lacks the country.
func (c Country) Name() string {
	if name, ok := countries().shown[c]; ok {
		return name
	}
	return c.String()
}

// Former reports whether the country is a former state, such as SUN.
func (c Country) Former() bool { return countries().former[c] }

// FindCountry returns the country that an alpha-3 code, an alpha-2 code, a publisher's code or a name stands for.
// A near miss is only a suggestion in the error, since loose matching picks the wrong Congo.
func FindCountry(text string) (Country, error) {
	switch place := FindPlace(text); {
	case place.Kind == IsCountry:
		return place.Country, nil
	case place.Kind == IsAggregate:
		return 0, fmt.Errorf("%.60q is an aggregate, not a country: name one country", text)
	case strings.TrimSpace(text) == "":
		return 0, fmt.Errorf("the country is empty: give its name or its ISO 3166-1 code, such as DEU")
	case strings.Trim(text, "0123456789 ") == "":
		return 0, fmt.Errorf("%.60q is a numeric code, and publishers number countries differently: "+
			"give the name or the ISO 3166-1 letter code, such as DEU", text)
	}
	if near, ok := countries().nearest(text); ok {
		return 0, fmt.Errorf("%.60q is not a known country: did you mean %s (%s)?", text, near.Name(), near)
	}
	return 0, fmt.Errorf("%.60q is not a known country: give its ISO 3166-1 code, such as DEU", text)
}

// FindPlace is FindCountry without the cost of an error, for a caller that also expects aggregates and other text.
func FindPlace(text string) Place {
	t := countries()
	if place, ok := t.exact[text]; ok || len(text) > longestName {
		return place
	}
	// A code keeps its punctuation, or "n/a" would be Namibia.
	if place, ok := t.exact[strings.ToUpper(strings.TrimSpace(text))]; ok {
		return place
	}
	if imfGroup.MatchString(text) {
		return Place{Kind: IsAggregate}
	}
	if place, ok := t.names[nameKey(text)]; ok {
		return place
	}
	if place, ok := t.damaged[damagedKey(text)]; ok && mayBeDamaged(text) {
		return place
	}
	if group, ok := withoutQualifier(text); ok && FindPlace(group).Kind == IsAggregate {
		return Place{Kind: IsAggregate}
	}
	return Place{}
}

// imfGroup is the form of the IMF's codes for groups. Its releases bring new ones.
var imfGroup = regexp.MustCompile(`^GX?\d{3}$`)

// longestName bounds, in bytes, the text worth looking up.
const longestName = 200

type countryTable struct {
	exact   map[string]Place // codes, and names as the list spells them
	names   map[string]Place // by nameKey
	damaged map[string]Place // by damagedKey, for names with accents
	shown   map[Country]string
	former  [CountryCodes]bool
}

var countries = sync.OnceValue(func() *countryTable {
	t := &countryTable{exact: map[string]Place{}, names: map[string]Place{}, damaged: map[string]Place{}, shown: map[Country]string{}}
	for section, line := range sectionLines(countryList) {
		codes, names, _ := strings.Cut(line, ": ")
		place := Place{Kind: IsAggregate}
		if section != "[aggregates]" {
			place = Place{IsCountry, Code(codes[:3])}
			t.shown[place.Country], _, _ = strings.Cut(names, "; ")
			t.former[place.Country] = section == "[former states]"
		}
		for code := range strings.FieldsSeq(codes) {
			t.exact[code] = place
		}
		for name := range strings.SplitSeq(names, "; ") {
			t.exact[name] = place
			for _, form := range []string{name, inverted(name)} {
				t.names[nameKey(form)] = place
				if mayBeDamaged(form) {
					t.damaged[damagedKey(form)] = place
				}
			}
		}
	}
	return t
})

// nearest returns the country with a name that is at most one typo in three letters, and four in all, away from the text.
func (t *countryTable) nearest(text string) (best Country, found bool) {
	if len(text) > longestName {
		return 0, false
	}
	key := nameKey(text)
	least := min(utf8.RuneCountInString(key)/3, 4)
	for name, place := range t.names {
		if place.Kind != IsCountry || len(name) > len(key)+least || len(key) > len(name)+least {
			continue
		}
		d := levenshtein.ComputeDistance(key, name)
		if d == 2 && SameLetters(key, name) { // two are swapped
			d = 1
		}
		// Ties go by code, so that the message is the same on every node.
		if d < least || d == least && (!found || place.Country < best) {
			best, least, found = place.Country, d, true
		}
	}
	return best, found
}

// SameLetters reports whether two words differ at most in the order of their letters.
func SameLetters(a, b string) bool {
	return slices.Equal(slices.Sorted(slices.Values([]byte(a))), slices.Sorted(slices.Values([]byte(b))))
}
