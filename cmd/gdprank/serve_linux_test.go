package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"gdprank/store"
)

// wideTable is 10,000 figures, about 120 kB as a record.
func wideTable() string {
	table := "country"
	for year := 1825; year < 2025; year++ {
		table += fmt.Sprint(",", year)
	}
	for _, code := range strings.Fields("AR AT AU BD BE BR CA CH CL CN CO CZ DE DK EG ES FI FR GB GR HU ID IE IL IN " +
		"IT JP KE KR MA MX MY NG NL NO NZ PE PH PK PL PT RO RU SA SE SG TH TR US ZA") {
		table += "\n" + code + strings.Repeat(",5000000000", 200)
	}
	return table
}

func TestAFrozenPeerDelaysNobodyAndALeavingOneHandsOver(t *testing.T) {
	t.Parallel()
	a := newProcess(t).start()
	b, frozen := newProcess(t, "--seed", a.Gossip).start(), newProcess(t, "--seed", a.Gossip).start()
	a.expect(201, "POST /v1/ingestions?replicas=3&wait=1m", oneFigure)
	a.check(frozen.cmd.Process.Signal(syscall.SIGSTOP))
	for range 20 {
		a.expect(201, "POST /v1/ingestions?replicas=2&wait=20s", wideTable()) // less than a stream to the frozen peer may take
	}
	a.check(frozen.cmd.Process.Signal(syscall.SIGCONT))
	converged(a, b, frozen)

	a.expect(201, "PUT /v1/ingestions/last", wideTable())
	a.check(a.cmd.Process.Signal(syscall.SIGTERM))
	a.check(a.cmd.Wait())
	b.expect(200, "GET /v1/ranking?after=last&wait=1m", "")
	b.logged("peer left")
}

// A limit on the size of files stands in for a full disk, which takes root to make: scripts/hosts.sh does that.
func TestAFullDiskRefusesWritesServesReadsAndRecovers(t *testing.T) {
	t.Parallel()
	p := newProcess(t).start()
	p.expect(201, "POST /v1/ingestions", oneFigure)
	before := p.expect(200, "GET /v1/ranking", "")
	var limit unix.Rlimit
	p.check(unix.Prlimit(p.cmd.Process.Pid, unix.RLIMIT_FSIZE, nil, &limit))
	p.check(unix.Prlimit(p.cmd.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: 64 << 10, Max: limit.Max}, nil))
	if refusal := p.expect(507, "PUT /v1/ingestions/table", wideTable()); !strings.Contains(refusal, "did not store this try") {
		t.Error("a node cannot know of a write's other tries, yet says", refusal)
	}
	if p.expect(503, "GET /readyz", ""); p.expect(200, "GET /v1/ranking", "") != before {
		t.Error("a refused write shows")
	}
	p.check(unix.Prlimit(p.cmd.Process.Pid, unix.RLIMIT_FSIZE, &limit, nil))
	p.logged("room again") // with no write to find out
	p.expect(200, "GET /readyz", "")
	p.expect(201, "PUT /v1/ingestions/table", wideTable())
	if p.kill(); p.start().status().Observations != 10_001 {
		t.Errorf("after a restart: %+v", p.status())
	}
}

func TestDamageUnderARunningNodeStopsItWithOneLine(t *testing.T) {
	t.Parallel()
	cut := func(path string) error { return os.Truncate(path, 2*int64(os.Getpagesize())) }
	for _, c := range []struct {
		damage       func(string) error
		method, path string
	}{{cut, "POST", "/v1/ingestions?force=true"}, {cut, "GET", "/v1/backup"}, {os.Remove, "POST", "/v1/ingestions?force=true"}} {
		p := newProcess(t).start()
		p.expect(201, "POST /v1/ingestions", wideTable())
		p.kill()
		p.start().check(c.damage(filepath.Join(p.data, store.FileName)))
		if status, reply := p.request(p.URL+c.path, c.method, oneFigure); status != 0 && status != 500 {
			t.Fatalf("%s gave %d: %s", c.path, status, reply)
		}
		said, _ := io.ReadAll(p.log)
		_ = p.cmd.Wait()
		lines := strings.Count(string(said), "\n") - strings.Count(string(said), "built the index") // as it may after a kill
		if p.cmd.ProcessState.ExitCode() != 1 || lines != 1 || !strings.Contains(string(said), "is damaged") {
			t.Errorf("after %s: exit %d, %.500s", c.path, p.cmd.ProcessState.ExitCode(), said)
		}
	}
}

func TestAMemberHealsFromDamageThatItMeetsWhileItRuns(t *testing.T) {
	t.Parallel()
	peer := newProcess(t).start()
	p := newProcess(t, "--seed", peer.Gossip, "--http", unusedAddress(t)).start() // it closes the port to heal, and opens it again
	p.awaitReady()
	p.expect(201, "POST /v1/ingestions?replicas=2&wait=1m", wideTable())
	p.check(os.Truncate(filepath.Join(p.data, store.FileName), 0))
	p.request(p.URL+"/v1/backup", "GET", "")
	p.logged("to end this warning")
	p.awaitReady()
	if converged(peer, p); !strings.Contains(p.expect(200, "GET /metrics", ""), "gdprank_damaged_files 1") {
		t.Error("no metric tells of the kept file")
	}
}

func TestAMemberWithNoRoomToHealStopsAndKeepsItsStore(t *testing.T) {
	t.Parallel()
	peer := newProcess(t).start()
	p := newProcess(t, "--seed", peer.Gossip).start()
	p.awaitReady()
	p.expect(201, "POST /v1/ingestions?replicas=2&wait=1m", wideTable())
	p.kill()
	path := filepath.Join(p.data, store.FileName)
	damaged, err := os.ReadFile(path)
	p.check(err)
	damaged[40]++ // in a meta page
	p.check(os.WriteFile(path, damaged, 0o600))
	said, _ := exec.Command("sh", append([]string{"-c", `ulimit -f 16; exec "$@"`, "sh"}, p.command().Args...)...).CombinedOutput()
	if left, _ := os.ReadFile(path); !strings.Contains(string(said), "cannot heal itself") || !bytes.Equal(left, damaged) {
		t.Errorf("it changed the file, or said %s", said)
	}
	converged(peer, p.start())
}
