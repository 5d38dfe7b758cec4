package main

import (
	"bufio"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

// An operator types the sh blocks of a page into a shell, in a directory of its own. The one change to a line is that
// the page's addresses become those of the test's nodes. Variables give a node ports of the system's choosing.
type operator struct {
	*testing.T
	dir       string
	cluster   string
	addresses []string // pairs of the page's address and the real one
	node      string   // where a command goes that names none
	blocks    []string // those that are still to be run
}

// newOperator reads a page's blocks, and fails the test at its end unless each was taken.
func newOperator(t *testing.T, page string) *operator {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("sh is not on the PATH")
	}
	t.Parallel()
	o := &operator{T: t, dir: t.TempDir(), cluster: fmt.Sprintf("%d-%.40s", os.Getpid(), t.Name())}
	o.blocks = console{t: t}.page("docs/"+page, "(?s)```sh\n(.*?)```")
	t.Cleanup(func() {
		if len(o.blocks) > 0 && !t.Failed() {
			t.Errorf("no test runs these blocks of %s: %q", page, o.blocks)
		}
	})
	return o
}

// block takes the page's next block, which must have some text.
func (o *operator) block(text string) string {
	o.Helper()
	if len(o.blocks) == 0 || !strings.Contains(o.blocks[0], text) {
		o.Fatalf("the next block does not have %q: %q", text, o.blocks)
	}
	next := o.blocks[0]
	o.blocks = o.blocks[1:]
	return next
}

// around takes the next block, and returns the lines before and after the one of a program that tests cannot count on.
func (o *operator) around(program string) (before, after string) {
	o.Helper()
	before, rest, _ := strings.Cut(o.block(program), program)
	_, after, _ = strings.Cut(rest, "\n")
	return before, after
}

func (o *operator) command(script string) *exec.Cmd {
	command := exec.CommandContext(o.Context(), "sh", "-ec", strings.NewReplacer(o.addresses...).Replace(script))
	command.Dir = o.dir
	command.Env = []string{
		"PATH=" + os.Getenv("PATH"), "GORACE=atexit_sleep_ms=0", "GOCOVERDIR=" + os.Getenv("GOCOVERDIR"),
		"GDPRANK_HTTP=127.0.0.1:0", "GDPRANK_GOSSIP=127.0.0.1:0", "GDPRANK_CLUSTER=" + o.cluster,
		"GDPRANK_LOG_FORMAT=json", "GDPRANK_OUTBOX=outbox", "GDPRANK_NODE=" + o.node,
	}
	return command
}

// run checks that every line succeeds, and that they print some texts.
func (o *operator) run(script string, texts ...string) {
	o.Helper()
	printed, err := o.command(script).CombinedOutput()
	isMissing := func(text string) bool { return !strings.Contains(string(printed), text) }
	if err != nil || slices.ContainsFunc(texts, isMissing) {
		o.Fatalf("%s\nprints\n%s%v, want success and %q", script, printed, err, texts)
	}
}

// serve runs a line that starts a node, and waits until that is ready.
func (o *operator) serve(line string) *process {
	o.Helper()
	p := newProcess(o.T)
	p.launch(o.command("exec " + line))
	p.awaitReady()
	o.node = p.URL
	return p
}

// watch runs a line that does not end by itself, until it prints some text.
func (o *operator) watch(line, text string) {
	o.Helper()
	command := o.command("exec " + line)
	output, err := command.StdoutPipe()
	if err != nil || command.Start() != nil {
		o.Fatal(line, "does not start", err)
	}
	defer func() { _, _ = command.Process.Kill(), command.Wait() }()
	defer time.AfterFunc(time.Minute, func() { _ = command.Process.Kill() }).Stop()
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if strings.Contains(lines.Text(), text) {
			return
		}
	}
	o.Fatalf("%s never prints %q", line, text)
}

func TestTheGuideToPublishing(t *testing.T) {
	o := newOperator(t, "guide-publish.md")
	c := console{t: t}
	o.addresses = []string{"pull worldbank", "pull worldbank --from " + c.worldBank("2025-07-01", 330e9, 290e9)}
	o.run(o.block("keygen"))
	p := o.serve(o.block("--public-reads"))
	o.run(o.block("gdprank pull"), "gdp: new", "Chile")
	daily := o.block("--every")
	o.run(o.block("gdprank put"), "gdprank retract")
	o.watch(daily, "gdp: unchanged")
	o.run("gdprank country Peru", "$295.00 B")
	for _, path := range c.page("docs/guide-publish.md", `localhost:7480(/v1/[^"\s]+)`) {
		c.says(p.expect(http.StatusOK, "GET "+path, ""), "Peru")
	}
}

