package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"gdprank/node/wire"
)

// A process is gdprank serve, run as users run it.
type process struct {
	*testing.T
	data   string
	flags  []string
	client *http.Client
	cmd    *exec.Cmd
	log    *bufio.Reader
	seen   []string // the lines of this run's log that have been read

	URL, Gossip string // as its first log line gives them
}

// newProcess prepares a node on ports of the system's choosing. Later flags replace earlier ones.
func newProcess(t *testing.T, flags ...string) *process {
	cluster := fmt.Sprintf("%d-%.40s", os.Getpid(), t.Name())
	return &process{T: t, data: filepath.Join(t.TempDir(), "data"), client: &http.Client{Timeout: time.Minute},
		flags: append([]string{"--http", "127.0.0.1:0", "--gossip", "127.0.0.1:0", "--cluster", cluster, "--log-format", "json"}, flags...)}
}

func (p *process) command(flags ...string) *exec.Cmd {
	return exec.CommandContext(p.Context(), "gdprank", append(append([]string{"serve", "--data", p.data}, p.flags...), flags...)...)
}

func (p *process) start(flags ...string) *process {
	p.Helper()
	p.launch(p.command(flags...))
	return p
}

// launch starts a node that logs in JSON, and waits until it serves.
func (p *process) launch(cmd *exec.Cmd) {
	p.Helper()
	stderr, err := cmd.StderrPipe()
	p.check(err)
	p.check(cmd.Start())
	p.Cleanup(func() { _ = cmd.Wait() })
	p.cmd, p.log, p.seen = cmd, bufio.NewReader(stderr), nil
	p.check(json.Unmarshal([]byte(p.logged(`"serving"`)), p))
}

// logged waits until the log has a line with the text, and returns it.
func (p *process) logged(text string) string {
	p.Helper()
	for i := 0; ; i++ {
		if i == len(p.seen) {
			line, err := p.log.ReadString('\n')
			if err != nil {
				p.Fatalf("the log ended without %s:\n%s%s", text, strings.Join(p.seen, ""), line)
			}
			p.seen = append(p.seen, line)
		}
		if strings.Contains(p.seen[i], text) {
			return p.seen[i]
		}
	}
}

// refuses checks that the node does not start, and says why in one line.
func (p *process) refuses(word string, flags ...string) {
	p.Helper()
	cmd := p.command(flags...)
	if said, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != 1 || !strings.Contains(string(said), word) || strings.Count(string(said), "\n") != 1 {
		p.Errorf("with %v, want exit 1 and one line with %q, got %d: %s", flags, word, cmd.ProcessState.ExitCode(), said)
	}
}

func (p *process) kill() {
	p.check(p.cmd.Process.Kill())
	_ = p.cmd.Wait()
}

func (p *process) check(err error) {
	if p.Helper(); err != nil {
		p.Fatal(err)
	}
}

// request returns 0 and the error if there was no reply.
func (p *process) request(url, method, body string) (status int, reply string) {
	request, _ := http.NewRequest(method, url, strings.NewReader(body))
	response, err := p.client.Do(request)
	if err != nil {
		return 0, err.Error()
	}
	defer func() { _ = response.Body.Close() }()
	text, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(text)
}

func (p *process) expect(want int, line, body string) string {
	p.Helper()
	method, path, _ := strings.Cut(line, " ")
	status, reply := p.request(p.URL+path, method, body)
	if status != want {
		p.Fatalf("%s gave %d, want %d: %.300s", line, status, want, reply)
	}
	return reply
}

func (p *process) status() (status wire.Status) {
	p.Helper()
	p.check(json.Unmarshal([]byte(p.expect(200, "GET /v1/status?ask=true", "")), &status))
	return status
}

// until asks again and again, for up to a minute. Each asking is a round trip.
func (p *process) until(what string, holds func() bool) {
	p.Helper()
	for start := time.Now(); !holds(); {
		if time.Since(start) > time.Minute {
			p.Fatal("it never came true that", what)
		}
	}
}

func (p *process) awaitReady() {
	p.Helper()
	p.until("the node is ready", func() bool {
		status, _ := p.request(p.URL+"/readyz", "GET", "")
		return status == 200
	})
}

func converged(nodes ...*process) {
	first := nodes[0]
	first.Helper()
	for _, p := range nodes[1:] {
		first.until("the digests are equal", func() bool { return p.status().Digest == first.status().Digest })
	}
}

// lastHost numbers the loopback hosts that unusedAddress has given out.
var lastHost atomic.Int32

// unusedAddress is for a node whose address must be known before it starts, or must stay free after it has gone. Where
// loopback has many addresses, as on Linux, each call has one to itself, so that no other socket can take the port.
func unusedAddress(t *testing.T) string {
	listener, err := net.Listen("tcp", fmt.Sprintf("127.77.%d.%d:0", os.Getpid()%256, 1+lastHost.Add(1)%250))
	if err != nil {
		listener, err = net.Listen("tcp", "127.0.0.1:0")
	}
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	return listener.Addr().String()
}
