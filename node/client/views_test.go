package client_test

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"gdprank/node/client"
	"gdprank/node/wire"
)

// yearly returns a table with a figure for each of some countries in each year from 1900 to the last.
func yearly(asOf string, last int, value float64, countries ...string) client.Write {
	var body bytes.Buffer
	for _, country := range countries {
		for year := 1900; year <= last; year++ {
			fmt.Fprintf(&body, `{"country": %q, "year": %d, "gdp": %g}`+"\n", country, year, value)
		}
	}
	return client.Write{Body: body.Bytes(), Options: client.Options{AsOf: asOf, Source: "World Bank"}}
}

func sent(t *testing.T, c *client.Client, w client.Write) string {
	t.Helper()
	receipt, err := c.Send(t.Context(), w)
	must(t, err)
	return receipt.ID
}

func TestACitationOutlivesLaterWritesAndUndos(t *testing.T) {
	c := connect(t, client.Config{}, startProxy(t, startNode(t, "one")))
	id := sent(t, c, chile)
	cited, err := c.Cite(t.Context(), client.View{})
	must(t, err)
	sent(t, c, yearly("2020-01", 1900, 1e12, "PER"))
	_, err = c.Retract(t.Context(), id, client.Options{})
	must(t, err)
	again, err := c.Cite(t.Context(), client.View{Filter: client.Filter{KnownAt: cited.KnownAt}})
	must(t, err)
	if again.Countries != 1 || again.Ranking.Ranking[0].Country != "CHL" || again.KnownAt != cited.KnownAt {
		t.Fatalf("cited %+v, and got %+v", cited, again)
	}
}

func TestADiffHasAllItsPages(t *testing.T) {
	c := connect(t, client.Config{}, startProxy(t, startNode(t, "one")))
	countries := strings.Fields("CHL PER ARG BRA COL ECU BOL URY PRY")
	old, revised := sent(t, c, yearly("2020-01", 2019, 1e10, countries...)), sent(t, c, yearly("2021-01", 2020, 11e9, countries[1:]...))
	diff, err := c.Diff(t.Context(), client.Comparison{ID: revised, Against: old})
	must(t, err)
	if diff.Revised != 960 || diff.Added != 8 || diff.Dropped != 120 || len(diff.Changes) != 1088 || diff.Next != "" {
		t.Fatalf("%d revised, %d added, %d dropped, %d listed", diff.Revised, diff.Added, diff.Dropped, len(diff.Changes))
	}
}

func TestAFlushFinishesAWithdrawalThatWasHalfDone(t *testing.T) {
	n, outbox := startNode(t, "one"), newOutbox(t)
	p := startProxy(t, n)
	c := connect(t, client.Config{Outbox: outbox, Patience: oneRound}, p)
	id := sent(t, c, yearly("2020-01", 2000, 1e10, "CIV", "PER"))
	var figures []client.Register
	for year := 1901; year <= 2000; year++ {
		figures = append(figures, client.Register{Country: "Côte d'Ivoire", Year: fmt.Sprint(year)})
	}
	p.set(n, pass, pass, dropReply)
	_, err := c.Withdraw(t.Context(), id, figures, client.Options{})
	if unconfirmed, ok := errors.AsType[*client.UnconfirmedError](err); !ok || unconfirmed.Entry.Retract {
		t.Fatal(err)
	}
	if reports := flush(t, c); len(reports) != 1 || reports[0].Err != nil || reports[0].Receipt != nil || len(reports[0].Withdrawals) != 100 {
		t.Fatalf("%+v", reports)
	}
	waiting(t, outbox, 0)
	held, err := c.Ingestion(t.Context(), id)
	if must(t, err); held.Retracted || held.Withdrawn != 100 {
		t.Fatalf("%+v", held)
	}
	_, err = c.Withdraw(t.Context(), id, []client.Register{{Country: "Peru", Year: "none"}}, client.Options{})
	if problem, ok := errors.AsType[*wire.Problem](err); !ok || problem.Status != http.StatusNotFound {
		t.Fatal(err)
	}
	waiting(t, outbox, 0)
}

// The first release reads a file only if it starts as format 1 does, and ignores the fields that it does not know.
func TestTheFirstReleaseLeavesWithdrawalsAndOtherBoardsAlone(t *testing.T) {
	outbox := newOutbox(t)
	c := connect(t, client.Config{Outbox: outbox, Patience: oneRound}, startProxy(t, nil))
	_, _ = c.Withdraw(t.Context(), "guarded", []client.Register{{Country: "CHL", Year: "2020"}}, client.Options{})
	_, _ = c.Send(t.Context(), client.Write{Body: []byte("guarded"), Options: client.Options{Board: "population"}})
	_, _ = c.Send(t.Context(), client.Write{Body: chile.Body, Options: client.Options{Note: "a note does no harm"}})
	waiting(t, outbox, 3)
	files, err := filepath.Glob(filepath.Join(string(outbox), "*.send"))
	must(t, err)
	for _, file := range files {
		content, err := os.ReadFile(file)
		must(t, err)
		if bytes.HasPrefix(content, []byte("gdprank outbox entry, format 1,")) == bytes.Contains(content, []byte("guarded")) {
			t.Errorf("%s", content)
		}
	}
}

func TestACountrysCSVHeedsItsFilter(t *testing.T) {
	c := connect(t, client.Config{}, startProxy(t, startNode(t, "one")))
	sent(t, c, yearly("2020-01", 1901, 1e10, "CHL"))
	for source, rows := range map[string]int{"World Bank": 2, "IMF": 0} {
		csv, err := c.CountryCSV(t.Context(), client.Filter{Source: source}, "Chile")
		if must(t, err); bytes.Count(csv, []byte("\nCHL,Chile,")) != rows {
			t.Errorf("by %s, want %d rows:\n%s", source, rows, csv)
		}
	}
}

func TestARetryOfManyRetractionsRepeatsOnlyTheUnconfirmed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var mu sync.Mutex
		tries := map[string]int{}
		replies, err := network(func(r *http.Request, _ http.Header) int {
			mu.Lock()
			defer mu.Unlock()
			id := path.Base(r.URL.Path)
			if tries[id]++; id == "b" && tries[id] == 1 {
				return http.StatusServiceUnavailable
			}
			return http.StatusOK
		}).connect(t, "", "node").RetractAll(t.Context(), []string{"a", "b", "c"}, client.Options{})
		must(t, err)
		if got := fmt.Sprint(tries, len(replies), replies[0].ID+replies[1].ID+replies[2].ID); got != "map[a:1 b:2 c:1] 3abc" {
			t.Fatal(got)
		}
	})
}
