package board

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"gdprank/node/check"
	"gdprank/node/gdp"
	"gdprank/node/intake/meaning"
)

// A Board is one series.
type Board struct {
	ID, Title, Unit string
	Sums            bool // countries' figures add up to a total
	// Coded marks a board that is not built in. Its id is a publisher's code, and its title and unit come from a file.
	Coded bool

	Series    *meaning.Series // how files name it, and the bounds of a figure; it is shared, and must not be changed
	Tolerance check.Tolerance
}

// ErrNoBaseYear is the error for a text that means constant prices, and does not say of which year.
var ErrNoBaseYear = errors.New("GDP at constant prices, which has a board for each base year")

// A code is in capitals, or has a dot, which no built-in id has.
var codeForm = regexp.MustCompile(`^(?:[A-Z][A-Z0-9._]{1,63}|[A-Za-z0-9][\w-]{0,31}\.[\w.-]{1,63})$`)

// Find returns the board with an id or a code. For a text that is neither, the error suggests one.
func Find(id string) (Board, error) {
	lower := strings.ToLower(id)
	for _, b := range BuiltIn {
		if b.ID == lower {
			return b, nil
		}
	}
	if text, ok := strings.CutPrefix(lower, constantPrefix); ok {
		if base, err := gdp.ParseYear(text); err == nil {
			return Constant(base), nil
		}
	}
	if b, ok := OfCode(id); ok {
		return b, nil
	}
	if IsConstantCode(id) {
		return Board{}, fmt.Errorf("%.64q is %w: did you mean %s?", id, ErrNoBaseYear, usualConstant.ID)
	}
	if _, isClose := Nearest(id, nil); !isClose && codeForm.MatchString(id) {
		return coded(id), nil
	}
	return Board{}, fmt.Errorf("%.64q is not a board: %s", id, Suggest(id, nil))
}

// OfCode returns the board in BuiltIn that has a publisher's code.
func OfCode(code string) (Board, bool) {
	for _, b := range BuiltIn {
		if hasCode(b, code) {
			return b, true
		}
	}
	return Board{}, false
}

// IsConstantCode reports whether a code is that of constant prices, which a publisher keeps when it changes the base year.
func IsConstantCode(code string) bool { return hasCode(usualConstant, code) }

var usualConstant = Constant(usualBase)

// codeDress is what stands round a code in the name of a download, or of another database.
var codeDress = regexp.MustCompile(`^(?:API|WB.WDI|IMF.WEO)[._]|_DS2_.*`)

func hasCode(b Board, code string) bool {
	dotted := func(code string) string { return strings.ReplaceAll(code, "_", ".") }
	code = strings.ToUpper(code)
	return slices.ContainsFunc(b.Series.Codes, func(own string) bool {
		return strings.Contains(dotted(code), dotted(own)) && dotted(codeDress.ReplaceAllString(Indicator(code), "")) == dotted(own)
	})
}

var seriesKey = regexp.MustCompile(`(?i)^(?:[A-Z]{3}|GX?\d{3})\.(\w+)\.(?:A|us_dollars|pcent_change)$`)

// Indicator takes the country and the frequency off the key of an annual series: POL.NGDPD.A is NGDPD.
func Indicator(code string) string { return seriesKey.ReplaceAllString(code, "$1") }

// Held returns the board whose id a record has. One that this release does not know counts as coded.
func Held(id string) Board {
	if b, err := Find(id); err == nil && b.ID == id {
		return b
	}
	return coded(id)
}

var (
	separators = strings.NewReplacer("_", "-", ".", "-", " ", "-")
	anyYear    = regexp.MustCompile(`(?:19|20)\d\d`)
)

// Suggest says what to do about a text that is no board. It names one, built in or among others, only if that is close.
func Suggest(text string, others []string) string {
	if id, isClose := Nearest(text, others); isClose {
		return "did you mean " + id + "?"
	}
	return "/v1/boards lists those that there are"
}

// Nearest returns the id that is most like a text, among the built-in boards and some others. It also reports whether
// the text is so near that it must be a typo: a letter or two are wrong, or it is some of the words, as "ppp" is.
func Nearest(text string, others []string) (id string, isClose bool) {
	plain := func(text string) string { return separators.Replace(strings.ToLower(text[:min(len(text), 128)])) }
	text = plain(text)
	base, err := gdp.ParseYear(anyYear.FindString(text))
	if err != nil {
		base = usualBase
	}
	var ids []string
	for _, b := range BuiltIn {
		ids = append(ids, b.ID)
	}
	least := -1
	for _, candidate := range slices.Concat(ids, []string{Constant(base).ID}, others) {
		distance := levenshtein.ComputeDistance(text, plain(candidate))
		if hasWords(plain(candidate), text) {
			distance = 0
		}
		if least < 0 || distance < least {
			id, least = candidate, distance
		}
	}
	const shortest = 7 // publishers have codes as near as NGDP to a shorter one
	return id, least == 0 || least <= 2 && (len(id) >= shortest || gdp.SameLetters(text, id))
}

// hasWords reports whether an id has all the words of a text, in any order. Of several that do, the first is the plainest.
func hasWords(id, text string) bool {
	words := strings.Split(id, "-")
	return !slices.ContainsFunc(strings.Split(text, "-"), func(word string) bool { return !slices.Contains(words, word) })
}
