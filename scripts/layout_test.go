package scripts

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers lists the packages from the top down. A package may import only those below it, and of those none that it
// must know nothing of. A subpackage that is not listed belongs to its parent's layer.
var layers = []struct {
	path    string
	ignores []string // direct imports
}{
	{"cmd", nil},
	{"scripts", nil},
	{"node/client", []string{"node/api", "node/intake", "node/replica", "node", "gossip", "store"}},
	{"node/api", []string{"gossip", "gossip/protocol", "store"}},
	{"node/submit", []string{"net/http", "node", "gossip", "store"}},
	{"node/report", []string{"net/http", "node", "node/replica", "gossip", "store"}},
	{"node/intake", []string{"net/http", "node", "node/replica", "node/ledger", "gossip", "store"}},
	{"node/reference", []string{"net", "os", "node", "node/ledger", "gossip", "store"}},
	{"node/board", []string{"net/http", "node", "node/replica", "node/ledger", "gossip", "store"}},
	{"node/intake/meaning", []string{"node", "node/replica", "node/check", "node/ledger", "node/ranking", "node/event", "gossip", "store"}},
	{"node/intake/refusal", []string{"node", "node/replica", "node/check", "node/ledger", "node/ranking", "node/event", "gossip", "store"}},
	{"node/web", []string{"node/wire", "node", "node/gdp"}},
	{"node/wire", []string{"node", "node/replica", "node/gdp"}},
	{"node", []string{"net/http", "node/intake"}},
	{"node/mirror", []string{"net", "net/http", "os", "node/intake", "gossip", "store"}},
	{"node/replica", []string{"net", "os", "node/intake", "gossip", "store"}},
	{"node/feed", []string{"net", "os", "node/intake", "gossip", "store"}},
	{"node/check", []string{"net", "os", "node/ledger", "node/intake", "gossip", "store"}},
	{"node/ledger", []string{"net", "os", "node/intake", "gossip", "store"}},
	{"node/ranking", []string{"net", "os", "time", "node/intake", "gossip", "store", "store/index"}},
	{"node/event", []string{"net", "os", "time", "node/intake", "gossip", "store", "store/index"}},
	{"node/gdp", []string{"net", "os", "gossip", "gossip/protocol", "store"}},
	{"gossip", []string{"store"}},
	{"gossip/protocol", []string{"net", "os", "store"}},
	{"store", []string{"net"}},
	{"store/index", []string{"net", "os", "crdt"}},
	{"store/durable", []string{"net", "crdt"}},
	{"crdt", nil},
}

func layerOf(path string) int {
	for ; path != ""; path = path[:max(strings.LastIndex(path, "/"), 0)] {
		for i, layer := range layers {
			if layer.path == path {
				return i
			}
		}
	}
	return -1
}

func TestImportsPointDownAndEachPackageSaysItsJob(t *testing.T) {
	listed, err := exec.Command("go", "list", "-f", `{{.ImportPath}}|{{join .Imports " "}}|{{join .Deps " "}}|{{.Doc}}`, "gdprank/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listed)) {
		fields := strings.SplitN(strings.ReplaceAll(line, "gdprank/", ""), "|", 4)
		path, at := fields[0], layerOf(fields[0])
		if at < 0 || strings.TrimSpace(fields[3]) == "" {
			t.Fatalf("%s is in no layer, or has no package comment", path)
		}
		for imported := range strings.FieldsSeq(fields[1]) {
			if to := layerOf(imported); to >= 0 && to < at || slices.Contains(layers[at].ignores, imported) {
				t.Errorf("%s must not import %s", path, imported)
			}
		}
		if path == "node/client" && (strings.Contains(fields[2], "bbolt") || strings.Contains(fields[2], "memberlist")) {
			t.Error("the client links bbolt or memberlist")
		}
	}
}
