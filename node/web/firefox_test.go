package web_test

import (
	"errors"
	"os"
	"os/exec"
	"testing"

	"gdprank/node/api"
)

func TestTheSliderBackAndDownloadsInFirefox(t *testing.T) {
	firefox, noFirefox := exec.LookPath("firefox-esr")
	_, noDriver := os.Stat("node_modules/puppeteer-core")
	if err := errors.Join(noFirefox, noDriver); err != nil && os.Getenv("GDPRANK_REQUIRE_BROWSER") == "1" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip("it needs firefox-esr and npm ci: ", err)
	}
	node := startCluster(t, 1, api.Config{})[0]
	node.post(asia)
	script := exec.CommandContext(t.Context(), "node", "firefox.test.mjs")
	script.Env = append(os.Environ(), "FIREFOX="+firefox, "NODE_URL="+node.URL, "DOWNLOADS="+t.TempDir())
	if output, err := script.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}
