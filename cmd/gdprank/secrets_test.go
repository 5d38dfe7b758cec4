package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gdprank/cmd/gdprank/internal/serve"
)

const tokenA, tokenB, tokenC = "aaaaaaaaaaaaaaaa", "bbbbbbbbbbbbbbbb", "cccccccccccccccc"

func writeSecret(t *testing.T, path, text string) string {
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// run runs any command to its end.
func (p *process) run(args ...string) (said string, code int) {
	cmd := exec.CommandContext(p.Context(), "gdprank", args...)
	output, _ := cmd.CombinedOutput()
	return string(output), cmd.ProcessState.ExitCode()
}

func TestATokenFileHasATokenToALine(t *testing.T) {
	path := filepath.Join(t.TempDir(), "tokens")
	for text, want := range map[string]string{
		"\ufeff" + tokenA + " \r\n\r\n" + tokenB:        "[" + tokenA + " " + tokenB + "]",
		"# the desk\n" + tokenA + "\n#" + tokenB + "\n": "[" + tokenA + "]",
		"#" + tokenA + "\n":                             "[#" + tokenA + "]",
		"#" + tokenA + "\n#" + tokenB:                   "only comments",
		tokenA + " " + tokenB:                           "one word",
		tokenA + "\nshort":                              "under 16",
		" \n":                                           "empty file",
	} {
		tokens, err := serve.Tokens("token", writeSecret(t, path, text))
		got := fmt.Sprint(tokens)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) || err != nil && strings.Contains(got, tokenA) {
			t.Errorf("%q: %s, want %s", text, got, want)
		}
	}
	if token, err := serve.FirstToken("token", writeSecret(t, path, tokenB+"\n"+tokenA)); token != tokenB {
		t.Errorf("a client sends %q, %v", token, err)
	}
}
