package reference

import (
	"math"
	"testing"

	"gdprank/node/gdp"
)

// figuresOf returns the reference's own figures of a series for one year, times a factor, under another year.
func figuresOf(series string, year, as gdp.Year, factor float64) (figures []gdp.Observation) {
	for country, h := range load().series[series] {
		if value := math.Exp(h.at(year)); !math.IsNaN(value) {
			figures = append(figures, gdp.Observation{Country: country, Year: as, Value: value * factor})
		}
	}
	return figures
}

func TestYearsAreFilledInAndSeriesDerived(t *testing.T) {
	usa := gdp.Code("USA")
	for _, c := range []struct {
		series   string
		year     gdp.Year
		from, to float64
	}{
		{"gdp", 2020, 20e12, 22e12}, {"gdp", 2012, 15.5e12, 17e12}, {"gdp", 2026, 29e12, 33e12}, {"gdp-per-capita", 2023, 78e3, 85e3},
	} {
		if got := math.Exp(load().series[c.series][usa].at(c.year)); !(c.from < got && got < c.to) {
			t.Errorf("%s in %d is %g", c.series, c.year, got)
		}
	}
	for _, year := range []gdp.Year{gdp.NoYear, FirstYear - 1, load().lastYear + 1} {
		if got := load().series["gdp"][usa].at(year); !math.IsNaN(got) {
			t.Errorf("%d has a figure", year)
		}
	}
}

func TestEachSeriesIsToldFromEveryOtherInAnyScale(t *testing.T) {
	for _, want := range Boards {
		for _, claimed := range Boards {
			m := Identify(claimed, figuresOf(want, 2000, 2000, 1e-6))
			if !m.IsNear() || m.Board != want || m.Power != 2 || m.Countries < 150 {
				t.Errorf("%s, sent as %s: %+v", want, claimed, m)
			}
		}
	}
}

func TestWhatIsCompared(t *testing.T) {
	yearless := figuresOf("gdp-ppp", 2010, gdp.NoYear, 1)
	if m := Identify("gdp", yearless); m.Board != "gdp-ppp" || !m.IsNear() {
		t.Errorf("yearless figures: %+v", m)
	}
	if m := Identify("gdp", append(yearless, figuresOf("gdp", 2010, 2010, 1)[0])); m.Board != "gdp" || m.Figures != 1 {
		t.Errorf("yearless figures beside one with a year: %+v", m)
	}
	for name, m := range map[string]Match{
		"another board": Identify("gdp-growth", figuresOf("gdp", 2010, 2010, 1)),
		"an early year": Identify("gdp", figuresOf("gdp", 1990, 1989, 1)),
		"too far off":   Identify("population", figuresOf("population", 2010, 2010, 1.31)),
	} {
		if m.IsNear() {
			t.Errorf("%s: %+v", name, m)
		}
	}
	if m := Identify("population", figuresOf("population", 2010, 2010, 1.29)); !m.IsNear() {
		t.Errorf("just near enough: %+v", m)
	}
}

func TestOutliers(t *testing.T) {
	for _, c := range []struct {
		year         gdp.Year
		others, last float64
		want         int
	}{{2000, 1, 26, 1}, {2000, 1, 1.0 / 26, 1}, {2000, 1, 24, 0}, {1999, 1, 26, 0}, {2000, 7, 26, 0}} {
		figures := figuresOf("gdp", c.year, c.year, c.others)
		figures[0].Value *= c.last
		if got := Identify("gdp", figures).Outliers(figures); len(got) != c.want {
			t.Errorf("%+v gives %v", c, got)
		}
	}
}
