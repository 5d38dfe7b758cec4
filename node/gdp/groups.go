package gdp

import (
	_ "embed"
	"iter"
	"slices"
	"strings"
	"sync"
)

//go:embed groups.txt
var groupList string

// A Set is some countries. Equal sets are equal values, and the zero Set stands for all countries.
type Set struct{ codes string } // in order, each followed by a space

// SetOf returns the set of some countries. Of none, it is empty, and not the zero Set.
func SetOf(countries ...Country) Set {
	codes := " "
	for _, country := range slices.Compact(slices.Sorted(slices.Values(countries))) {
		codes += country.String() + " "
	}
	return Set{codes}
}

// Has reports whether a country is in the set.
func (s Set) Has(country Country) bool {
	return s.codes == "" || strings.Contains(s.codes, country.String())
}

// Countries lists a set other than the zero Set.
func (s Set) Countries() []Country { return codesIn(s.codes) }

// And returns the countries that are in both sets.
func (s Set) And(other Set) Set {
	if s == (Set{}) {
		return other
	}
	return SetOf(slices.DeleteFunc(s.Countries(), func(c Country) bool { return !other.Has(c) })...)
}

func codesIn(text string) (countries []Country) {
	for code := range strings.FieldsSeq(text) {
		countries = append(countries, Code(code))
	}
	return countries
}

// A Group is a club of countries, a continent, a region or a class of income.
type Group struct {
	Name     string
	Members  Set
	Date     string // the day for which the members are given
	byIncome bool
}

// MayHave reports whether it is unknown if a country belongs: the group is by income, and the country is in none such.
func (g Group) MayHave(country Country) bool {
	return g.byIncome && !slices.ContainsFunc(Groups(), func(other Group) bool { return other.byIncome && other.Members.Has(country) })
}

type groupTable struct {
	date   string // of the lines that are being read
	groups []Group
	byName map[string]Group      // by nameKey
	wholes map[Country][]Country // by part, the largest first
}

var groups = sync.OnceValue(func() *groupTable {
	t := &groupTable{byName: map[string]Group{}, wholes: map[Country][]Country{}}
	for section, line := range sectionLines(groupList) {
		left, right, _ := strings.Cut(line, ": ")
		switch section {
		case "[date]":
			t.date = line
		case "[groups]", "[incomes]":
			t.add(left, codesIn(strings.Replace(right, "+", "", 1)), section == "[incomes]")
		case "[unions]":
			var members []Country
			for name := range strings.SplitSeq(right, "; ") {
				members = append(members, t.byName[nameKey(name)].Members.Countries()...)
			}
			t.add(left, members, false)
		case "[wholes]":
			for _, part := range codesIn(right) {
				t.wholes[part] = append(t.wholes[part], Code(left))
			}
		}
	}
	return t
})

// sectionLines yields each line of a data file that is no comment, with the heading of its section.
func sectionLines(file string) iter.Seq2[string, string] {
	return func(yield func(section, line string) bool) {
		var section string
		for line := range strings.Lines(file) {
			line = strings.TrimSpace(line)
			switch {
			case line == "" || line[0] == '#':
			case line[0] == '[':
				section = line
			case !yield(section, line):
				return
			}
		}
	}
}

func (t *groupTable) add(names string, members []Country, byIncome bool) {
	all := strings.Split(names, "; ")
	group := Group{all[0], SetOf(members...), t.date, byIncome}
	t.groups = append(t.groups, group)
	for _, name := range all {
		t.byName[nameKey(name)] = group
	}
}

// Groups returns every group.
func Groups() []Group { return groups().groups }

// FindGroup returns the group with a name. Case, spaces, punctuation and a last word "countries" do not count.
func FindGroup(name string) (Group, bool) {
	group, found := groups().byName[strings.TrimSuffix(nameKey(name), "countries")]
	return group, found
}

// Wholes returns the states whose figures cover the country's, the largest first: for Russia, the Soviet Union.
func (c Country) Wholes() []Country { return groups().wholes[c] }
