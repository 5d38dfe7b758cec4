package gdp

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// nameKey reduces a name to what counts in it: no case, punctuation, accents or "the".
func nameKey(name string) string {
	plain := strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Mn, r):
			return -1
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			return unicode.ToLower(r)
		}
		return ' '
	}, norm.NFD.String(strings.ReplaceAll(name, "&", " and ")))
	var key strings.Builder
	for word := range strings.FieldsSeq(plain) {
		switch word {
		case "the":
		case "st":
			key.WriteString("saint")
		case "rep":
			key.WriteString("republic")
		case "dem":
			key.WriteString("democratic")
		default:
			key.WriteString(word)
		}
	}
	return key.String()
}

// damagedKey is the nameKey of what is left of a name when a save in the wrong encoding has replaced its accented
// letters: "Türkiye", "T¸rkiye", "TÃ¼rkiye" and "T?rkiye" have the same.
func damagedKey(name string) string {
	return nameKey(strings.Map(func(r rune) rune {
		if isDamageable(r) {
			return -1
		}
		return r
	}, name))
}

// mayBeDamaged keeps plain text away from damaged keys, by which "Mal" would be "Malí".
func mayBeDamaged(name string) bool { return strings.ContainsFunc(name, isDamageable) }

func isDamageable(r rune) bool { return r > unicode.MaxASCII || r == '?' }

// inverted turns "Republic of Korea" into "Korea, Republic of". Other names come back as they are.
func inverted(name string) string {
	if i := strings.LastIndex(name, " of "); i >= 0 {
		return name[i+len(" of "):] + ", " + name[:i+len(" of")]
	}
	return name
}

// withoutQualifier turns "Euro area (19 countries)" into "Euro area".
func withoutQualifier(name string) (string, bool) {
	for _, mark := range []string{" (", " - ", " – ", ": "} {
		if before, _, ok := strings.Cut(name, mark); ok {
			return before, true
		}
	}
	return name, false
}
