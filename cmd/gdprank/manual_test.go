package main

import (
	"bytes"
	"fmt"
	"log/slog"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"gdprank/node"
)

var (
	// consoleExample matches a command in a console block, and what it prints.
	consoleExample = regexp.MustCompile("(?m)^\\$ (.*)\n((?:(?:[^$`\n].*)?\n)*)")
	// volatile matches what differs from run to run: an id, a stamp, a local time, a record and a cursor.
	volatile = regexp.MustCompile(`\b[2-7][a-z2-7]{19}\b|\d{4}-\d\d-\d\d(T[\d:]{8}\.\d+Z| [\d:]{8})|\b[0-9a-f]{16}-\d+|\bA[Q-Za-f][\w-]{17,}`)
)

// TestTheManualsExamples runs the console blocks of a page against a new node, and compares what they print.
func TestTheManualsExamples(t *testing.T) {
	for _, program := range []string{"sh", "curl"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip(program, "is not on the PATH")
		}
	}
	for _, page := range []string{"questions.md", "feed.md", "command-line.md", "guide-program.md", "checks.md"} {
		t.Run(page, func(t *testing.T) {
			c := newConsole(t, "manual")
			text, err := os.ReadFile("../../docs/" + page)
			if err != nil || os.CopyFS(c.dir, os.DirFS("../../docs/examples")) != nil {
				t.Fatal("the page or its files cannot be read", err)
			}
			examples := consoleExample.FindAllStringSubmatch(string(text), -1)
			if len(examples) < 2 {
				t.Fatalf("found only %d examples", len(examples))
			}
			actual := map[string]string{} // by what the page shows in its place
			for _, example := range examples {
				line := volatile.ReplaceAllStringFunc(example[1], func(shown string) string { return actual[shown] })
				printed := c.shell(strings.ReplaceAll(line, "localhost:7480", c.URL))
				if volatile.ReplaceAllString(printed, "…") != volatile.ReplaceAllString(example[2], "…") {
					t.Fatalf("%s\nprints\n%sand the page shows\n%s", example[1], printed, example[2])
				}
				found := volatile.FindAllString(printed, -1)
				for i, shown := range volatile.FindAllString(example[2], -1) {
					actual[shown] = found[i]
				}
			}
		})
	}
}

// shell returns what a line prints, as if the node were the default one.
func (c console) shell(line string) string {
	command := exec.CommandContext(c.t.Context(), "sh", "-c", line)
	command.Dir, command.Env = c.dir, append(c.command().Env, "PATH="+os.Getenv("PATH"))
	printed, _ := command.CombinedOutput()
	return strings.ReplaceAll(string(printed), " --node "+c.URL, "")
}

// TestTheReadmesCurlExamples runs each console block, and compares what it prints with what the README shows.
func TestTheReadmesCurlExamples(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("curl"); err != nil {
		t.Skip("curl is not on the PATH")
	}
	first := newProcess(t).start()
	second, third := newProcess(t, "--seed", first.Gossip).start(), newProcess(t, "--seed", first.Gossip).start()
	ports := strings.NewReplacer("localhost:7480", first.URL, "localhost:7481", second.URL, "localhost:7482", third.URL)
	readme, err := os.ReadFile("../../README.md")
	first.check(err)
	examples := regexp.MustCompile("(?m)^\\$ (curl .*)\n((?:[^$`\n].*\n)*)").FindAllStringSubmatch(string(readme), -1)
	if len(examples) < 4 {
		t.Fatalf("found only %d examples", len(examples))
	}
	for _, example := range examples {
		cmd := exec.Command("sh", "-c", ports.Replace(example[1]))
		cmd.Dir = "../.."
		printed, err := cmd.Output()
		shown := regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(example[2]), "…", ".*") + "$")
		if err != nil || !shown.Match(printed) {
			t.Errorf("%s\nprints\n%sand the README shows\n%s%v", example[1], printed, example[2], err)
		}
		converged(first, second, third)
	}
}

