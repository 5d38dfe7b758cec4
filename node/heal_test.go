package node

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"gdprank/store"
)

func until(holds func() bool) {
	for !holds() {
		runtime.Gosched()
	}
}

var clusters atomic.Int64

// damagedMember returns two stopped members. The first has three writes, of which the middle one is damaged, and
// the last is nowhere else.
func damagedMember(t *testing.T) (config, peerConfig Config, damaged []byte) {
	config, peerConfig = configFor(t.TempDir()), configFor(t.TempDir())
	// The two go on dialling each other's old ports, which another test's node may be given.
	config.Cluster = fmt.Sprint("healing-", clusters.Add(1))
	peerConfig.Cluster = config.Cluster
	n := must(Start(config))
	peerConfig.Seeds = []string{n.Address()}
	peer := must(Start(peerConfig))
	write(n, "first", "", 1)
	write(n, "second", "marker", 2)
	until(func() bool {
		return peer.Ready() == nil && peer.Vector().Beyond(nil) == 2 && len(n.directory.saved().Peers) == 1
	})
	must(0, peer.Close())
	write(n, "own", "", 3)
	must(0, n.Close())
	path := filepath.Join(config.Dir, store.FileName)
	damaged = bytes.ReplaceAll(must(os.ReadFile(path)), []byte("marker"), []byte("market"))
	must(0, os.WriteFile(path, damaged, 0o600))
	return config, peerConfig, damaged
}

func TestAMemberHealsWhereverACrashCutsItShort(t *testing.T) {
	t.Parallel()
	noted := func(d *directory) damage {
		found := damage{At: time.Now(), Cause: "a test"}
		must(0, d.update(func(id *identity) { id.Damages, id.Healing = []damage{found}, 1 }))
		return found
	}
	for name, beforeCrash := range map[string]func(*directory){
		"no crash":          func(*directory) {},
		"after the note":    func(d *directory) { noted(d) },
		"after the move":    func(d *directory) { must(0, os.Rename(d.storePath(), d.keptPath(noted(d)))) },
		"after the salvage": func(d *directory) { must(d.salvageBeside(d.keptPath(noted(d)))) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			config, peerConfig, damaged := damagedMember(t)
			d := must(openDirectory(config))
			beforeCrash(d)
			must(0, d.close())
			must(0, must(Start(config)).Close()) // a restart must not end the wait for a peer
			n := must(Start(config))
			defer func() { must(0, n.Close()) }()
			if n.Ready() == nil || n.Unreadable() == nil {
				t.Error("it serves before it has caught up")
			}
			peerConfig.Seeds = []string{n.Address()}
			peer := must(Start(peerConfig))
			defer func() { must(0, peer.Close()) }()
			until(func() bool { return n.Ready() == nil && n.directory.saved().Healing == 0 })
			kept := n.directory.keptPath(n.directory.saved().Damages[0])
			if n.Unreadable() != nil || revisionsOf(n) != 3 || !bytes.Equal(must(os.ReadFile(kept)), damaged) {
				t.Errorf("it has %d of 3 writes, or the kept file has changed", revisionsOf(n))
			}
			warns := func() bool { return strings.Contains(strings.Join(n.Status().Warnings, ""), filepath.Base(kept)) }
			if before := warns(); !before || os.Remove(kept) != nil || warns() {
				t.Error("the warning does not last just as long as the kept file")
			}
		})
	}
}

func TestASecondDamageWithinADayStopsTheNode(t *testing.T) {
	t.Parallel()
	config, _, damaged := damagedMember(t)
	must(0, must(Start(config)).Close())
	path := filepath.Join(config.Dir, store.FileName)
	must(0, os.WriteFile(path, damaged, 0o600))
	if _, err := Start(config); !errors.As(err, new(*store.DamageError)) || !bytes.Equal(must(os.ReadFile(path)), damaged) {
		t.Fatalf("the start gave %v, or changed the file", err)
	}
	config.Clock = func() time.Time { return time.Now().Add(healEvery) }
	n := must(Start(config))
	if must(0, n.Close()); len(n.directory.damageWarnings()) != 2 {
		t.Errorf("a day later it warns of %q", n.directory.damageWarnings())
	}
}
