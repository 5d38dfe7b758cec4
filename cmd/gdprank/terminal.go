package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// Colours, as parameters of the SGR escape.
const (
	bold   = "1"
	faint  = "2"
	red    = "31"
	green  = "32"
	yellow = "33"
	cyan   = "36"
)

const eraseLine = "\r\x1b[K"

// A terminal is what an output can show. The zero value is a file or a pipe.
type terminal struct {
	escapes       bool // the cursor can be moved
	colour        bool // and progress bars
	width, height int  // 0 if there is no limit
}

func terminalOf(file *os.File) (t terminal) {
	if !isTerminal(file) {
		return t
	}
	t.width, t.height, _ = term.GetSize(int(file.Fd()))
	// The old Windows console prints escapes as text.
	t.escapes = os.Getenv("TERM") != "dumb" && (runtime.GOOS != "windows" || os.Getenv("WT_SESSION") != "")
	t.colour = t.escapes && os.Getenv("NO_COLOR") == ""
	return t
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

func (t terminal) paint(colour, text string) string {
	if !t.colour || colour == "" || text == "" {
		return text
	}
	return "\x1b[" + colour + "m" + text + "\x1b[0m"
}

// plain spells out each character that could drive a terminal, start a line or reorder one. Inside JSON, the spelling
// means the same character.
func plain(text string) string {
	var b strings.Builder
	for _, r := range text { // a stray byte arrives as U+FFFD
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// A page gathers the lines of a result, so that one write reports any failure to print it.
type page struct {
	terminal
	lines []string
}

func newPage() *page { return &page{terminal: terminalOf(os.Stdout)} }

// say adds a line, in which users' text is made plain.
func (p *page) say(colour, format string, args ...any) {
	p.lines = append(p.lines, p.paint(colour, plain(fmt.Sprintf(format, args...))))
}

func (p *page) print() error {
	_, err := fmt.Println(strings.Join(p.lines, "\n"))
	return err
}

// jsonFlag is the flag of every command that prints a result.
type jsonFlag struct {
	JSON bool `help:"Print JSON."`
}

// show prints a result as one line of JSON, or as draw lays it out.
func (f jsonFlag) show(result any, draw func(*page)) error {
	p := newPage()
	if f.JSON {
		line, err := json.Marshal(result)
		if err != nil {
			return err
		}
		p.say("", "%s", line)
	} else {
		draw(p)
	}
	return p.print()
}

// printFile writes a file's bytes as they are, unless a terminal would obey them.
func printFile(content []byte) error {
	if !isTerminal(os.Stdout) {
		_, err := os.Stdout.Write(content)
		return err
	}
	p := newPage()
	for line := range strings.Lines(string(content)) {
		p.say("", "%s", strings.TrimRight(line, "\r\n"))
	}
	return p.print()
}

// notice tells the user something that is no part of the result.
func notice(format string, args ...any) {
	if terminalOf(os.Stderr).colour {
		fmt.Fprint(os.Stderr, eraseLine) // of a progress bar
	}
	fmt.Fprintln(os.Stderr, plain(fmt.Sprintf(format, args...)))
}

// newProgress returns a bar of bytes, or with a size of -1 a spinner, which shows only on a terminal.
func newProgress(label string, size int64) *progressbar.ProgressBar {
	var to io.Writer = os.Stderr
	if !terminalOf(os.Stderr).colour {
		to = io.Discard
	}
	if utf8.RuneCountInString(label) > 24 { // a bar that wraps cannot redraw itself
		label = fmt.Sprintf("%.23s…", label)
	}
	return progressbar.NewOptions64(size, progressbar.OptionSetWriter(to), progressbar.OptionSetDescription(plain(label)),
		progressbar.OptionShowBytes(true), progressbar.OptionSetWidth(20), progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionSetSpinnerChangeInterval(0), progressbar.OptionSetPredictTime(false), progressbar.OptionClearOnFinish(),
		progressbar.OptionSetRenderBlankState(true))
}
