package check

import (
	"fmt"
	"strings"
	"time"

	"gdprank/node/gdp"
	"gdprank/node/ranking"
)

// ScaleWords says how far off figures are that must be multiplied by a power of a thousand: "a million times too small".
func ScaleWords(power int) string {
	way := "small"
	if power < 0 {
		power, way = -power, "large"
	}
	if power > int(gdp.Trillions-gdp.Ones) {
		return fmt.Sprintf("1e%d times too %s", 3*power, way)
	}
	return fmt.Sprintf("a %s times too %s", gdp.Ones+gdp.Scale(power), way)
}

func inYear(m ranking.Figure) string {
	if m.Year == gdp.NoYear {
		return ""
	}
	return fmt.Sprint(" in ", m.Year)
}

// sideBySide gives "Tuvalu in 2023 is 62 trillion, against 62.28 million (ingestion x, published 2024-10-24)".
func sideBySide(c Comparison) string {
	text := fmt.Sprintf("%s%s is %s, against %s", c.Sent.Country.Name(), inYear(c.Sent), gdp.InWords(c.Sent.Value), gdp.InWords(c.Held.Value))
	if c.Held.Year != c.Sent.Year {
		text += inYear(c.Held)
	}
	text += " (ingestion " + c.Held.ID
	if c.Held.AsOf != gdp.Undated {
		text += ", published " + c.Held.AsOf.Time().Format(time.DateOnly)
	}
	return text + ")"
}

func worstFew(comparisons []Comparison) string {
	var texts []string
	for _, c := range comparisons[:min(len(comparisons), 3)] {
		texts = append(texts, sideBySide(c))
	}
	return strings.Join(texts, "; ")
}

func plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

// areOf gives "the figure is" or "3 figures are".
func areOf(count, of int) string {
	switch {
	case of == 1:
		return "the figure is"
	case count == 1:
		return "1 figure is"
	}
	return plural(count, "figure") + " are"
}
