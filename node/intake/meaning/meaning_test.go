package meaning

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"gdprank/node/gdp"
)

// GDP is as much of that board's series as these tests need.
var GDP = &Series{Title: "GDP in current US dollars", Subject: DomesticProduct, Unit: Dollars, Prices: Current,
	Codes: []string{"NY.GDP.MKTP.CD", "NGDPD"}, Max: gdp.MaxGDP}

func TestAmounts(t *testing.T) {
	for text, want := range map[string]float64{
		"4.5e12": 4.5e12, "$25,462,700": 25462700, "1 234,5": 1234.5, "1.234.567": 1234567, "30,30,900": 3030900,
		"US$ 4.35 million": 4.35e6, "27.4TR": 27.4e12, "885B†": 885e9, "−3": -3, "0,013": 0.013,
		"15 b": 0, "4 billion euros": 0, "1-2": 0, "n/a": 0,
	} {
		amount, ok := ScanAmount(text)
		if ok != (want != 0) || ok && amount.Roughly(gdp.Unscaled) != want {
			t.Errorf("%q is %v, %v; want %v", text, amount.Roughly(gdp.Unscaled), ok, want)
		}
	}
}

func TestAValueIsWithinTheBoundsOfItsSeries(t *testing.T) {
	amount, _ := ScanAmount("2000")
	if _, err := GDP.Value(&amount, DecimalPoint, gdp.Trillions); !errors.Is(err, ErrOverLimit) {
		t.Errorf("2000 trillion: %v", err)
	}
	amount, _ = ScanAmount("-21.4")
	growth := Series{Above: -100, Max: 1000}
	if value, err := growth.Value(&amount, DecimalPoint, gdp.Unscaled); value != -21.4 || err != nil {
		t.Errorf("growth: %v, %v", value, err)
	}
}

func TestDatesAndYears(t *testing.T) {
	for text, want := range map[string]string{
		"24.10.2024": "2024-10-24", "October 24th, 2024": "2024-10-24", "Apr 2024": "2024-04-01", "45589": "not a date",
		"01/02/2024": "day or the month", "soon": "not a date",
	} {
		date, err := ParseDate(text)
		if got := fmt.Sprint(date.Time(), err); !strings.Contains(got, want) {
			t.Errorf("%q is %s, want %s", text, got, want)
		}
	}
	for text, want := range map[string]gdp.Year{
		"2019.0": 2019, "2019 [YR2019]": 2019, "31.12.2019": 2019, "2019-01-01T00:00:00+09:00": 2019, "43830": 0,
		"2019-04": 0, "20233": 0,
	} {
		if year, err := ParseYear(text); year != want || (err == nil) != (want != 0) {
			t.Errorf("%q is %d, %v; want %d", text, year, err, want)
		}
	}
	for text, want := range map[string]gdp.Year{
		"2021": 2021, "2021 estimate": 2021, "Data are for 2021. b. More": 2021, "Latest available figure is from 2019": 2019,
		"IMF 2023": 0, "Rebased to 2010": 0, "Data from 2014 exclude Crimea": 0,
	} {
		if year := YearOfNote(text); year != want {
			t.Errorf("the note %q gives %d, want %d", text, year, want)
		}
	}
}

func TestPlaces(t *testing.T) {
	for text, want := range map[string]gdp.Place{
		"USA: United States": {Kind: gdp.IsCountry, Country: gdp.Code("USA")},
		"X9: Kenya":          {Kind: gdp.IsCountry, Country: gdp.Code("KEN")},
		"D.P.R Korea":        {Kind: gdp.IsCountry, Country: gdp.Code("PRK")},
		"India 2/":           {Kind: gdp.IsCountry, Country: gdp.Code("IND")},
		"G505":               {Kind: gdp.IsAggregate},
		"Source: Kenya":      {},
	} {
		if got := Place(text); got != want {
			t.Errorf("%q is %v, want %v", text, got, want)
		}
	}
}

func TestWords(t *testing.T) {
	for text, want := range map[string]Words{
		"GDP (current US$)":              {Said: DomesticProduct | Current | Dollars},
		"GDP, not PPP":                   {Said: DomesticProduct | PPP, Unknown: true},
		"GDP in Danish krone":            {Said: DomesticProduct | Currency},
		"PIB, ringgits":                  {Said: DomesticProduct | Currency},
		"Top 10 of all, by GDP":          {Said: DomesticProduct},
		"En US $, aux prix de 2015":      {Said: Dollars | Constant, Base: 2015},
		"Real 2010 GDP ($billions) 2013": {Said: DomesticProduct | Dollars | Constant, Base: 2010, Years: []gdp.Year{2013}},
	} {
		got := Read(text)
		if got.Said&AnyWord != want.Said || got.Unknown != want.Unknown || got.Base != want.Base || !slices.Equal(got.Years, want.Years) {
			t.Errorf("%q is %+v, want %+v", text, got, want)
		}
	}
}
