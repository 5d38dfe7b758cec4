package main

import (
	"bufio"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/rogpeppe/go-internal/testscript"

	"gdprank/node"
	"gdprank/node/wire"
)

// TestMain puts the test binary on the PATH as gdprank.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"gdprank": main}) }

// A console runs commands against one node, where a script cannot: with signals, exit codes and unprintable arguments.
type console struct {
	t *testing.T
	*frontedNode
	dir string
}

func newConsole(t *testing.T, name string) console {
	t.Parallel()
	f, err := newFrontedNode(node.Config{Dir: t.TempDir(), Name: name, Cluster: name}, "")
	if err != nil {
		t.Fatal(err)
	}
	f.Start()
	t.Cleanup(f.stop)
	return console{t, f, t.TempDir()}
}

func (c console) command(args ...string) *exec.Cmd {
	command := exec.CommandContext(c.t.Context(), "gdprank", args...)
	command.Dir = c.dir
	command.Env = []string{"GDPRANK_NODE=" + c.URL, "GDPRANK_OUTBOX=outbox", "GORACE=atexit_sleep_ms=0", "GOCOVERDIR=" + os.Getenv("GOCOVERDIR")}
	return command
}

func (c console) run(code int, args ...string) string {
	c.t.Helper()
	command := c.command(args...)
	output, err := command.CombinedOutput()
	if command.ProcessState.ExitCode() != code {
		c.t.Fatalf("%q: %v, want the exit code %d:\n%s", args, err, code, output)
	}
	return string(output)
}

// start returns a function that reads the command's output up to a line with some text.
func (c console) start(args ...string) (command *exec.Cmd, expect func(string)) {
	if runtime.GOOS == "windows" {
		c.t.Skip("a process cannot be sent an interrupt")
	}
	command = c.command(args...)
	_, noInput := command.StdinPipe()
	output, err := command.StdoutPipe()
	command.Stderr = command.Stdout
	if err := errors.Join(noInput, err, command.Start()); err != nil {
		c.t.Fatal(err)
	}
	lines := bufio.NewScanner(output)
	return command, func(text string) {
		c.t.Helper()
		defer time.AfterFunc(2*time.Minute, func() { _ = command.Process.Kill() }).Stop() // so that a fault fails this test alone
		for lines.Scan() {
			if c.t.Log(lines.Text()); strings.Contains(lines.Text(), text) {
				return
			}
		}
		c.t.Fatalf("%q ended without saying %q", args, text)
	}
}

func (c console) ends(command *exec.Cmd, code int) {
	c.t.Helper()
	if err := command.Wait(); command.ProcessState.ExitCode() != code {
		c.t.Fatalf("%v, want the exit code %d", err, code)
	}
}

func TestWatchOutlivesItsConnection(t *testing.T) {
	c := newConsole(t, "one")
	watch, expect := c.start("top", "--watch")
	expect("No figures yet")
	c.run(0, "put", "Chile", "335e9")
	expect("Chile")
	c.mode.Store("down")
	c.CloseClientConnections()
	expect("Retrying")
	c.mode.Store("up")
	c.run(0, "put", "Peru", "268e9")
	expect("Peru")
	_ = watch.Process.Signal(os.Interrupt)
	c.ends(watch, 0)
}

func TestWatchPrintsOnlyWhenItsRowsChange(t *testing.T) {
	c, before := topCommand{}, wire.Ranking{Board: "gdp", Total: new(5.0), Ranking: []wire.Row{{Rank: 1, Figure: wire.Figure{Value: 4}, Share: 0.8}}}
	after := before
	after.Total, after.Ranking = new(8.0), []wire.Row{{Rank: 1, Figure: wire.Figure{Value: 4}, Share: 0.5}}
	if c.rowsShown(before) != c.rowsShown(after) {
		t.Error("a change to another country counts")
	}
	if after.Ranking[0].Value = 5; c.rowsShown(before) == c.rowsShown(after) {
		t.Error("a change to a row does not count")
	}
}

func TestStoppedSendersAreFinishedByAFlush(t *testing.T) {
	c := newConsole(t, "one")
	c.mode.Store("deaf")
	interrupted, expect := c.start("put", "Chile", "335e9")
	expect("Retrying")
	killed, expectKilled := c.start("put", "Peru", "268e9")
	expectKilled("Retrying")
	if output := c.run(0, "outbox", "--flush"); strings.Count(output, "a running process is sending it") != 2 {
		t.Fatal(output)
	}
	_ = interrupted.Process.Signal(os.Interrupt)
	expect("gdprank: interrupted")
	expect("outbox --flush")
	c.ends(interrupted, 1)
	_ = killed.Process.Kill()
	c.ends(killed, -1)

	c.mode.Store("up")
	if output := c.run(0, "outbox", "--flush"); strings.Count(output, "stored 1 figure") != 2 || c.node.Status().Ingestions != 2 {
		t.Fatalf("%d ingestions after:\n%s", c.node.Status().Ingestions, output)
	}
}

func TestUsersTextNeverReachesTheTerminalRaw(t *testing.T) {
	const hostile = "x\x1b]0;y\a\u009b\u202e\x7f\r\nforged"
	c := newConsole(t, "node\u202e")
	file := "file\u202e.json"
	if err := os.WriteFile(filepath.Join(c.dir, file), []byte(`{"country": "Chile", "gdp": 1, "source": "a\u202e\u2066b"}`), 0o600); err != nil {
		t.Fatal(err)
	}
	outputs := []string{
		c.run(0, "import", file), c.run(0, "log"), c.run(0, "log", "--json"), c.run(0, "country", "Chile", "--year", "none"),
		c.run(0, "sources"), c.run(0, "top", "--source", hostile), c.run(0, "changes"),
		c.run(0, "status"), c.run(1, "put", hostile, "1"), c.run(1, "import", hostile), c.run(1, "verify", "--data", hostile), c.run(2, hostile),
	}
	c.mode.Store("down")
	c.run(1, "put", "Chile", hostile, "--source", hostile, "--retry-for", "0")
	outputs = append(outputs, c.run(0, "outbox"), c.run(1, "outbox", "--flush", "--retry-for", "0"))
	for _, output := range outputs {
		raw := strings.ContainsFunc(output, func(r rune) bool { return r != '\n' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) })
		if raw || strings.Contains(output, "\nforged") || !strings.Contains(output, `\u202e`) {
			t.Errorf("%q", output)
		}
	}
}

