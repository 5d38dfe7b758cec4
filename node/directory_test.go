package node

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gdprank/node/replica"
	"gdprank/store"
)

func TestADirectoryKeepsItsClusterItsNameAndOneProcess(t *testing.T) {
	t.Parallel()
	config := configFor(filepath.Join(t.TempDir(), "data"))
	refuses := func(config Config, word string) {
		t.Helper()
		if _, err := Start(config); err == nil || !strings.Contains(err.Error(), word) {
			t.Fatalf("want a refusal that says %q, got %v", word, err)
		}
	}
	first := must(Start(config))
	refuses(config, "in use")
	must(0, first.Close())
	late := &replica.Command{ID: "late"}
	if first.Do(late); !errors.Is(late.Err, ErrStopping) {
		t.Errorf("a command after the stop gave %v", late.Err)
	}
	second := must(Start(config))
	if must(0, second.Close()); second.Name() != first.Name() {
		t.Errorf("%s came back as %s", first.Name(), second.Name())
	}
	other := config
	other.Cluster = "another"
	refuses(other, `--cluster "frozen"`)
	must(0, os.Remove(filepath.Join(config.Dir, store.FileName)))
	refuses(config, "missing")
}
