package node

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"log/slog"
	"net/netip"
	"os"
	"path/filepath"
	"testing"
	"time"

	"gdprank/node/event"
	"gdprank/node/gdp"
	"gdprank/node/ledger"
	"gdprank/node/replica"
	"gdprank/store"
)

// The files in testdata/format1 are frozen: every later release must read them, so never make them anew.

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func frozen(name string) []byte { return must(os.ReadFile(filepath.Join("testdata", "format1", name))) }

func configFor(dir string) Config {
	return Config{Dir: dir, Cluster: "frozen", Bind: netip.MustParseAddrPort("127.0.0.1:0"), Logger: slog.New(slog.DiscardHandler)}
}

// frozenRelease is the body of the first ingestion in the frozen store.
var frozenRelease = []gdp.Observation{
	{Country: gdp.Code("USA"), Year: 2023, Value: 27360935000000, Source: "World Development Indicators", AsOf: frozenDate},
	{Country: gdp.Code("SUN"), Year: 1980, Value: 940037885448.485, Source: "Übersicht"},
	{Country: gdp.Code("CHN"), Year: 2029, Value: 24842337000000, Claim: gdp.Projection},
}

const frozenDate gdp.Date = 63865324800000000

const frozenState = `{Ingestions:4 Observations:6 Retractions:2 Withdrawals:0 Unapplied:1} 4a465e2d7e276674e3660748e58da8b8
CHN 2029 2.4842337e+13 true "" 0001-01-01 release
SUN 1980 9.40037885448485e+11 false "Übersicht" 0001-01-01 release
TUV 0 4.23 false "" 0001-01-01 raised
USA 2023 2.7360935e+13 false "World Development Indicators" 2024-10-24 release
`

func TestFormatOneKeepsOpening(t *testing.T) {
	stored, restored := t.TempDir(), t.TempDir()
	file := must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(frozen("records.db.gz"))))))
	must(0, os.WriteFile(filepath.Join(stored, store.FileName), file, 0o600))
	must(0, os.WriteFile(filepath.Join(stored, identityFile), frozen("node.json"), 0o600))
	must(0, Restore(bytes.NewReader(frozen("backup")), restored))
	for _, dir := range []string{stored, restored} {
		n := must(Start(configFor(dir)))
		must(0, n.indexer.Wait(time.Hour))
		status := n.Status()
		got := fmt.Sprintf("%+v %x\n", status.Counts, status.Digest)
		must(0, n.View(func(s *ledger.Snapshot) {
			for _, m := range s.Board(ledger.Filter{Board: gdp.DefaultBoard}).Export() {
				got += fmt.Sprintf("%s %d %v %t %q %s %s\n", m.Country, m.Year, m.Value, m.Projected(), m.Source, m.AsOf.Time().Format("2006-01-02"), m.ID)
			}
		}))
		if got != frozenState || (n.Name() == "frozen-node") != (dir == stored) {
			t.Errorf("%s holds\n%swant\n%s", n.Name(), got, frozenState)
		}
		retry := &replica.Ingest{ID: "release", Content: must(event.Pack(event.Board{ID: gdp.DefaultBoard}, frozenRelease))}
		if outcome := must(n.Do(replica.Request{Commands: []replica.Command{retry}})).Outcomes[0]; !outcome.Repeated {
			t.Errorf("the same figures no longer have the same identity: %v", outcome.Err)
		}
		must(0, n.Close())
	}
}
