package node

import (
	"bytes"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hashicorp/memberlist"

	"gdprank/node/event"
	"gdprank/node/gdp"
	"gdprank/node/ledger"
	"gdprank/node/replica"
	"gdprank/store"
	"gdprank/store/index"
)

func write(n *Node, id, source string, value float64) replica.Outcome {
	content := must(event.Pack(event.Board{ID: gdp.DefaultBoard}, []gdp.Observation{{Country: gdp.Code("USA"), Value: value, Source: source}}))
	return must(n.Do(replica.Request{Commands: []replica.Command{&replica.Ingest{ID: id, Content: content}}})).Outcomes[0]
}

func revisionsOf(n *Node) (count int) {
	must(0, n.View(func(s *ledger.Snapshot) {
		page, _, _ := s.Revisions(ledger.Filter{Board: gdp.DefaultBoard}, event.Register{Country: gdp.Code("USA")}, "", 1000)
		count = len(page)
	}))
	return count
}

func TestAnIndexThatIsMissingDamagedOrAnothersIsRebuilt(t *testing.T) {
	t.Parallel()
	fill := func(count int) (Config, []byte) {
		config := configFor(t.TempDir())
		n := must(Start(config))
		for i := range count {
			write(n, fmt.Sprintf("id-%03d", i), "", float64(i+1))
		}
		must(0, n.Close())
		return config, must(os.ReadFile(filepath.Join(config.Dir, store.IndexName)))
	}
	config, sound := fill(100)
	_, anothers := fill(3)
	path := filepath.Join(config.Dir, store.IndexName)
	for name, index := range map[string][]byte{
		"missing": nil, "another's": anothers, "cut short": sound[:len(sound)/1000],
		"damaged in an id":   bytes.ReplaceAll(sound, []byte("zid-050"), []byte("zid-051")),
		"damaged in history": bytes.ReplaceAll(sound, []byte("id-050\x00"), []byte("id-051\x00")),
	} {
		must(0, os.Remove(path))
		if index != nil {
			must(0, os.WriteFile(path, index, 0o600))
		}
		n := must(Start(config))
		if retry := write(n, "id-050", "", 51); !retry.Repeated || revisionsOf(n) != 100 || n.Status().Ingestions != 100 {
			t.Errorf("with an index that is %s, a retry gave %+v, beside %d revisions", name, retry, revisionsOf(n))
		}
		must(0, n.Close())
	}
}

func TestARequestThatMeetsDamageInTheIndexWaitsForANewOne(t *testing.T) {
	t.Parallel()
	config := configFor(t.TempDir())
	n := must(Start(config))
	write(n, "marked", "", 1)
	must(0, n.Close())
	path := filepath.Join(config.Dir, store.IndexName)
	for name, request := range map[string]func() bool{
		"a retry": func() bool { return write(n, "marked", "", 1).Repeated },
		"a read":  func() bool { return revisionsOf(n) == 1 },
	} {
		n = must(Start(config))
		revisionsOf(n) // so that the start's own check is over
		file := must(os.OpenFile(path, os.O_WRONLY, 0))
		must(file.Write(bytes.ReplaceAll(must(os.ReadFile(path)), []byte("marked"), []byte("market"))))
		must(0, file.Close())
		if !request() {
			t.Errorf("%s got a wrong answer", name)
		}
		must(0, n.Close())
	}
}

func TestDamageInALargeLogStopsTheNodeSoonAfterItsStart(t *testing.T) {
	t.Parallel()
	config := configFor(t.TempDir())
	n := must(Start(config))
	write(n, "large", strings.Repeat("x", smallLog), 1)
	write(n, "marked", "marker", 2)
	must(0, n.Close())
	path := filepath.Join(config.Dir, store.FileName)
	damaged := bytes.ReplaceAll(must(os.ReadFile(path)), []byte("marker"), []byte("market"))
	must(0, os.WriteFile(path, damaged, 0o600))
	n = must(Start(config))
	err := <-n.Fatal()
	must(0, n.Close())
	if _, ok := errors.AsType[*store.DamageError](err); !ok || !bytes.Equal(must(os.ReadFile(path)), damaged) {
		t.Errorf("it stopped with %v, or changed the file", err)
	}
}