func TestWrongUsageExitsWith2(t *testing.T) {
	c := newConsole(t, "one")
	for line, want := range map[string]string{
		"top --no-such-flag": "gdprank top --help", "top --top 0": "--top", "top --node=": "--node", "top --node ftp://x": "not a node's URL",
		"put Chile": "<gdp>", "put Chile 1 --replicas 0": "--replicas", "import - --deadline=-1s": "--deadline", "retract a/b": "not an id",
		"log --limit some": "--limit", "outbox --flush --drop x": "together", "backup -": "name a file",
		"outbox --force": "with --flush", "retract x --country Chile": "both", "retract x --year 2020": "both",
		"retract x --country= --year=": "empty", "retract x --dropped-by=": "empty", "top --sort rise": "--since",
		"top --json --format csv": "together", "top --watch --format csv": "CSV", "country Chile Peru --year 2020": "one country",
		"log --source=": "empty", "retract - --dropped-by x": "whole", "log --format svg": "--format", "diff a b c": "two", "import --follow a b": "one input", "import a --board all --unit million": "one series",
	} {
		if output := c.run(2, strings.Fields(line)...); !strings.Contains(output, want) {
			t.Errorf("%s: %q lacks %q", line, output, want)
		}
	}
}

func TestEveryCommandHasExamplesThatParseAndIsInTheManual(t *testing.T) {
	manual, err := os.ReadFile("../../docs/command-line.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, command := range newParser().Model.Children {
		_, examples, found := strings.Cut(command.Detail, "Examples:")
		if !found && command.Name != "version" || !strings.Contains(string(manual), "gdprank "+command.Name) {
			t.Errorf("%s lacks examples, or a place in the manual", command.Name)
		}
		for _, flag := range command.Flags {
			if flag.Help == "" && !flag.Hidden { // the manual leaves flags to the help
				t.Errorf("the help does not explain %s --%s", command.Name, flag.Name)
			}
		}
		for _, example := range exampleLine.FindAllStringSubmatch(examples, -1) {
			if _, err := newParser().Parse(keepNegatives(exampleWord.FindAllString(example[1], -1))); err != nil {
				t.Errorf("%s: %v", example[0], err)
			}
		}
	}
}

var exampleLine, exampleWord = regexp.MustCompile(`gdprank ([^|>)\n]+)`), regexp.MustCompile(`"[^"]*"|\S+`)

// The switch of the dashboard's tests would draw a warning from every command that these tests run.
func init() { _ = os.Unsetenv("GDPRANK_REQUIRE_BROWSER") }

func TestAnUnknownVariableDrawsASuggestion(t *testing.T) {
	model := newParser().Model
	for name, want := range map[string]string{
		"SEEDS": "GDPRANK_SEED?", "TOKENFILE": "GDPRANK_TOKEN_FILE?", "TOEKN": "GDPRANK_TOKEN?", "HTTP_ADDRESS": "GDPRANK_HTTP?",
		"node": "GDPRANK_NODE?", "ORIGIN": "GDPRANK_ALLOW_ORIGIN?", "PORT": "--help", "ZZZZZZ": "--help",
	} {
		got := unknownVariables(model, []string{"GDPRANK_" + name + "=secret"})
		if len(got) != 1 || !strings.Contains(got[0], want) || strings.Contains(got[0], "secret") {
			t.Errorf("%s: %q, want %s", name, got, want)
		}
	}
	quiet := strings.Fields("HOME=x GDPRANK_KEY=x GDPRANK_READ_TOKEN=x GDPRANK_SEED=x GDPRANK_OUTBOX=x " +
		"GDPRANK_SERVICE_HOST=x GDPRANK_PORT=tcp://x GDPRANK_PORT_7480_TCP_ADDR=x GDPRANK_SERVICE_PORT_HTTP=x")
	if got := unknownVariables(model, quiet); got != nil {
		t.Error(got)
	}
}

func TestEveryCommandWarnsOfAnUnknownVariableAndANodeInItsLog(t *testing.T) {
	t.Setenv("GDPRANK_SEEDS", "x")
	p := newProcess(t).start()
	if line := p.logged("did you mean GDPRANK_SEED?"); !strings.Contains(line, `"level":"WARN"`) {
		t.Error(line)
	}
	for _, args := range [][]string{{"version"}, {"keygen"}, {"top", "--node", p.URL}, {"put"}} {
		if said, _ := p.run(args...); strings.Count(said, "did you mean GDPRANK_SEED?") != 1 {
			t.Errorf("%v: %s", args, said)
		}
	}
}

func TestTopSaysThatItsNodeIsOutOfTouch(t *testing.T) {
	c := newConsole(t, "one")
	cutOff := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set(wire.OutOfTouchHeader, "2024-03-01T12:00:00Z")
		c.api.ServeHTTP(w, r)
	}))
	defer cutOff.Close()
	if said := c.run(0, "top", "--node", cutOff.URL) + c.run(0, "top"); strings.Count(said, "out of touch since 2024-03-0") != 1 {
		t.Errorf("cut off and then in touch, it says:\n%s", said)
	}
}
