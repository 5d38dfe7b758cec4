package main

import (
	"os"
	"strings"
	"testing"
)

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
