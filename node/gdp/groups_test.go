package gdp

import "testing"

func TestGroupsHaveTheirMembersAndNoCountryIsOnTwoContinents(t *testing.T) {
	for name, size := range map[string]int{"g7": 7, "G-20": 19, "European Union": 27, "euro-area": 21, "oecd": 38, "BRICS": 10, "asean": 11, "low-income": 26, "Low-income countries": 26, "countries": 0, "south_america": 14} {
		if group, _ := FindGroup(name); len(group.Members.Countries()) != size {
			t.Errorf("%s has %d members, want %d", name, len(group.Members.Countries()), size)
		}
	}
	for _, group := range Groups() {
		for _, member := range group.Members.Countries() {
			if FindPlace(member.String()) != (Place{IsCountry, member}) {
				t.Errorf("%s has the unknown member %s", group.Name, member)
			}
		}
	}
	unpeopled := SetOf(codesIn("ATA ATF BVT HMD IOT SGS UMI")...)
	for country := range Code("ZZZ") {
		if FindPlace(country.String()) != (Place{IsCountry, country}) || unpeopled.Has(country) {
			continue
		}
		for _, names := range [][]string{
			{"Africa", "Americas", "Asia", "Europe", "Oceania"},
			{"East Asia and Pacific", "Europe & Central Asia", "Latin America & the Caribbean", "MENA", "North America (World Bank)", "South Asia", "Sub-Saharan Africa"},
		} {
			on := 0
			for _, name := range names {
				if part, _ := FindGroup(name); part.Members.Has(country) {
					on++
				}
			}
			if on != 1 {
				t.Errorf("%s is in %d of %v", country, on, names)
			}
		}
	}
}

func TestSetsIntersect(t *testing.T) {
	g7, _ := FindGroup("G7")
	some := SetOf(Code("USA"), Code("IND"), Code("USA"))
	if g7.Members.And(some) != SetOf(Code("USA")) || (Set{}).And(some) != some || some.And(Set{}) != some || some.And(SetOf()).Has(Code("USA")) {
		t.Errorf("the G7 and %v give %v", some, g7.Members.And(some))
	}
}
