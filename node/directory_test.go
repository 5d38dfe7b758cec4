package node

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"gdprank/gossip"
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
	if _, err := first.Do(replica.Request{Commands: []replica.Command{&replica.Retract{ID: "late"}}}); !errors.Is(err, ErrStopping) {
		t.Errorf("a command after the stop gave %v", err)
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

// The text is frozen: every later release must read it.
func TestADirectoryKeepsWhatItKnowsOfItsCluster(t *testing.T) {
	dir := t.TempDir()
	must(0, os.WriteFile(filepath.Join(dir, identityFile), []byte(`{"format": 1, "id": "gx3kq7mzt2ha5bvd", "name": "n", "cluster": "c",
		"peers": [{"name": "a", "address": "127.0.0.1:1", "directory": "aaaa", "started": 5}],
		"left": [{"name": "b", "address": "127.0.0.1:2", "directory": "bbbb"}],
		"seeds_reached": ["127.0.0.1:3"], "joining": true}`), 0o600))
	want := gossip.Memory{
		Peers:        []gossip.Member{{Name: "a", Address: "127.0.0.1:1", Directory: "aaaa", Started: 5}},
		Left:         []gossip.Member{{Name: "b", Address: "127.0.0.1:2", Directory: "bbbb"}},
		SeedsReached: []string{"127.0.0.1:3"},
		Joining:      true,
	}
	must(0, store.Create(dir))
	must(0, must(openDirectory(Config{Dir: dir, Name: "renamed", Cluster: "c"})).close()) // which writes the file anew
	if got := must(readIdentity(dir)); got.Name != "renamed" || !reflect.DeepEqual(got.Memory, want) {
		t.Errorf("it now says %+v", got)
	}
}