// page returns the first group of each match in a page of the manual.
func (c console) page(name, pattern string) (found []string) {
	c.t.Helper()
	text, err := os.ReadFile("../../" + name)
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(string(text), -1) {
		found = append(found, match[1])
	}
	if found == nil {
		c.t.Fatalf("%s has no %s: %v", name, pattern, err)
	}
	return found
}

func TestTheReadmesQuestionsHaveAnswers(t *testing.T) {
	c := newConsole(t, "questions")
	if err := os.CopyFS(c.dir, os.DirFS("../../docs/examples")); err != nil {
		t.Fatal(err)
	}
	c.run(0, "import", "series.csv", "--board", "all", "--as-of", "2024-01")
	load := func(file, date string) (id string) {
		return volatile.FindString(c.run(0, "import", file, "--source", "World Bank", "--unit", "billion", "--as-of", date))
	}
	ids := strings.NewReplacer("OLD", load("bank-2023.csv", "2023-07"), "NEW", load("bank-2024.csv", "2024-07"))
	for _, line := range c.page("README.md", "\\| `(gdprank [^`]+)` \\|") {
		if printed := c.shell(ids.Replace(line) + " || echo FAILED"); strings.Contains(printed, "FAILED") || !strings.Contains(printed, "$") {
			t.Errorf("%s prints no figure:\n%s", line, printed)
		}
	}
}

func TestTheManualsBatchIsStored(t *testing.T) {
	if _, err := exec.LookPath("curl"); err != nil {
		t.Skip("curl is not on the PATH")
	}
	c := newConsole(t, "batch")
	batch := c.page("docs/api.md", "(?s)### Batches.*?```json\n(.*?)```")[0]
	printed := c.shell(fmt.Sprintf("curl -s %s/v1/batch --data-binary '%s'", c.URL, batch))
	if strings.Count(printed, `"status":201`) != strings.Count(batch, "\n") {
		t.Errorf("%sgets\n%s", batch, printed)
	}
}

func TestTheClientsPageShowsLinesOfItsExamples(t *testing.T) {
	c := console{t: t}
	rest := c.page("node/client/example_test.go", "(?s)(.+)")[0]
	for line := range strings.Lines(strings.Join(c.page("docs/go-client.md", "(?s)```go\n(.*?)```"), "")) {
		var found bool
		if _, rest, found = strings.Cut(rest, strings.TrimSpace(line)); !found {
			t.Fatalf("the examples do not go on with %s", line)
		}
	}
}

func TestTheManualsSalvage(t *testing.T) {
	c := newConsole(t, "one")
	for _, source := range []string{"first", "second-source", "third"} {
		c.run(0, "put", "Chile", "335e9", "--source", source)
	}
	c.run(0, "backup", "copy")
	c.run(0, "restore", "copy", "--data", "gdprank-data")
	used, err := node.Start(node.Config{
		Dir: filepath.Join(c.dir, "gdprank-data"), Name: "one", Cluster: "gdprank",
		Bind: netip.MustParseAddrPort("127.0.0.1:0"), Logger: slog.New(slog.DiscardHandler),
	})
	if err != nil || used.Close() != nil {
		t.Fatal("no node runs on the directory", err)
	}
	path := filepath.Join(c.dir, "gdprank-data", "records.db")
	sound, err := os.ReadFile(path)
	if err != nil || os.WriteFile(path, bytes.ReplaceAll(sound, []byte("second-source"), []byte("second-sauces")), 0o600) != nil {
		t.Fatal("the store cannot be damaged", err)
	}
	example := consoleExample.FindStringSubmatch(c.page("docs/recovery.md", "(?s)```console\n(.*?)```")[0])
	varies := regexp.MustCompile(`[0-9a-f]{16}|` + volatile.String())
	if printed := c.shell(example[1]); varies.ReplaceAllString(printed, "…") != varies.ReplaceAllString(example[2], "…") {
		t.Errorf("%s\nprints\n%sand the page shows\n%s", example[1], printed, example[2])
	}
}
