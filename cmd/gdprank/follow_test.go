package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"golang.org/x/text/encoding/unicode"

	"gdprank/node"
	"gdprank/node/api"
	"gdprank/node/api/access"
	"gdprank/node/wire"
)

// A pipedImport is gdprank import --follow -, with its input still open.
type pipedImport struct {
	node       *frontedNode
	command    *exec.Cmd
	input      io.Writer
	complaints strings.Builder
}

const firstToken, secondToken = "the-first-of-two-tokens", "the-second-of-two-tokens"

// startImport gives an import some text, and returns once it has stored the first line.
func startImport(t *testing.T, outbox, text string) *pipedImport {
	n, err := newFrontedNode(node.Config{Dir: t.TempDir(), Cluster: "piped"}, firstToken)
	if err != nil {
		t.Fatal(err)
	}
	n.Start()
	t.Cleanup(n.stop)
	p := &pipedImport{node: n, command: exec.CommandContext(t.Context(), "gdprank", "import", "--follow", "-", "--node", n.URL, "--outbox", outbox)}
	p.command.Env = append(os.Environ(), "GORACE=atexit_sleep_ms=0", "GDPRANK_TOKEN="+firstToken)
	p.command.Stderr = &p.complaints
	p.input, _ = p.command.StdinPipe()
	output, err := p.command.StdoutPipe()
	if err != nil || p.command.Start() != nil {
		t.Fatal("it cannot be started", err)
	}
	_, _ = io.WriteString(p.input, text)
	if receipt, _ := bufio.NewReader(output).ReadString('\n'); !strings.HasPrefix(receipt, "line 1: stored") {
		t.Fatalf("it printed %q", receipt)
	}
	return p
}

func (p *pipedImport) ends(t *testing.T, code int, complaint string) {
	t.Helper()
	_ = p.command.Wait()
	if got := p.command.ProcessState.ExitCode(); got != code || !strings.Contains(p.complaints.String(), complaint) {
		t.Fatalf("it exits %d, and says %q", got, p.complaints.String())
	}
}

const kenyaLine = `{"country": "KEN", "gdp": 107e9}` + "\n"

func TestAnInterruptedImportSaysIfALineWasLeftOut(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a process cannot be sent an interrupt")
	}
	whole := startImport(t, t.TempDir(), kenyaLine+"\n")
	_ = whole.command.Process.Signal(os.Interrupt)
	whole.ends(t, 0, "")

	half := startImport(t, t.TempDir(), kenyaLine+`{"country": "PER",`)
	_ = half.command.Process.Signal(os.Interrupt)
	half.ends(t, 1, "Nothing from line 2 on was sent")
}

func TestAnImportWhoseTokenIsRevokedStopsAndKeepsItsLines(t *testing.T) {
	outbox := t.TempDir()
	p := startImport(t, outbox, kenyaLine)
	server := p.node.api.(*api.Server)
	_ = server.SetTokens(access.Tokens{Write: []string{secondToken}})
	_, _ = io.WriteString(p.input, `{"country": "PER", "gdp": 267e9}`+"\n"+`{"country": "PER", "gdp": 268e9}`+"\n")
	p.ends(t, 1, "1 line stored, 0 refused, 2 left in the outbox")

	for _, step := range []struct{ command, want string }{{"outbox --flush", ""}, {"top", "268.00 B"}} {
		command := exec.CommandContext(t.Context(), "gdprank", append(strings.Fields(step.command), "--node", p.node.URL)...)
		command.Env = append(os.Environ(), "GORACE=atexit_sleep_ms=0", "GDPRANK_TOKEN="+secondToken, "GDPRANK_OUTBOX="+outbox)
		if output, err := command.CombinedOutput(); err != nil || !strings.Contains(string(output), step.want) {
			t.Fatalf("%s: %v: %s", step.command, err, output)
		}
	}
}

func allLines(input io.Reader) (lines []inputLine) {
	for r := newLineReader(input); ; {
		text, err := r.read()
		if lines = append(lines, r.split(text)...); err != nil {
			return lines
		}
	}
}

func TestLinesKeepTheirNumbersHoweverTheyArrive(t *testing.T) {
	const text = "a\r\n\r\nb\nlast"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for _, input := range []string{text, "\ufeff" + text, utf16} {
		var got string
		for _, l := range allLines(iotest.OneByteReader(strings.NewReader(input))) {
			got += fmt.Sprintf("%d:%s ", l.number, strings.TrimSpace(string(l.text)))
		}
		if got != "1:a 3:b 4:last " {
			t.Errorf("%q gives %q", input, got)
		}
	}
}

func TestAnEndlessLineIsCutShortAndSpoilsNoOther(t *testing.T) {
	lines := allLines(strings.NewReader(strings.Repeat(" ", wire.MaxBody+100_000) + "x\nnext\n"))
	if size := len(lines[0].text); len(lines) != 2 || size <= wire.MaxBody || size > wire.MaxBody+10_000 || string(lines[1].text) != "next\n" {
		t.Fatalf("%d lines, the first of %d bytes", len(lines), size)
	}
}

func TestALineCountsAsBegunBeforeItEnds(t *testing.T) {
	for text, want := range map[string]bool{"": false, "a\n": false, "a\n\r\n ": false, "a\n\nb": true} {
		var r lineReader
		if r.split([]byte(text)); r.hasBegunLine() != want {
			t.Errorf("after %q, a line has begun: %v", text, !want)
		}
	}
}

func TestCtrlCEndsARetractionThatWaitsForItsIds(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a process cannot be sent an interrupt")
	}
	c := newConsole(t, "one")
	command := c.command("retract", "-")
	var said strings.Builder
	command.Stderr = &said
	input, err := command.StdinPipe()
	if err != nil || command.Start() != nil {
		t.Fatal("it cannot be started", err)
	}
	defer time.AfterFunc(2*time.Minute, func() { _ = command.Process.Kill() }).Stop()
	_, _ = io.WriteString(input, "some-id"+strings.Repeat("\n", 2<<20)) // more than a pipe holds, so it is reading
	_ = command.Process.Signal(os.Interrupt)
	if c.ends(command, 1); !strings.Contains(said.String(), "nothing was retracted: interrupted") {
		t.Error(said.String())
	}
}

func TestAPipeThatCtrlCCutShortIsNotSent(t *testing.T) {
	cut, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	_, _ = writer.WriteString("country,gdp\nChile,3355")
	_ = writer.Close()
	defer func(usual *os.File) { os.Stdin = usual }(os.Stdin)
	os.Stdin = cut
	synctest.Test(t, func(t *testing.T) {
		ctx, interrupt := context.WithCancel(t.Context())
		time.AfterFunc(time.Millisecond, interrupt)
		if err := new(importCommand).importFile(ctx, nil, standardInput); !errors.Is(err, context.Canceled) {
			t.Error(err)
		}
		time.Sleep(signalDelay) // on the bubble's clock, until the abandoned read has ended
	})
}
