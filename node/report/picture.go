package report

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"gdprank/node/board"
	"gdprank/node/gdp"
	"gdprank/node/ledger"
	"gdprank/node/wire"
)

// The measures of a picture, in pixels. It is always on white.
const (
	pictureWidth = 900
	margin       = 32
	rowHeight    = 38
)

// A font is a size, and the other attributes of a text.
type font struct {
	size       float64
	attributes string
}

var (
	titleFont    = font{26, `fill="#14294b" font-weight="700" font-family="Georgia, serif"`}
	subtitleFont = font{14, `fill="#636b76"`}
	nameFont     = font{14, `fill="#2b333e" font-weight="700" text-anchor="end"`}
	valueFont    = font{14, `fill="#2b333e"`}
	smallFont    = font{11.5, `fill="#636b76"`}
)

// width guesses, on the generous side, since the viewer's fonts are not known.
func (f font) width(text string) (width float64) {
	for _, r := range text {
		switch {
		case r > unicode.MaxLatin1 || strings.ContainsRune("MWmw", r):
			width += f.size
		case unicode.IsUpper(r):
			width += 0.75 * f.size
		default:
			width += 0.55 * f.size
		}
	}
	return width
}

// cut returns as much of a text as fits, up to a space if there is one, and the rest.
func (f font) cut(text string, room float64) (line, rest string) {
	for i, r := range text {
		if room -= f.width(string(r)); room < 0 && i > 0 {
			end := cmp.Or(strings.LastIndexByte(text[:i], ' ')+1, i)
			return text[:end], text[end:]
		}
	}
	return text, ""
}

// A picture is drawn from the top down.
type picture struct {
	wire.Ranking
	rows     []wire.Row
	question Question
	notation board.Notation
	year     int // that most rows are of, or 0

	body bytes.Buffer
	y    float64
}

