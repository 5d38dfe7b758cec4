// Package render prints a node's answers and errors as text, JSON or CSV. Users' text stays text in a terminal and in
// a spreadsheet.
package render

import (
	"fmt"
	"io"
	"math"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// Colours, as parameters of the SGR escape.
const (
	Bold   = "1"
	Faint  = "2"
	Red    = "31"
	Green  = "32"
	Yellow = "33"
	Cyan   = "36"
)

const eraseLine = "\r\x1b[K"

// A Terminal is what an output can show. The zero value is a file or a pipe.
type Terminal struct {
	Attached      bool // it is a terminal, which a person reads
	Escapes       bool // the cursor can be moved
	Colour        bool // colours and progress bars may be used
	Width, Height int  // 0 if there is no limit
}

func terminalOf(file *os.File) (t Terminal) {
	if !term.IsTerminal(int(file.Fd())) {
		return t
	}
	t.Attached = true
	t.Width, t.Height, _ = term.GetSize(int(file.Fd()))
	// The old Windows console prints escapes as text.
	t.Escapes = os.Getenv("TERM") != "dumb" && (runtime.GOOS != "windows" || os.Getenv("WT_SESSION") != "")
	t.Colour = t.Escapes && os.Getenv("NO_COLOR") == ""
	return t
}

func (t Terminal) paint(colour, text string) string {
	if !t.Colour || colour == "" || text == "" {
		return text
	}
	return "\x1b[" + colour + "m" + text + "\x1b[0m"
}

// Escape writes as \uXXXX each character that could control a terminal, start a line or reorder one. JSON keeps its
// meaning when escaped.
func Escape(text string) string {
	var b strings.Builder
	for _, r := range text { // a stray byte arrives as U+FFFD
		printableASCII := ' ' <= r && r <= '~'
		if !printableASCII && unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// A Page gathers the lines of a result, so that one write reports any failure to print it.
type Page struct {
	Terminal
	Lines []string

	lastTitle string // of the last fact
}

// NewPage returns an empty page for standard output.
func NewPage() *Page { return &Page{Terminal: terminalOf(os.Stdout)} }

// Paint adds a line in a colour, with users' text escaped.
func (p *Page) Paint(colour, format string, args ...any) {
	p.Lines = append(p.Lines, p.paint(colour, Escape(fmt.Sprintf(format, args...))))
}

// Say adds a plain line.
func (p *Page) Say(format string, args ...any) { p.Paint("", format, args...) }

// Done adds a line that tells of a success.
func (p *Page) Done(format string, args ...any) { p.Paint(Green, format, args...) }

// Caution adds a line that tells of a doubt.
func (p *Page) Caution(format string, args ...any) { p.Paint(Yellow, format, args...) }

// Print writes the page to standard output, if it has any lines.
func (p *Page) Print() error {
	if len(p.Lines) == 0 {
		return nil
	}
	_, err := fmt.Println(strings.Join(p.Lines, "\n"))
	return err
}

// Overwrite replaces the screen line by line, which does not flicker. It leaves no mode set, so any exit is clean.
func (p *Page) Overwrite() error {
	const home, noWrap, wrap, eraseRest, eraseBelow = "\x1b[H", "\x1b[?7l", "\x1b[?7h", "\x1b[K", "\x1b[J"
	_, err := fmt.Print(home + noWrap + strings.Join(p.Lines, eraseRest+"\n") + eraseRest + "\n" + eraseBelow + wrap)
	return err
}

// PrintFile writes a file's bytes as they are, or escaped if the output is a terminal.
func PrintFile(content []byte) error {
	p := NewPage()
	if !p.Attached {
		_, err := os.Stdout.Write(content)
		return err
	}
	for line := range strings.Lines(string(content)) {
		p.Say("%s", strings.TrimRight(line, "\r\n"))
	}
	return p.Print()
}

// Notice tells the user something that is no part of the result.
func Notice(format string, args ...any) {
	if terminalOf(os.Stderr).Colour {
		fmt.Fprint(os.Stderr, eraseLine) // of a progress bar
	}
	fmt.Fprintln(os.Stderr, Escape(fmt.Sprintf(format, args...)))
}

// Remarks prints remarks on a result to standard error, where a program that reads the result does not meet them.
func Remarks(draw func(*Page)) {
	p := &Page{Terminal: terminalOf(os.Stderr)}
	draw(p)
	if len(p.Lines) > 0 {
		fmt.Fprintln(os.Stderr, "\n"+strings.Join(p.Lines, "\n"))
	}
}

// NewProgress returns a bar of bytes, or with a size of -1 a spinner, which shows only on a terminal.
func NewProgress(label string, size int64) *progressbar.ProgressBar {
	var to io.Writer = os.Stderr
	if !terminalOf(os.Stderr).Colour {
		to = io.Discard
	}
	if utf8.RuneCountInString(label) > 24 { // a bar that wraps cannot redraw itself
		label = fmt.Sprintf("%.23s…", label)
	}
	return progressbar.NewOptions64(size, progressbar.OptionSetWriter(to), progressbar.OptionSetDescription(Escape(label)),
		progressbar.OptionShowBytes(true), progressbar.OptionSetWidth(20), progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionSetSpinnerChangeInterval(0), progressbar.OptionSetPredictTime(false), progressbar.OptionClearOnFinish(),
		progressbar.OptionSetRenderBlankState(true))
}

const factFormat = "  %-10s  %s"

// titled adds a line under a title, which it does not repeat.
func (p *Page) titled(colour, title, text string) {
	p.Paint(colour, factFormat, textIf(title != p.lastTitle, title), text)
	p.lastTitle = title
}

// Fact adds a titled line of the parts that are not empty, if there are any.
func (p *Page) Fact(title string, parts ...string) {
	if text := joinNonEmpty(parts...); text != "" {
		p.titled("", title, text)
	}
}

// Warning adds a titled line that stands out.
func (p *Page) Warning(title, format string, args ...any) {
	p.titled(Yellow, title, fmt.Sprintf(format, args...))
}

// More adds a line to the last fact.
func (p *Page) More(text string) { p.Fact("", text) }

// Inset adds a table to the last fact.
func (p *Page) Inset(t *Table) {
	first := len(p.Lines)
	p.Table(t)
	for i := first; i < len(p.Lines); i++ {
		p.Lines[i] = fmt.Sprintf(factFormat, "", p.Lines[i])
	}
}

const (
	gap        = "  "
	longestBar = 30
	widestCell = 48
)

// A Table is aligned columns, with or without a bar after each row. A column of empty cells is left out.
type Table struct {
	header []string // a title that ends in a space is aligned to the right, with its column
	Rows   []tableRow
}

type tableRow struct {
	cells  []string
	colour string
	bar    float64 // drawn in proportion to the others, and to the left if it is negative; 0 for none
}

// NewTable returns a table with a header and no rows.
func NewTable(header ...string) *Table { return &Table{header: header} }

// Add adds a row, with a cell for each title.
func (t *Table) Add(colour string, bar float64, cells ...string) {
	for i, cell := range cells {
		cells[i] = Escape(cell)
	}
	t.Rows = append(t.Rows, tableRow{cells, colour, bar})
}

// Table adds a table.
func (p *Page) Table(t *Table) {
	titles := make([]string, len(t.header))
	widths := make([]int, len(t.header))
	used, least, greatest := 0, 0.0, 0.0
	for i, title := range t.header {
		titles[i] = Escape(strings.TrimSpace(title))
		for _, row := range t.Rows {
			widths[i] = max(widths[i], uniseg.StringWidth(row.cells[i]))
			least, greatest = min(least, row.bar), max(greatest, row.bar)
		}
		if widths[i] > 0 {
			widths[i] = max(widths[i], uniseg.StringWidth(titles[i]))
			used += widths[i] + len(gap)
		}
	}
	room := longestBar
	if p.Width > 0 {
		room = min(room, p.Width-used-1)
	}
	for _, row := range slices.Concat([]tableRow{{cells: titles, colour: Bold}}, t.Rows) {
		var line string
		for i, cell := range row.cells {
			if widths[i] == 0 {
				continue
			}
			if pad := strings.Repeat(" ", widths[i]-uniseg.StringWidth(cell)); strings.HasSuffix(t.header[i], " ") {
				line += pad + cell + gap
			} else {
				line += cell + pad + gap
			}
		}
		if row.bar != 0 && room > 1 {
			p.Lines = append(p.Lines, p.paint(row.colour, line)+p.signedBar(row.bar, least, greatest, room))
		} else {
			p.Lines = append(p.Lines, p.paint(row.colour, strings.TrimRight(line, " ")))
		}
	}
}

// signedBar draws a value from zero, on an axis of width cells that runs from least to greatest.
func (t Terminal) signedBar(value, least, greatest float64, width int) string {
	span := greatest - least
	zero := 0
	if least < 0 {
		width-- // which leaves room to round zero up to a whole cell
		zero = int(math.Ceil(-least / span * float64(width)))
	}
	if value > 0 {
		return strings.Repeat(" ", zero) + t.paint(Cyan, bar(value/span, width))
	}
	halves := max(1, int(math.Round(-value/span*float64(width)*2))) // Unicode has no eighths of a block that start at the right
	return strings.Repeat(" ", zero-(halves+1)/2) + t.paint(Red, strings.Repeat("▐", halves%2)+strings.Repeat("█", halves/2))
}

// bar draws a share of width cells to the nearest eighth of one, and never as nothing.
func bar(share float64, width int) string {
	eighths := max(1, int(math.Round(share*float64(width)*8)))
	return strings.Repeat("█", eighths/8) + []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}

// Shorten keeps free text, such as a source, from pushing a table's other columns apart.
func Shorten(text string) string {
	if letters := []rune(text); len(letters) > widestCell {
		return string(letters[:widestCell-1]) + "…"
	}
	return text
}
