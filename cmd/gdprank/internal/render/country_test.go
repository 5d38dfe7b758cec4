package render

import (
	"testing"

	"gdprank/node/wire"
)

func TestNoCountryPassesAnotherByAChangeOfUnit(t *testing.T) {
	country := func(before, after float64, unitAfter string) wire.Country {
		source := new("IMF")
		return wire.Country{Years: []wire.Row{
			{Figure: wire.Figure{Year: new(2020), Value: before, Source: source}},
			{Figure: wire.Figure{Year: new(2021), Value: after, Source: source, Unit: unitAfter}},
		}}
	}
	for unit, want := range map[string]int{"": 1, "t": 0} {
		if got := passes(country(1, 1000, unit), country(2, 2, "")); len(got) != want {
			t.Errorf("with the later figure in %q, it finds %v", unit, got)
		}
	}
}