func TestAnIndexThatIsEmptiedUnderANodeIsRebuilt(t *testing.T) {
	t.Parallel()
	config := configFor(t.TempDir())
	n := must(Start(config))
	write(n, "first", "", 1)
	must(0, n.Close())
	n = must(Start(config))
	revisionsOf(n) // so that the start has loaded it
	must(0, os.Truncate(filepath.Join(config.Dir, store.IndexName), 0))
	if write(n, "second", "", 2); revisionsOf(n) != 2 {
		t.Errorf("it has %d revisions of 2", revisionsOf(n))
	}
	must(0, n.Close())
}

// A faultyIndex calls a function before each write, which may fail it.
type faultyIndex struct {
	*store.IndexFile
	beforeWrite func() error
}

func (f faultyIndex) Write(change func(index.Writer) error) error {
	if err := f.beforeWrite(); err != nil {
		return err
	}
	return f.IndexFile.Write(change)
}

func TestAStopEndsThoughTheDiskHangs(t *testing.T) {
	t.Parallel()
	config, answers := configFor(t.TempDir()), make(chan error)
	config.stopTimeout = 50 * time.Millisecond
	n := must(start(config, faultyIndex{store.NewIndexFile(config.Dir), func() error { return <-answers }}))
	write(n, "kept", "", 1)
	if err := n.Close(); err == nil || !strings.Contains(err.Error(), "gave up") {
		t.Errorf("the stop gave %v", err)
	}
	close(answers)
	until(func() bool { return !n.directory.lock.Locked() }) // so that the directory is not removed under the stop
}

func TestANodeIsNotReadyWhileOnlyItsIndexHasNoRoom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var room atomic.Bool
		config := configFor(t.TempDir())
		config.Transport = unplugged{}
		n := must(start(config, faultyIndex{store.NewIndexFile(config.Dir), func() error {
			if room.Load() {
				return nil
			}
			return ErrFull
		}}))
		defer func() {
			must(0, n.Close())
			time.Sleep(time.Minute) // of virtual time, in which memberlist's goroutines end
		}()
		var err error
		for i := 0; err == nil && i < 100; i++ {
			err = write(n, fmt.Sprint(i), fmt.Sprint(i, strings.Repeat("x", 1<<20)), float64(i+1)).Err
		}
		for range 10 {
			if time.Sleep(saveEvery / 2); !errors.Is(err, ErrFull) || !errors.Is(n.Ready(), ErrFull) {
				t.Fatalf("a write gave %v, and its readiness is %v", err, n.Ready())
			}
		}
		room.Store(true)
		if time.Sleep(4 * saveEvery); n.Ready() != nil || write(n, "after", "", 1).Err != nil {
			t.Errorf("with room again, its readiness is %v", n.Ready())
		}
	})
}

// unplugged is a network with nobody on it, so that a node can run in virtual time.
type unplugged struct{ memberlist.Transport }

func (unplugged) FinalAdvertiseAddr(string, int) (net.IP, int, error) {
	return net.IPv4(127, 0, 0, 1), 1, nil
}
func (unplugged) PacketCh() <-chan *memberlist.Packet { return nil }
func (unplugged) StreamCh() <-chan net.Conn           { return nil }
func (unplugged) Shutdown() error                     { return nil }

// A watchedIndex calls a function before each block is read.
type watchedIndex struct {
	*store.IndexFile
	beforeSeek func()
}

type watchedReader struct {
	index.Reader
	beforeSeek func()
}

func (w watchedIndex) Read() (index.Reader, error) {
	reader, err := w.IndexFile.Read()
	return watchedReader{reader, w.beforeSeek}, err
}

func (w watchedReader) Seek(key string) (found, block string, err error) {
	w.beforeSeek()
	return w.Reader.Seek(key)
}

// Start returns before a long load has ended, and a status then reads the ledger.
func TestAStatusSeesNothingOfALedgerThatIsStillLoading(t *testing.T) {
	t.Parallel()
	config := configFor(t.TempDir())
	n := must(Start(config))
	write(n, "only", "", 1)
	held := n.Vector()
	must(0, n.Close())

	var l *ledger.Ledger
	shown := func() [3]int { return [3]int{l.Counts().Ingestions, l.Figures(), l.DistinctFigures()} }
	file := watchedIndex{store.NewIndexFile(config.Dir), func() {
		if shown() != [3]int{} {
			t.Errorf("half loaded, it shows %v", shown())
		}
	}}
	l = ledger.New(nil, file)
	if err := errors.Join(l.Load(held), file.Close()); err != nil || shown() != [3]int{1, 1, 1} {
		t.Errorf("loaded, it shows %v: %v", shown(), err)
	}
}
