package intake

import (
	"cmp"
	"errors"
	"math/bits"
	"regexp"
	"slices"
	"strings"

	"gdprank/node/board"
	"gdprank/node/gdp"
	"gdprank/node/intake/meaning"
	"gdprank/node/intake/refusal"
	"gdprank/node/intake/sheet"
)

var (
	codeInText = regexp.MustCompile(`\w[\w.]{3,}`)
	isCode     = regexp.MustCompile(`^[A-Z][A-Z\d_.]+$`).MatchString
	// A code of these families is another series, unless a board has it.
	codeFamilies = regexp.MustCompile(`(?i)NY[._]G[DN]P[._]|^SP[._](?:POP|URB|RUR)[._]|\bNGDP(?:$|[._][RDA]|[DR]?P|D\b)|\bPPP(?:SH|EX)\b`)
	naturalEarth = regexp.MustCompile(`(?i)^GDP_MD(?:_EST)?$`) // elsewhere "Md" is French for a billion
)

// wordsOfCode returns what the code of a built-in board stands for.
func wordsOfCode(code string) (string, bool) {
	if b, ok := board.OfCode(code); ok {
		return b.Series.Title, true
	}
	return "GDP in constant US dollars", board.IsConstantCode(code)
}

// readWords is meaning.Read for a text that may have publishers' codes in it.
func readWords(text string) meaning.Words {
	return meaning.Read(codeInText.ReplaceAllStringFunc(meaning.Opening(text), func(token string) string {
		if !strings.ContainsAny(token, "P") && !strings.Contains(token, "gdp") && !strings.Contains(token, "pop") { // no code lacks them all
			return token
		}
		switch words, known := wordsOfCode(strings.TrimRight(token, ".")); {
		case known:
			return words
		case codeFamilies.MatchString(token):
			return "another series"
		case naturalEarth.MatchString(token):
			return "GDP in million US$"
		}
		return token
	}))
}

// ruledOut is the score of words that name another series.
const ruledOut = -1

// scoreOf ranks words by how much of a series they name, and then by whether all are understood. Of a table's columns,
// and of its rows, those with the best score are read. A title may say the rest.
func scoreOf(wanted *meaning.Series, words meaning.Words) int {
	if wanted.IsRuledOutBy(words) {
		return ruledOut
	}
	score := 4 * bits.OnesCount32(uint32(words.Said&wanted.Marks()))
	if words.Said.Has(wanted.Subject & meaning.DomesticProduct) {
		score += 2
	}
	if !words.Unknown {
		score++
	}
	return score
}

// A fit is how all the words that describe some figures agree with a series.
type fit uint8

const (
	differs fit = iota
	vague       // they may mean this series or another, as a bare "GDP" does
	silent      // they name no series
	named
)

func fitOf(wanted *meaning.Series, words meaning.Words) fit {
	switch said := words.Said; {
	case wanted.IsRuledOutBy(words):
		return differs
	case said.HasAll(wanted.Subject):
		return named
	case !said.Has(wanted.Subject):
		return silent
	case words.Unknown: // those may say the rest
		return vague
	case !said.HasAll(wanted.Marks()) && said.Has(meaning.PPP|meaning.Dollars|meaning.Current) && !said.Has(meaning.Constant):
		return differs // "GDP (current US$)" is all that a series' name need be
	}
	return vague
}

// A rowSeries is what the cells of a row say about its figures. Rows with the same cells share one.
type rowSeries struct {
	words   meaning.Words
	name    string // the cells, for a message
	code    string // its publisher's
	byCode  bool   // the code settles the series
	isOther bool   // whatever its words say: it has another code, or is only of a part
	score   int    // with the header of the figures

	title, unit string // for a coded board
	currency    string // another than the dollar, which may be only the country's

	scale      gdp.Scale
	scaleFixed bool // it is a word of the unit option, in a unit column
	forecast   bool
	fault      error

	hasFigures bool // some country's row has
}

