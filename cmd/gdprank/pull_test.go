package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"gdprank/node"
)

func (c console) standIn(handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	c.t.Cleanup(server.Close)
	return server.URL
}

// worldBank publishes GDP alone, on two pages. Chile and Peru lead it.
func (c console) worldBank(date string, chile, peru float64) string {
	var rows []string
	for i, country := range strings.Fields("CHL PER COL ECU BOL URY PRY PAN CRI GTM") {
		value := []float64{chile, peru, chile / float64(i+1)}[min(i, 2)]
		rows = append(rows, fmt.Sprintf(`{"indicator":{"id":"NY.GDP.MKTP.CD","value":"GDP (current US$)"},"country":{"id":"","value":""},"countryiso3code":%q,"date":"2024","value":%f}`, country, value))
	}
	return c.standIn(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" || !strings.HasPrefix(r.UserAgent(), "gdprank/") {
			c.t.Errorf("the publisher was sent %v", r.Header)
		}
		if r.URL.Path != "/v2/country/all/indicator/NY.GDP.MKTP.CD" {
			_, _ = io.WriteString(w, `[{"message":[{"id":"120","key":"Invalid value","value":"No\u001b[2J such"}]}]`)
			return
		}
		page := r.FormValue("page")[0] - '1'
		_, _ = fmt.Fprintf(w, `[{"page":%d,"pages":2,"per_page":5,"total":10,"lastupdated":%q},[%s]]`, page+1, date, strings.Join(rows[5*page:][:5], ","))
	})
}

func (c console) says(output string, texts ...string) string {
	c.t.Helper()
	for _, text := range texts {
		if !strings.Contains(output, text) {
			c.t.Errorf("%q is not in:\n%s", text, output)
		}
	}
	return output
}

func (c console) hasAge(date string) {
	c.t.Helper()
	metrics := httptest.NewRecorder()
	c.api.ServeHTTP(metrics, httptest.NewRequest(http.MethodGet, c.URL+"/metrics", nil))
	_, rest, _ := strings.Cut(metrics.Body.String(), `gdprank_release_age_seconds{board="gdp"}`)
	var age float64
	_, _ = fmt.Sscan(rest, &age)
	if got := time.Now().UTC().Add(-time.Duration(age) * time.Second).Format(time.DateOnly); got != date {
		c.t.Errorf("the metric dates the newest release %s, want %s", got, date)
	}
}

func TestPullSaysWhatCameOfEachBoard(t *testing.T) {
	c := newConsole(t, "pull")
	if err := os.WriteFile(c.dir+"/token", []byte("a-token-for-the-node-only"), 0o600); err != nil {
		t.Fatal(err)
	}
	pull := func(code int, from string, flags ...string) string {
		return c.run(code, append([]string{"pull", "worldbank", "--from", from, "--token-file", "token"}, flags...)...)
	}
	c.says(pull(1, c.worldBank("2025-07-01", 330e9, 290e9), "--board", "population,gdp"), "1 of 2 series failed",
		`worldbank population: failed: the World Bank says: Invalid value: No\u001b[2J such`, "worldbank gdp: new; stored 10 figures as of 2025-07-01")
	c.says(pull(1, c.worldBank("2025-08-01", 330e9, 290e9)), "worldbank gdp: unchanged", "6 of 7 series failed")
	c.says(pull(1, c.worldBank("2025-08-01", 330e9, 290e9), "--board", "ALL"), "6 of 7 series failed")
	c.says(pull(1, c.worldBank("2025-09-01", 330e12, 290e12), "--board", "gdp"), "worldbank gdp: failed", "To pass a flag, use: gdprank import")
	revised := c.worldBank("2025-12-01", 300e9, 310e9)
	id := volatile.FindString(c.says(pull(0, revised, "--board", "gdp"), "Peru 2 → 1"))
	c.hasAge("2025-12-01")
	c.run(0, "retract", id)
	c.run(0, "put", "TUV", "62e6", "--year", "2023", "--source", "World Bank", "--as-of", "2025-11") // a correction is no release
	c.hasAge("2025-07-01")
	c.says(pull(0, revised, "--board", "gdp"), "skipped; this release was retracted earlier, as "+id)
	c.says(pull(0, revised, "--board", "gdp", "--json"), `"outcome":"retracted","retracted_as":"`+id)

	c.says(pull(2, ""), "--from: a URL must be")
	c.says(pull(2, revised, "--board", "gpd-growth"), "did you mean gdp-growth")
	c.says(c.run(2, "pull", "imf", "--from", revised, "--board", "gdp-constant-2015"), "imf does not publish")
	c.mode.Store("down")
	c.says(pull(1, revised, "--board", "gdp", "--retry-for", "0"), "no node confirmed it")
}

