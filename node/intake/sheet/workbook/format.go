package workbook

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/xuri/nfp"
)

// A NumberFormat is what a workbook shows of a number, apart from its digits.
type NumberFormat struct {
	Words     string // the signs and words round the number, such as "¥" or "bn"
	Thousands int    // how many times the number is divided by 1000 before it is shown
	Percent   bool   // the number is multiplied by 100 before it is shown

	isDate bool
}

// builtInFormats are the codes that a workbook may use by number alone, where they matter here.
var builtInFormats = map[int]string{
	9: "0%", 10: "0.00%", 14: "mm-dd-yy", 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy", 22: "m/d/yy h:mm",
	27: "yyyy m", 30: "m-d-yy", 31: "yyyy m d", 55: "yyyy m", 57: "yyyy m", // as in China, Japan and Korea
}

// formatsOf returns the format of each style, given the number of each style's format and the workbook's own codes.
func formatsOf(styles []int, codes map[int]string) []*NumberFormat {
	parsed := map[int]*NumberFormat{}
	formats := make([]*NumberFormat, len(styles))
	for style, number := range styles {
		format, ok := parsed[number]
		if !ok {
			format = parseFormat(cmp.Or(codes[number], builtInFormats[number]))
			parsed[number] = format
		}
		formats[style] = format
	}
	return formats
}

// parseFormat reads the part of a code that is for positive numbers. It returns nil if that shows only the number.
func parseFormat(code string) *NumberFormat {
	const longest = 255 // Excel's own limit
	if code == "" || len(code) > 4*longest {
		return nil
	}
	parser := nfp.NumberFormatParser()
	sections := parser.Parse(code)
	if len(sections) == 0 {
		return nil
	}
	format := &NumberFormat{Thousands: dividingCommas(code)}
	var words []string
	for _, token := range sections[0].Items {
		switch token.TType {
		case nfp.TokenTypeDateTimes:
			format.isDate = format.isDate || strings.ContainsAny(token.TValue, "yYdD")
		case nfp.TokenTypeCurrencyLanguage:
			words = append(words, currencyOf(token))
		case nfp.TokenTypeLiteral, nfp.TokenTypePercent:
			format.Percent = format.Percent || token.TType == nfp.TokenTypePercent
			words = append(words, strings.TrimLeft(token.TValue, ","))
		}
	}
	if text := strings.Join(words, ""); strings.ContainsFunc(text, isMeaningful) {
		format.Words = strings.TrimSpace(text)
	}
	if *format == (NumberFormat{}) {
		return nil
	}
	return format
}

var (
	formatText = regexp.MustCompile(`"[^"]*"|\\.|\[[^\]]*\]`)
	// Commas after a digit's place divide the number, unless another place follows and they only group digits.
	dividingRun = regexp.MustCompile(`[0#?](,+)(?:[^0#?,]|$)`)
)

// dividingCommas counts the commas that divide a positive number by 1000. nfp drops some of them.
func dividingCommas(code string) (commas int) {
	positive, _, _ := strings.Cut(formatText.ReplaceAllString(code, " "), ";")
	for _, run := range dividingRun.FindAllStringSubmatch(positive, -1) {
		commas += len(run[1])
	}
	return commas
}

// currencyOf returns the sign in a code such as [$€-407]. Many countries write $, and the locale says whose it is.
func currencyOf(token nfp.Token) string {
	var sign, locale string
	for _, part := range token.Parts {
		switch part.Token.TType {
		case nfp.TokenSubTypeCurrencyString:
			sign = part.Token.TValue
		case nfp.TokenSubTypeLanguageInfo:
			locale = part.Token.TValue
		}
	}
	if sign == "$" && locale != "" && !usLocale.MatchString(locale) {
		return "$ as the local currency of the locale " + locale
	}
	return sign
}

// usLocale matches the locales whose $ is the US dollar: those of the United States, Ecuador, El Salvador and Puerto Rico.
var usLocale = regexp.MustCompile(`(?i)^(?:0*(?:409|540A|45C|475|300A|440A|500A)|.*\b(?:US|EC|SV|PR))$`)

func isMeaningful(r rune) bool { return unicode.IsLetter(r) || unicode.Is(unicode.Sc, r) || r == '%' }

// epochOf returns the day from which a workbook counts its dates.
func epochOf(from1904 bool) time.Time {
	if from1904 {
		return time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	return time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
}

// putNumber puts a workbook's number in a grid: as a day if its format shows one, and otherwise as the shortest
// digits that give it. So 20.292999999999999 is 20.293 again, and a scale applies to it exactly.
func (g *Grid) putNumber(at position, number float64, style int, epoch time.Time) {
	// A smaller count is a year in a cell that has a date's format by mistake. A larger one is past the year 9999.
	const firstDay, lastDay = 3000, 2_958_465
	if format := g.store.format(style); format != nil && format.isDate {
		if firstDay <= number && number <= lastDay {
			g.putText(at, epoch.AddDate(0, 0, int(number)).Format(time.DateOnly))
			return
		}
		style = noStyle
	}
	g.put(at, g.store.keep(formatNumber(number)), style)
}

func formatNumber(number float64) string { return strconv.FormatFloat(number, 'f', -1, 64) }
