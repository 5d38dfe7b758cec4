package api

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"

	"gdprank/node"
	"gdprank/node/gdp"
)

// These run the handlers with no sockets, on a real store. They are for profiles; scripts/bench gives the figures.

func benchServer(b *testing.B) *Server {
	logger := slog.New(slog.DiscardHandler)
	n := must(node.Start(node.Config{Dir: b.TempDir(), Cluster: "bench", Bind: netip.MustParseAddrPort("127.0.0.1:0"), Logger: logger}))
	b.Cleanup(func() { must(0, n.Close()) })
	b.ReportAllocs()
	return New(n, Config{Logger: logger})
}

func (s *Server) call(b *testing.B, method, path, body string) {
	w := httptest.NewRecorder()
	s.ServeHTTP(w, httptest.NewRequest(method, "http://localhost"+path, strings.NewReader(body)))
	if w.Code >= 300 {
		b.Fatalf("%s gave %d: %.300s", path, w.Code, w.Body)
	}
}

func someCountries() (codes []string) {
	for c := range gdp.Code("ZZZ") {
		if gdp.FindPlace(c.String()) == (gdp.Place{Kind: gdp.IsCountry, Country: c}) && len(codes) < 214 {
			codes = append(codes, c.String())
		}
	}
	return codes
}

// longTable is of the size of the World Bank's.
func longTable(revision int) string {
	var text strings.Builder
	text.WriteString("country,year,gdp\n")
	for i, code := range someCountries() {
		for year := 1972; year < 2024; year++ {
			fmt.Fprintf(&text, "%s,%d,%d\n", code, year, (i+1)*year*1_000_000+revision)
		}
	}
	return text.String()
}

func BenchmarkBatchOf64(b *testing.B) {
	s, codes := benchServer(b), someCountries()
	batches := make([]string, 101)
	for i := range 64 * len(batches) {
		batches[i/64] += fmt.Sprintf(`{"body": {"country": %q, "year": %d, "gdp": %d}}`+"\n", codes[i%12], 2004+i%20, (1+i%12)*1e12+i)
	}
	for i := 0; b.Loop(); i++ {
		s.call(b, http.MethodPost, "/v1/batch", batches[i%len(batches)])
	}
}

func BenchmarkTable(b *testing.B) {
	s, tables := benchServer(b), []string{longTable(0), longTable(1)}
	for i := 0; b.Loop(); i++ {
		s.call(b, http.MethodPost, "/v1/ingestions", tables[i%2])
	}
}

// BenchmarkTopTen asks each time for a view that no cache holds.
func BenchmarkTopTen(b *testing.B) {
	s := benchServer(b)
	for i, source := range []string{"World+Bank", "IMF", "UN"} {
		s.call(b, http.MethodPost, fmt.Sprintf("/v1/ingestions?source=%s&as_of=2024-0%d", source, i+1), longTable(i))
	}
	for _, query := range []string{"", "source=IMF", "as_of=2024-02", "known_at=2200-01&year=2000", "group=G20&since=2000"} {
		b.Run("with "+query, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				s.rankings.Purge()
				s.call(b, http.MethodGet, "/v1/ranking?"+query, "")
			}
		})
	}
}