func TestPullKeepsRunningAfterAFailure(t *testing.T) {
	c := newConsole(t, "every")
	pull, expect := c.start("pull", "worldbank", "--from", c.worldBank("2025-07-01", 330e9, 290e9), "--board", "gdp,population", "--every", "10ms")
	expect("gdp: new")
	expect("1 of 2 series failed")
	expect("worldbank gdp:")
	_ = pull.Process.Signal(os.Interrupt)
	c.ends(pull, 0)
}

func TestTwoHostsThatPullAtOnceLeaveOneReleaseToUndo(t *testing.T) {
	c := newConsole(t, "hosts")
	start := func(name string, seeds ...string) *frontedNode {
		f, err := newFrontedNode(node.Config{Dir: t.TempDir(), Name: name, Cluster: "hosts", Seeds: seeds}, "")
		if err != nil {
			t.Fatal(err)
		}
		f.Start()
		t.Cleanup(f.stop)
		return f
	}
	other, from := start("other"), c.worldBank("2025-07-01", 330e9, 290e9)
	var ids []string
	for _, url := range []string{c.URL, other.URL} { // neither node has heard of the other
		ids = append(ids, volatile.FindString(c.says(c.run(0, "pull", "worldbank", "--board", "gdp", "--from", from, "--node", url), "new")))
	}
	c.frontedNode = start("both", c.node.Address(), other.node.Address())
	for _, id := range ids {
		response, err := http.Get(c.URL + "/v1/ranking?wait=30s&after=" + id)
		if err != nil || response.Body.Close() != nil || response.StatusCode != http.StatusOK {
			t.Fatal(response, err)
		}
	}
	c.says(c.run(0, "retract", ids[0]), "the same release under "+ids[1], "nothing for 10 figures")
}

func TestImportOfAURLKeepsItsCredentials(t *testing.T) {
	c := newConsole(t, "url")
	url := strings.Replace(c.standIn(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "secret" || r.URL.RequestURI() != "/secret/gdp.csv?key=secret" {
			http.Error(w, r.URL.String(), http.StatusNotFound)
		}
		_, _ = io.WriteString(w, "country,year,gdp\nChile,2024,330e9\n")
	}), "//", "//me:secret@", 1)
	good := url + "/secret/gdp.csv?key=secret"
	output := c.says(c.run(0, "import", good), "stored 1 figure") +
		c.says(c.run(0, "log"), "gdp.csv from 127.0.0.1") +
		c.says(c.run(1, "import", url+"/other?key=secret", good), "404 Not Found", "Not sent") +
		c.says(c.run(1, "import", strings.Replace(good, "http", "ftp", 1)), "a URL must be") +
		c.says(c.run(2, "import", "--follow", good), "not a URL")
	if strings.Contains(output, "secret") {
		t.Errorf("a credential shows:\n%s", output)
	}
}

func TestADownloadGoesThroughTheProxy(t *testing.T) {
	c := newConsole(t, "proxy")
	asked := make(chan string, 1)
	proxy := c.standIn(func(_ http.ResponseWriter, r *http.Request) { asked <- r.Method + " " + r.Host; <-r.Context().Done() })
	host := strings.Replace(proxy, "http://127.0.0.1", "LOCALHOST", 1) // Go uses no proxy for loopback, unless it is spelled so
	pull := c.command("pull", "imf", "--board", "gdp", "--from", "https://"+host)
	pull.Env = append(pull.Env, "HTTPS_PROXY="+proxy)
	if err := pull.Start(); err != nil {
		t.Fatal(err)
	}
	go func() { _ = pull.Wait(); close(asked) }()
	if request := <-asked; request != "CONNECT "+host {
		t.Errorf("the proxy was asked %q", request)
	}
}
