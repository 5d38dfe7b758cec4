package workbook

import (
	"regexp"
	"strings"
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

// parseFormat reads the part of a code that is for positive numbers. It returns nil if that shows only the number.
func parseFormat(code string) *NumberFormat {
	const longest = 255 // Excel's own limit
	if len(code) > 4*longest {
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
