package scripts

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestTheBinaryLinksTheModulesOfTheDesign(t *testing.T) {
	listed, err := exec.Command("go", "list", "-deps", "-f", "{{with .Module}}{{.Path}}{{end}}", "gdprank/cmd/gdprank").Output()
	if err != nil {
		t.Fatal(err)
	}
	linked := strings.Fields(string(listed))
	for _, module := range []string{
		"github.com/hashicorp/memberlist", "go.etcd.io/bbolt", "github.com/vmihailenco/msgpack/v5", "github.com/axiomhq/hyperloglog",
	} {
		if !slices.Contains(linked, module) {
			t.Errorf("the binary does not link %s", module)
		}
	}
}
