package main

import (
	"bytes"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"gdprank/store"
)

const oneFigure = `{"country": "USA", "gdp": 1, "source": "marker"}`

func TestKillUnderLoadLosesNoAcknowledgedWrite(t *testing.T) {
	t.Parallel()
	a := newProcess(t).start()
	b := newProcess(t, "--seed", a.Gossip).start()
	b.expect(201, "POST /v1/ingestions?replicas=2&wait=1m", oneFigure)
	var acknowledged sync.Map
	for round := range 4 { // each restart is on a new address, and the first node has no seed
		victim, count := []*process{a, b}[round%2], new(atomic.Int64)
		var writers sync.WaitGroup
		for writer := range 8 {
			writers.Go(func() {
				for i := 0; ; i++ {
					id := fmt.Sprint(round, "-", writer, "-", i)
					if status, _ := victim.request(victim.URL+"/v1/ingestions/"+id, "PUT", oneFigure); status != 201 {
						return
					}
					if acknowledged.Store(id, true); count.Add(1) == 100 {
						_ = victim.cmd.Process.Kill()
					}
				}
			})
		}
		if writers.Wait(); count.Load() < 100 {
			t.Fatalf("only %d writes were taken", count.Load())
		}
		_ = victim.cmd.Wait()
		victim.start().expect(201, "POST /v1/ingestions?replicas=2&wait=1m", oneFigure)
	}
	converged(a, b)
	for id := range acknowledged.Range {
		a.expect(200, fmt.Sprint("GET /v1/ingestions/", id), "")
	}
	if got, want := b.expect(200, "GET /v1/ranking", ""), a.expect(200, "GET /v1/ranking", ""); got != want {
		t.Errorf("the nodes rank\n%s%s", got, want)
	}
}

func TestASeedMayStartLastAndBeItsOwnSeed(t *testing.T) {
	t.Parallel()
	address := unusedAddress(t)
	early := newProcess(t, "--seed", address).start()
	early.expect(201, "PUT /v1/ingestions/early", oneFigure)
	if reply := early.expect(503, "GET /readyz", ""); !strings.Contains(reply, address) {
		t.Errorf("before its seed is up, it says %s", reply)
	}
	seed := newProcess(t, "--seed", address, "--gossip", address).start()
	seed.expect(200, "GET /v1/ranking?after=early&wait=1m", "")
	early.awaitReady()

	// It has been a member now, so it needs its seed no longer.
	seed.kill()
	early.kill()
	early.start().awaitReady()
}

func TestAScratchNodeOnAMembersPortStaysApart(t *testing.T) {
	t.Parallel()
	seed := newProcess(t, "--gossip", unusedAddress(t)).start()
	member := newProcess(t, "--seed", seed.Gossip).start()
	member.expect(201, "POST /v1/ingestions?replicas=2&wait=1m", oneFigure)
	member.awaitReady()
	seed.kill()
	member.kill() // so that what keeps the two apart is what its directory remembers
	scratch := newProcess(t, "--gossip", seed.Gossip).start()
	scratch.expect(201, "POST /v1/ingestions", oneFigure)
	member.start().logged("staying apart")
	scratch.logged("stay apart")
	if a, b := member.status(), scratch.status(); a.Ingestions != 1 || b.Ingestions != 1 || len(b.Members) != 1 {
		t.Errorf("the member has %+v, and the scratch node %+v", a, b)
	}
}

func TestADamagedStoreStopsTheNodeAndIsLeftAlone(t *testing.T) {
	t.Parallel()
	p := newProcess(t).start()
	p.expect(201, "POST /v1/ingestions", oneFigure)
	p.kill()
	path := filepath.Join(p.data, store.FileName)
	whole, err := os.ReadFile(path)
	p.check(err)
	for _, damaged := range [][]byte{{}, whole[:9000], bytes.ReplaceAll(whole, []byte("marker"), []byte("markeR"))} {
		p.check(os.WriteFile(path, damaged, 0o600))
		p.refuses(path + " is damaged")
		if after, _ := os.ReadFile(path); !bytes.Equal(after, damaged) {
			t.Error("the damaged file was changed")
		}
	}
}

func TestUnsafeOrImpossibleStartsGetOnePlainLine(t *testing.T) {
	t.Parallel()
	running, p := newProcess(t).start(), newProcess(t)
	short := filepath.Join(t.TempDir(), "short")
	p.check(os.WriteFile(short, []byte("hunter2\n"), 0o600))
	p.refuses("--token-file", "--http", ":0")
	p.refuses("--key-file", "--gossip", "0.0.0.0:0")
	p.refuses("--key-file", "--advertise", "192.0.2.1:7946")
	p.refuses("under 16 characters", "--key-file", short)
	p.refuses("another address with --http", "--http", strings.TrimPrefix(running.URL, "http://"))
	p.refuses("another address with --gossip", "--gossip", running.Gossip)
	p.refuses("in use", "--data", running.data)
	entries, _ := filepath.Glob(filepath.Join(running.data, "*"))
	for _, path := range append(entries, running.data) {
		if info, err := os.Stat(path); err != nil || info.Mode()&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s is not for its owner alone: %v", path, err)
		}
	}
}

func TestTheAPIIsServedOverTLS(t *testing.T) {
	t.Parallel()
	lender := httptest.NewTLSServer(nil) // for its certificate, and a client that trusts it
	lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	both := filepath.Join(t.TempDir(), "both.pem")
	p := newProcess(t, "--tls-cert", both, "--tls-key", both)
	p.check(err)
	p.check(os.WriteFile(both, append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...), 0o600))
	p.client = lender.Client()
	p.start().expect(201, "POST /v1/ingestions", oneFigure)
	if status, reply := p.request(strings.Replace(p.URL, "https", "http", 1)+"/v1/ranking", "GET", ""); status == 200 {
		t.Errorf("plain HTTP gave %s", reply)
	}
}

func TestTheHealthCheckNeedsNoTokenAndSaysWhyItFails(t *testing.T) {
	t.Parallel()
	seed := unusedAddress(t)
	p := newProcess(t, "--seed", seed, "--token-file", writeSecret(t, filepath.Join(t.TempDir(), "token"), tokenA)).start()
	everywhere := strings.Replace(p.URL, "http://127.0.0.1", "0.0.0.0", 1)
	p.refuses("cannot reach a seed", "--health-check", "--http", everywhere)
	newProcess(t, "--gossip", seed).start()
	p.awaitReady()
	if said, code := p.run("serve", "--health-check", "--http", everywhere); code != 0 || said != "ready\n" {
		t.Errorf("exit %d: %s", code, said)
	}
	p.refuses("no answer", "--health-check", "--http", unusedAddress(t))
}

func TestAMalformedOriginIsWrongUsage(t *testing.T) {
	_, err := newParser().Parse([]string{"serve", "--allow-origin", "*, https://desk.example/"})
	if err == nil || !strings.HasSuffix(err.Error(), "write https://desk.example") {
		t.Error(err)
	}
}

func TestStatusShowsEachMembersVersion(t *testing.T) {
	t.Parallel()
	a := newProcess(t).start()
	b := newProcess(t, "--seed", a.Gossip).start()
	b.awaitReady()
	if said, _ := b.run("status", "--node", b.URL); strings.Count(said, "  "+version()+"\n") != 2 || !strings.Contains(said, "VERSION") {
		t.Error(said)
	}
}
