package board

import (
	"strings"
	"testing"

	"gdprank/node/intake/meaning"
)

func TestFind(t *testing.T) {
	for text, want := range map[string]string{
		"gdp": "gdp", "GDP-PPP": "gdp-ppp", "gdp-constant-2010": "gdp-constant-2010",
		"NY.GDP.MKTP.CD": "gdp", "sp.pop.totl": "population", "LP": "population", "NGDP_RPCH": "gdp-growth",
		"WB_WDI_NY_GDP_PCAP_CD": "gdp-per-capita", "NY.GDP.MKTP.KD.ZG": "gdp-growth",

		"SP.POP.TOTL.FE.IN": "coded", "LP.EXP.DURS.MD": "coded", "NGDP": "coded", "LUR": "coded", "per_si_allsi.cov_pop_tot": "coded",

		"GDP_PPP": "gdp-ppp?", "POPULATON": "population?", "ppp": "gdp-ppp?", "PPP": "gdp-ppp?", "growth": "gdp-growth?",
		"gdp-pp": "gdp-ppp?", "gdp-ppp-per-capita": "gdp-per-capita-ppp?", "GDP.PER.CAPITA": "gdp-per-capita?",
		"gdp-constant": "gdp-constant-2015?", "GDP_CONSTANT_2010": "gdp-constant-2010?", "NY.GDP.MKTP.KD": "gdp-constant-2015?",
		"gpd": "gdp?", "": "", "gdp-nominal": "", "inflation": "",
	} {
		b, err := Find(text)
		got := b.ID
		if err != nil {
			_, got, _ = strings.Cut(err.Error(), "did you mean ")
		} else if b.Coded && b.ID == text {
			got = "coded"
		}
		if got != want {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}

// A board's codes stand for its title, so the reader must know that title as this board's and no other's.
func TestEachTitleSpellsOutItsOwnBoardAlone(t *testing.T) {
	all := append([]Board{Constant(2010), Constant(2015)}, BuiltIn...)
	for _, b := range all {
		for _, other := range all {
			m := meaning.Read(b.Series.Title)
			if takes := other.Series.IsSpeltOutBy(m) && !other.Series.IsRuledOutBy(m) && !m.Unknown; takes != (other.ID == b.ID) {
				t.Errorf("%s reads %q as %+v", other.ID, b.Series.Title, m)
			}
		}
	}
}