// WritePicture draws a ranking as SVG, which has no script and refers to no other file.
func WritePicture(to io.Writer, b board.Board, q Question, f ledger.Filter, reply wire.Ranking, knownAt gdp.Date) {
	b.Title, b.Unit = reply.Title, reply.Unit
	p := picture{Ranking: reply, rows: reply.Ranking, question: q, notation: b.Notation(), year: int(q.Year), y: margin}
	if len(reply.Years) > 0 && reply.Years[0].Year != nil {
		p.year = *cmp.Or(reply.ReferenceYear, reply.Years[0].Year)
	}
	p.paragraph(titleFont, p.title())
	p.paragraph(subtitleFont, p.subtitle(f))
	p.y += 16
	p.bars()
	p.y += 16
	for _, note := range p.notes() {
		p.paragraph(smallFont, note)
	}
	if knownAt != 0 {
		p.paragraph(smallFont, "gdprank, as known on "+day(knownAt.Time()))
	}
	_, _ = fmt.Fprintf(to, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%.0f" viewBox="0 0 %[1]d %.0[2]f" font-family="Helvetica, Arial, sans-serif">
<title>%s</title>
<pattern id="hatching" width="6" height="6" patternUnits="userSpaceOnUse" patternTransform="rotate(45)"><rect width="2" height="6" fill="#4c6a9c"/></pattern>
<rect width="100%%" height="100%%" fill="#fff"/>
%s</svg>
`, pictureWidth, p.y+margin, escape(p.title()), &p.body)
}

// escape also replaces the characters that XML cannot hold.
func escape(text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text))
	return escaped.String()
}

func day(t time.Time) string { return t.UTC().Format("2 Jan 2006") }

func (p *picture) text(f font, x, y float64, text string) {
	if text != "" {
		fmt.Fprintf(&p.body, "<text x=\"%.1f\" y=\"%.1f\" font-size=\"%g\" %s>%s</text>\n", x, y, f.size, f.attributes, escape(text))
	}
}

func (p *picture) paragraph(f font, text string) {
	for text != "" {
		var line string
		line, text = f.cut(text, pictureWidth-2*margin)
		p.text(f, margin, p.y+f.size, line)
		p.y += 1.4 * f.size
	}
}

func (p *picture) title() string {
	title := p.Title
	if p.Group != "" {
		title += ", " + p.Group
	}
	oneYear := p.year != 0 && !slices.ContainsFunc(p.rows, func(r wire.Row) bool { return r.Year == nil || *r.Year != p.year })
	switch {
	case p.question.Order == ByChange && oneYear:
		title += fmt.Sprintf(": change from %d to %d", *p.Since, p.year)
	case p.question.Order == ByChange:
		title += fmt.Sprintf(": change since %d", *p.Since)
	case oneYear:
		title += fmt.Sprintf(": %d", p.year)
	}
	switch {
	case !slices.ContainsFunc(p.rows, isProjected):
		return title
	case slices.ContainsFunc(p.rows, func(r wire.Row) bool { return !r.Projected }):
		return title + ", partly projected"
	}
	return title + ", projected"
}

func isProjected(r wire.Row) bool { return r.Projected }

// firsts says which rows an order puts first, and which it does in reverse.
var firsts = map[Order][2]string{
	ByRank: {"highest", "lowest"}, ByRise: {"most places gained", "most places lost"},
	ByFall: {"most places lost", "most places gained"}, ByChange: {"greatest rise in value", "least rise or greatest fall in value"},
}

func (p *picture) subtitle(f ledger.Filter) string {
	var text, scope string
	if p.Unit != "" {
		text = "In " + p.Unit + ". "
	}
	if p.question.MinPopulation > 0 {
		scope = " of at least " + board.Grouped(strconv.Itoa(p.question.MinPopulation)) + " people"
	}
	if p.Source != "" {
		scope += " in the figures of " + p.Source
	}
	if f.AsOf != gdp.Undated {
		scope += " as published by " + day(f.AsOf.Time())
	}
	if p.Countries == 0 {
		return text + "No country" + scope + " has a figure to rank."
	}
	first := firsts[p.question.Order][0]
	if p.question.Reverse {
		first = firsts[p.question.Order][1]
	}
	return fmt.Sprintf("%s%d of %d ranked countries%s, the %s first.", text, len(p.rows), p.Countries, scope, first)
}

// measure returns what a row's bar shows, and its label: the change if the rows are sorted by that, or else the value.
func (p *picture) measure(r wire.Row) (float64, string) {
	value := fmt.Sprintf("%s (%v)", strings.TrimSpace(p.notation.Short(r.Value)+" "+r.Unit), orElse(r.Year, "no year"))
	switch {
	case p.question.Order != ByChange:
		return r.Value, value
	case r.Previous == nil || r.Previous.Change == nil:
		return 0, value + ", with no change to show"
	}
	return *r.Previous.Change, p.notation.Change(r.Previous.Value, r.Value) + " to " + value
}

// detail gives a row's publisher if the ranking has several, and its place in the earlier year.
func (p *picture) detail(r wire.Row) string {
	var parts []string
	if then := r.Previous; then != nil {
		text := strings.TrimSpace(fmt.Sprintf("No. %d in %d: %s %s", then.Rank, then.Year, p.notation.Short(then.Value), then.Unit))
		if then.Projected {
			text += ", projected"
		}
		if then.Spliced {
			text += " †"
		}
		parts = append(parts, text, fmt.Sprintf("move %+d", then.Move))
	}
	if p.Mixed {
		parts = append(parts, *cmp.Or(r.Publisher, r.Source, new("no stated source")))
	}
	return strings.Join(parts, " · ")
}

func (p *picture) isOlder(r wire.Row) bool { return !r.Projected && r.Year != nil && *r.Year < p.year }

func (p *picture) bars() {
	var names, labels, low, high float64
	for _, r := range p.rows {
		value, label := p.measure(r)
		names, labels = max(names, nameFont.width(r.Name)), max(labels, valueFont.width(label), smallFont.width(p.detail(r)))
		low, high = min(low, value), max(high, value)
	}
	left, top := margin+42+1.1*names, p.y
	room := pictureWidth - margin - min(labels, 320) - 8 - left
	x := func(value float64) float64 { return left + (value-low)/cmp.Or(high-low, 1)*room }
	for _, r := range p.rows {
		value, label := p.measure(r)
		paint := `fill="#4c6a9c"`
		switch {
		case r.Projected:
			paint = `fill="url(#hatching)" stroke="#4c6a9c"`
		case p.isOlder(r):
			paint = `fill="#b3c2db"`
		case value < 0:
			paint = `fill="#a8553a"`
		}
		start, end, line := x(min(value, 0)), x(max(value, 0)), p.y+rowHeight/2+5
		fmt.Fprintf(&p.body, "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"26\" %s/>\n", start, p.y+6, max(end-start, 1), paint)
		p.text(smallFont, margin, line, strconv.Itoa(r.Rank))
		p.text(nameFont, left-10, line, r.Name)
		if detail, rest := smallFont.cut(p.detail(r), pictureWidth-end-margin); detail != "" {
			if rest != "" {
				detail += "…"
			}
			p.text(smallFont, end+8, line+7, detail)
			line -= 7
		}
		p.text(valueFont, end+8, line, label)
		p.y += rowHeight
	}
	fmt.Fprintf(&p.body, "<path d=\"M%.1f %.1fV%.1f\" stroke=\"#b9bec6\"/>\n", x(0), top, p.y)
}

// notes gives the keys, the sources, and all that could mislead a reader.
func (p *picture) notes() (notes []string) {
	note := func(holds bool, format string, args ...any) {
		if holds {
			notes = append(notes, fmt.Sprintf(format, args...))
		}
	}
	var sources, spliced, parts, stale, publishers []string
	for _, r := range p.rows {
		source := *cmp.Or(r.Source, new("not stated"))
		if r.AsOf != nil {
			source += " (" + day(*r.AsOf) + ")"
		}
		sources = append(sources, source)
		if r.Previous != nil && r.Previous.Spliced {
			spliced = append(spliced, *cmp.Or(r.Previous.Source, new("not stated")))
		}
		if r.PartOf != "" {
			parts = append(parts, r.Name+" in "+r.PartOfName)
		}
	}
	for _, s := range p.Sources {
		publishers = append(publishers, *cmp.Or(s.Publisher, s.Source, new("no stated source")))
	}
	for _, old := range p.Stale {
		stale = append(stale, fmt.Sprintf("%s (%d)", old.Name, old.Year))
	}
	note(slices.ContainsFunc(p.rows, isProjected), "Hatched bars are projections.")
	note(slices.ContainsFunc(p.rows, p.isOlder), "Pale bars are from a year before %d.", p.year)
	note(sources != nil, "Data source: %s", listSome(sources))
	note(spliced != nil, "† The earlier figure is not known to be the same publisher's. Its source: %s", listSome(spliced))
	note(p.Since != nil, "A move is the places gained among the %v countries that have both figures.", orElse(p.Compared, ""))
	note(p.Mixed, "The ranking mixes publishers, whose methods differ: %s.", listSome(publishers))
	note(p.Units != nil, "The figures are in different units, and cannot be compared: %s.", listSome(p.Units))
	note(parts != nil, "Also counted in a larger state's figure: %s.", listSome(parts))
	note(stale != nil, "Left out for lack of a recent figure: %s.", listSome(stale))
	note(p.Unplaced != nil, "Left out for lack of a known population or income group: %s.", listSome(p.Unplaced))
	note(p.Sparse && p.Countries > 0, "Few countries have a figure for %d, so these ranks say little about the rest.", p.year)
	note(p.Absent != nil && p.Countries > 0, "In the latest top ten, but with no figure for %d: %s.", p.year, strings.Join(p.Absent, "; "))
	note(p.MembersAsOf != "", "%s has its members of %s, whatever the year.", p.Group, p.MembersAsOf)
	return notes
}

// listSome names the first few different items, and counts the rest.
func listSome(items []string) string {
	const most = 4
	var different []string
	for _, item := range items {
		if !slices.Contains(different, item) {
			different = append(different, item)
		}
	}
	if len(different) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(different[:most], "; "), len(different)-most)
	}
	return strings.Join(different, "; ")
}
