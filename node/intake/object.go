package intake

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"gdprank/node/gdp"
)

// The keys of an observation, by their place in keyNames.
const (
	keyCountry = iota
	keyGDP
	keyYear
	keyUnit
	keySource
	keyAsOf
	keyProjected
)

var keyNames = [...]string{"country", "gdp", "year", "unit", "source", "as_of", "projected"}

// An object holds the text of each key: empty where it is missing or null.
type object [len(keyNames)]string

func unknownKeys(names []string) fault {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = quote(name)
	}
	return fault{names[0], fmt.Errorf("unknown key %s: the keys are %s, and gdp is in current US dollars",
		strings.Join(quoted, ", "), strings.Join(keyNames[:], ", "))}
}

// observationOf checks an object. If brief, nobody will see the message, so no suggestion is worked out.
func (q *request) observationOf(fields *object, brief bool) (o gdp.Observation, f fault) {
	place := gdp.FindPlace(fields[keyCountry])
	if place.Kind != gdp.IsCountry {
		return o, notACountry(fields[keyCountry], brief)
	}
	o = gdp.Observation{Country: place.Country, Year: q.Year, AsOf: q.AsOf, Source: cmp.Or(fields[keySource], q.Source)}
	unit, err := parseUnit(fields[keyUnit])
	if err != nil {
		return o, fault{fields[keyUnit], err}
	}
	if fields[keyGDP] == "" {
		return o, fault{"", errors.New("gdp is missing: give a number of current US dollars")}
	}
	if o.GDP, err = parseGDP(strings.TrimSpace(fields[keyGDP]), decimalPoint, cmp.Or(unit, q.scale)); err != nil {
		return o, fault{fields[keyGDP], err}
	}
	if text := strings.TrimSpace(fields[keyYear]); text != "" {
		if o.Year, err = (sheet{}).parseYear(text); err != nil {
			return o, fault{text, err}
		}
	}
	if text := strings.TrimSpace(fields[keyAsOf]); text != "" {
		if o.AsOf, err = q.parseAsOf(sheet{}, text); err != nil {
			return o, fault{text, err}
		}
	}
	if o.Claim, err = parseClaim(fields[keyProjected]); err != nil {
		return o, fault{fields[keyProjected], err}
	}
	if o.Claim == gdp.Projection && o.Year == gdp.NoYear {
		return o, fault{fields[keyProjected], errYearlessProjection}
	}
	return o, fault{o.Source, checkSource(o.Source)}
}
