package gdp

import "strings"

// Defuse puts ' before text that a spreadsheet would run as a formula. Restore takes it off again.
// So that any text comes back exactly, it also marks text that begins with ' or has space at either end.
func Defuse(text string) string {
	if needsDefusing(text) {
		return "'" + text
	}
	return text
}

func needsDefusing(text string) bool {
	return text != "" && (strings.IndexByte("=+-@'", text[0]) >= 0 || text != strings.TrimSpace(text))
}

// Restore undoes Defuse. A cell that Defuse did not mark is only trimmed.
func Restore(cell string) string {
	if text, ok := strings.CutPrefix(cell, "'"); ok && needsDefusing(text) {
		return text
	}
	return strings.TrimSpace(cell)
}