var (
	errUnclearScale  = errors.New("does not give one clear scale")
	errUnnamedSeries = errors.New("the row does not name its series, though other rows do: fill it in")

	// wholeEconomy is how a breakdown says that its row is about no one part. It is matched against meaning.Key,
	// which leaves SDMX's codes _T, _Z, S1 and W0 as "t", "z", "s 1" and "w 0".
	wholeEconomy = regexp.MustCompile(`^(?:total|all|both|whole|overall|national|nationwide|not applicable|annual|yearly)\b|` +
		`^(?:a|t|z|tot|btsx|mf|s 1|w 0+|world|wld|economy|country|none|gdp|gross domestic product(?: gdp)?)$`)

	unitInTitle = regexp.MustCompile(`\(([^()]+)\)`) // "CO2 emissions (kt)"
)

// describe reads the cells of a row that say which series it is of, and in what scale.
func (p *plan) describe(row *sheet.Row, wanted *meaning.Series) *rowSeries {
	s := &rowSeries{}
	naming := slices.DeleteFunc(slices.Clone(p.describers), func(c *column) bool { return !c.role.namesSeries() })
	for _, c := range naming {
		if cell := meaning.Opening(row.Cell(c.index)); p.layout.words[meaning.Key(cell)] == "" {
			s.readCode(c.role, cell, wanted)
		}
	}
	var cells []string
	for _, c := range p.describers {
		cell := meaning.Opening(row.Cell(c.index))
		if !meaning.IsBlank(cell) && s.readCell(p, c, cell, wanted) {
			if c.role >= breakdown {
				cell = c.label + ": " + cell
			}
			cells = append(cells, cell)
		}
	}
	if s.title == "" && !s.byCode && s.code != "" { // nothing but the code says what it is
		s.words.Add(readWords(s.code))
		cells = append(cells, s.code)
	}
	s.name = refusal.Clip(cmp.Or(strings.Join(slices.Compact(cells), "; "), s.code), 200)
	s.scale = cmp.Or(s.scale, p.layout.scales[s.code])

	switch {
	case wanted.ByCode:
		s.isOther = s.isOther || s.code != wanted.Board
	case s.title == "" && s.code == "" && slices.ContainsFunc(naming, func(c *column) bool { return c.any(func(string) bool { return true }) }):
		s.fault = errUnnamedSeries
	case s.code != "" && !s.byCode:
		s.isOther = s.isOther || codeFamilies.MatchString(s.code) || p.layout.publisher == worldBank || p.layout.publisher == imf
	}
	if found := unitInTitle.FindStringSubmatch(s.title); s.unit == "" && found != nil {
		s.unit = found[1]
	}
	const maxTitle = 200
	s.title, s.unit = refusal.Clip(gdp.Restore(cmp.Or(s.title, s.code)), maxTitle), refusal.Clip(gdp.Restore(s.unit), maxTitle)
	return s
}

// readCode takes a cell that may be a code. One that is wanted, or a built-in board's, settles the series.
func (s *rowSeries) readCode(r role, cell string, wanted *meaning.Series) {
	if code, _, ok := meaning.CutCode(cell); ok {
		cell = code
	}
	if s.byCode || meaning.IsBlank(cell) {
		return
	}
	code := strings.Clone(board.Indicator(cell))
	words, known := wordsOfCode(code)
	if r == boardID {
		if b, err := board.Find(code); err == nil && !b.Coded {
			words, known = b.Series.Title, true
		}
	}
	switch {
	case known:
		s.code, s.byCode, s.words = code, true, meaning.Read(words)
	case wanted.ByCode && (cell == wanted.Board || code == wanted.Board):
		s.code, s.byCode = wanted.Board, true
	case s.code == "" && (r != seriesName || isCode(code) && meaning.Read(code).Unknown):
		s.code, s.isOther = code, r == boardID
	}
}