func TestTheGuideToACluster(t *testing.T) {
	o := newOperator(t, "guide-cluster.md")
	o.run(o.block("keygen"))
	ownPorts := regexp.MustCompile(` --(http|gossip) \S+`)
	var members []*process
	for line := range strings.Lines(o.block("--seed")) {
		p := o.serve(ownPorts.ReplaceAllString(line, ""))
		o.addresses = append(o.addresses, fmt.Sprint("127.0.0.1:", 7480+len(members)), p.URL, fmt.Sprint("127.0.0.1:", 7946+len(members)), p.Gossip)
		members = append(members, p)
	}
	put, status, _ := strings.Cut(o.block("gdprank status"), "\n")
	o.run(put, "stored 1 figure")
	members[0].until("the write has reached the third member too", func() bool {
		printed, _ := o.command(status).CombinedOutput()
		return strings.Contains(string(printed), "All 3 live members agree")
	})
	mirror := o.serve("env -u GDPRANK_GOSSIP " + ownPorts.ReplaceAllString(o.block("--mirror"), ""))
	o.addresses = append(o.addresses, "127.0.0.1:7483", mirror.URL)

	members[0].kill()
	put, top, _ := strings.Cut(o.block("--watch"), "\n")
	o.run(put, "stored 1 figure")
	o.watch(top, "Peru")
}

func TestTheDeployPagesBlocks(t *testing.T) {
	o := newOperator(t, "deploy.md")
	o.run(o.block("keygen"))

	_, status := o.around("systemctl")
	one := o.serve("gdprank serve --name under-systemd --key-file key --token-file token --read-token-file read-token")
	one.expect(http.StatusUnauthorized, "GET /v1/status", "")
	o.addresses = []string{"http://one:7480", one.URL}
	o.run(status, "under-systemd")

	o.block("docker build") // it has no line that runs without Docker

	secrets, status := o.around("docker compose")
	o.run("mkdir -p scripts/deploy")
	o.run(secrets)
	o.dir = filepath.Join(o.dir, "scripts", "deploy")
	o.serve("gdprank serve --name under-compose --key-file secrets/key --token-file secrets/token --read-token-file secrets/read-token")
	o.run(status, "under-compose")

	o.block("kubectl") // it has no line that runs without Kubernetes
}

func TestTheAccessPagesBlocks(t *testing.T) {
	o := newOperator(t, "access.md")
	o.run("gdprank keygen --out token")
	p := o.serve(o.block("--allow-origin"))
	token, err := os.ReadFile(filepath.Join(o.dir, "token"))
	p.check(err)
	bearer := "Bearer " + strings.TrimSpace(string(token))
	for _, c := range []struct {
		origin, line, authorization string
		want                        int
	}{
		{"https://other.example", "GET /v1/ranking", "", http.StatusOK},
		{"https://other.example", "POST /v1/ingestions", bearer, http.StatusForbidden},
		{"https://desk.example", "POST /v1/ingestions", "", http.StatusUnauthorized},
		{"https://desk.example", "POST /v1/ingestions", bearer, http.StatusCreated},
	} {
		method, path, _ := strings.Cut(c.line, " ")
		request, err := http.NewRequest(method, p.URL+path, strings.NewReader(`{"country": "Chile", "gdp": 335e9}`))
		p.check(err)
		request.Header.Set("Origin", c.origin)
		request.Header.Set("Authorization", c.authorization)
		reply, err := p.client.Do(request)
		p.check(err)
		p.check(reply.Body.Close())
		mayBeRead := reply.Header.Get("Access-Control-Allow-Origin") != ""
		if reply.StatusCode != c.want || !mayBeRead && c.want != http.StatusForbidden {
			t.Errorf("%s from %s gets %d with %v, want %d", c.line, c.origin, reply.StatusCode, reply.Header, c.want)
		}
	}
}

func TestTheOperationsPagesBlocks(t *testing.T) {
	o := newOperator(t, "operations.md")
	o.run("gdprank keygen --out token")
	one := o.serve("gdprank serve --token-file token")
	o.run("gdprank put Chile 335e9 --token-file token")
	o.addresses = []string{
		"http://one:7480", one.URL, "127.0.0.1:7946", one.Gossip, "127.0.0.1:7483", "127.0.0.1:0", "127.0.0.1:7949", "127.0.0.1:0",
	}

	o.serve(o.block("--data fresh"))
	o.run("gdprank top", "Chile")

	o.run(o.block("gdprank backup"))
	o.serve("gdprank serve --data restored")
	o.run("gdprank top", "Chile")
}

func TestTheMirrorsPagesBlocks(t *testing.T) {
	if _, err := exec.LookPath("curl"); err != nil {
		t.Skip("curl is not on the PATH")
	}
	o := newOperator(t, "mirrors.md")
	lines := strings.Split(o.block("--mirror"), "\n")
	for i, line := range lines[:3] {
		shard := o.serve(line + " --http 127.0.0.1:0 --gossip 127.0.0.1:0")
		o.addresses = append(o.addresses, fmt.Sprint("127.0.0.1:749", i), strings.TrimPrefix(shard.URL, "http://"))
	}
	o.serve("env -u GDPRANK_GOSSIP " + lines[3])
	o.run(o.block("curl"), "3 countries")
	o.run("gdprank status", "It is a mirror of http://")
	o.run("! gdprank serve --mirror "+o.node, "does not go with --seed, --gossip")
}
