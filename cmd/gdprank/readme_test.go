package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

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