// readCell takes any other thing that a cell says, and reports whether it is part of the series' name.
func (s *rowSeries) readCell(p *plan, c *column, cell string, wanted *meaning.Series) bool {
	code, label, _ := meaning.CutCode(cell)
	text := cmp.Or(p.layout.words[meaning.Key(cmp.Or(code, cell))], label)
	if code != "" && text == label && meaning.Read(code).Said.Has(meaning.Moneys) { // "PPP: GDP" is no code with a label
		text = cell
	}
	words := readWords(text)
	switch c.role {
	case seriesCode, boardID:
		s.title = cmp.Or(s.title, strings.TrimPrefix(label, cell))
		return false
	case scale:
		s.takeScale(cell, meaning.ScaleOf(text))
		return false
	case breakdown, cohort:
		counts := c.role == breakdown || wanted.ByCode || wanted.Subject.Has(meaning.Population)
		if counts && !wholeEconomy.MatchString(meaning.Key(label)) {
			s.isOther = true
			return true
		}
		return false
	case yesOrNo:
		words = readWords(c.label)
		if claim, _ := meaning.ParseClaim(cell); claim != gdp.Projection { // which is its yes
			return false
		}
	case remark, comment:
		if c.role == comment && words.Unknown {
			return false
		}
		s.forecast = s.forecast || words.Said.Has(meaning.Forecast) || c.role == remark && cell == "F" // F is how SDMX marks one
		if words.Scale != gdp.Unscaled && len(cell) > 1 && !words.Unknown {
			s.takeScale(cell, words.Scale)
		}
		if words.Stem == "real" {
			words.Said |= meaning.Constant
		}
		said := words.Said & (meaning.Measures | meaning.Moneys)
		s.words.Said |= said
		return said != 0
	case seriesName:
		if cell != s.code {
			s.title = cmp.Or(s.title, label)
		}
	case unit, currency:
		option, err := wanted.ParseUnit(cell)
		isBoardsUnit := wanted.ByCode && (p.layout.isExport || option == gdp.Ones) // such as "million", of a coded board
		isScale := err == nil && keyOf(c.label) == "unit" && !isBoardsUnit
		if isScale || p.layout.isExport {
			s.scale, s.scaleFixed = gdp.Ones, true
		}
		if isScale {
			s.scale = option
		} else {
			s.unit = cmp.Or(s.unit, label)
		}
		if c.role == currency && !wanted.ByCode && (words.Unknown || words.Said.Has(meaning.Currency)) {
			s.currency = strings.Clone(cell)
			return false
		}
		words.Unknown = words.Unknown || len(words.Years) > 0 // a year in a unit may be a base year
	}
	if wanted.ByCode || s.byCode && p.layout != general { // only a base year is read beside the code
		s.words.Add(meaning.Words{Said: words.Said & meaning.Based, Base: words.Base})
		return true
	}
	if s.byCode && c.role == seriesName { // a code vouches for a name in any language
		words.Unknown = false
	}
	s.words.Add(words)
	s.forecast = s.forecast || words.Said.Has(meaning.Forecast)
	if words.ScaleUnclear {
		s.takeScale(cell, gdp.Unscaled)
	} else if words.Scale != gdp.Unscaled {
		s.takeScale(cell, words.Scale)
	}
	return true
}

// takeScale adds the scale of a cell that should have one. Unscaled means that it could not be read.
func (s *rowSeries) takeScale(cell string, scale gdp.Scale) {
	if scale == gdp.Unscaled || s.scale > gdp.Ones && scale > gdp.Ones && scale != s.scale {
		s.fault = refusal.Faultf(cell, "%w: write %s", errUnclearScale, meaning.UnitNames)
	}
	s.scale = max(s.scale, scale)
}

// basisOf returns what a source says about the basis of its figures: "IMF (PPP)". Its other words do not count, since
// a source may be called anything.
func basisOf(source string) meaning.Sense {
	if said := meaning.Read(source).Said; !said.Has(meaning.Current) {
		return said & (meaning.PPP | meaning.Constant | meaning.PerCapita)
	}
	return 0
}
