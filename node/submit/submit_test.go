package submit_test

import (
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"strings"
	"testing"
	"time"

	"gdprank/node"
	"gdprank/node/check"
	"gdprank/node/intake"
	"gdprank/node/ledger"
	"gdprank/node/ranking"
	"gdprank/node/replica"
	"gdprank/node/submit"
	"gdprank/node/wire"
)

var now = time.Date(2025, 6, 1, 0, 0, 0, 0, time.UTC)

func startNode(t *testing.T) *node.Node {
	n, err := node.Start(node.Config{
		Dir: t.TempDir(), Cluster: "submit", Bind: netip.MustParseAddrPort("127.0.0.1:0"), Logger: slog.New(slog.DiscardHandler),
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = n.Close() })
	return n
}

func read(t *testing.T, n submit.Viewer, board, body string) (*submit.Write, error) {
	t.Helper()
	target, err := submit.ParseTarget(board)
	if err != nil {
		t.Fatal(err)
	}
	w := &submit.Write{Target: target}
	w.Options.Now, w.Command.ID = now, wire.NewID()
	return w, w.Read(t.Context(), []byte(body), n)
}

func store(t *testing.T, n *node.Node, board, body string) {
	t.Helper()
	w, err := read(t, n, board, body)
	if err != nil {
		t.Fatal(err)
	}
	w.Command.Checks.Force = true
	if result, err := n.Do(replica.Request{Commands: []replica.Command{&w.Command}, Replicas: 1}); err != nil || result.Outcomes[0].Err != nil {
		t.Fatal(result.Outcomes, err)
	}
}

// indicators is a table with a row for each series, given as its name and its code.
func indicators(series ...string) string {
	return "Country Code,Indicator Name,Indicator Code,2022\nTUV," + strings.Join(series, ",5e7\nTUV,") + ",5e7\n"
}

const (
	current    = "GDP (current US$),NY.GDP.MKTP.CD"
	constant   = "GDP (constant 2015 US$),NY.GDP.MKTP.KD"
	population = `"Population, total",SP.POP.TOTL`
	migration  = "Net migration (million),SM.POP.NETM"
)

// table has the figures of some countries for 2020, which are multiples of a number.
func table(header string, countries int, times float64) string {
	text := "country,year," + header + "\n"
	for i, code := range strings.Fields("ARG BOL BRA CHL COL ECU GUY PER PRY SUR URY VEN")[:countries] {
		text += fmt.Sprintf("%s,2020,%v\n", code, times*float64(i+1))
	}
	return text
}

func TestATextThatIsNoBoardIsRefused(t *testing.T) {
	for _, text := range []string{"", "growth", "gdp-constant-15", "all boards"} {
		if target, err := submit.ParseTarget(text); err == nil {
			t.Errorf("%q names %+v", text, target)
		}
	}
}

func TestABodyGoesToOneBoardOrIsRefusedWithTheChoices(t *testing.T) {
	n := startNode(t)
	for _, c := range []struct {
		option, body string
		board        string // or, if it is refused:
		says, boards string
	}{
		{option: "GDP", body: indicators(current, population), board: "gdp"},
		{option: "SP.POP.TOTL", body: indicators(current, population), board: "population"},
		{option: "NY.GDP.MKTP.KD", body: indicators(current, constant), board: "gdp-constant-2015"},
		{option: "NY.GDP.MKTP.KD", body: indicators(current), says: "does not give one base year", boards: "[gdp]"},
		{option: "all", body: indicators(current), says: "board=all stores nothing", boards: "[gdp]"},
		{option: "ALL", body: indicators(current, population), says: "board=all stores nothing", boards: "[gdp population]"},
		{option: "all", body: indicators(migration), says: "no built-in board", boards: "[]"},
		{option: "SM.POP.NETM", body: indicators(current, migration), board: "SM.POP.NETM"},
		{option: "SM.POP.NETM", body: `{"country": "PER", "value": 0}`, says: `no board "SM.POP.NETM"`, boards: "[]"},
	} {
		w, err := read(t, n, c.option, c.body)
		if c.board != "" {
			if err != nil || w.Receipt.Board != c.board || w.Command.Content.Board.ID != c.board || w.Command.Content.Len() != 1 {
				t.Errorf("board=%s of %q gave %+v (%v), want one figure on %s", c.option, c.body, w.Receipt, err, c.board)
			}
		} else if refused, ok := errors.AsType[*intake.Refusal](err); !ok || !strings.Contains(refused.Detail, c.says) || fmt.Sprint(refused.Boards) != c.boards {
			t.Errorf("board=%s of %q gave %#v, want %q and %s", c.option, c.body, err, c.says, c.boards)
		}
	}
}

func TestACodedBoardDoubtsOnlyAnotherUnit(t *testing.T) {
	n := startNode(t)
	store(t, n, "SM.POP.NETM", indicators(migration))
	for body, doubted := range map[string]bool{
		`{"country": "PER", "value": 0}`:                   false,
		indicators(migration):                              false,
		indicators("Net migration (MILLION),SM.POP.NETM"):  false,
		indicators("Net migration (thousand),SM.POP.NETM"): true,
	} {
		if w, err := read(t, n, "SM.POP.NETM", body); err != nil || (w.Command.Checks.Suspicion != nil) != doubted {
			t.Errorf("%q is doubted for %+v (%v)", body, w.Command.Checks.Suspicion, err)
		}
	}
}

type brokenNode struct{ err error }

func (n brokenNode) View(func(*ledger.Snapshot)) error { return n.err }

func TestTheErrorsOfANodePassAsTheyAre(t *testing.T) {
	n := brokenNode{errors.New("the index is damaged")}
	if _, err := read(t, n, "SM.POP.NETM", indicators(migration)); !errors.Is(err, n.err) {
		t.Errorf("a coded board gave %v", err)
	}
	w, err := read(t, n, "gdp", indicators(current))
	if err != nil || !errors.Is(w.Advise(replica.ErrConflict, n), replica.ErrConflict) {
		t.Errorf("a built-in board needs no node, and gave %v", err)
	}
}

func TestFiguresFarFromTheHeldOnesGetTheAdviceThatWouldMendThem(t *testing.T) {
	n := startNode(t)
	store(t, n, "gdp", table("GDP", 12, 1e11))
	store(t, n, "gdp-ppp", table("GDP (PPP)", 12, 5e12))
	for _, c := range []struct{ name, body, advice, boards string }{
		{"the least table that matches another board", table("GDP", ranking.TableSize, 5e12), "pass board=gdp-ppp", "[gdp-ppp]"},
		{"one figure fewer", table("GDP", ranking.TableSize-1, 5e12), "", "[]"},
		{"a match that the words deny", table("GDP (current US$)", 12, 5e12), "though the table says otherwise", "[]"},
		{"a bare number in billions", `{"country": "ARG", "year": 2020, "gdp": 100}`, "With unit=billion", "[]"},
		{"a number with the wrong word", `{"country": "ARG", "year": 2020, "gdp": "100 million"}`, "Correct it where it is written", "[]"},
		{"a number that no scale explains", `{"country": "ARG", "year": 2020, "gdp": 3e12}`, "", "[]"},
	} {
		w, err := read(t, n, "gdp", c.body)
		if err != nil {
			t.Fatal(c.name, err)
		}
		refused, ok := errors.AsType[*check.Implausible](n.Try(&w.Command).Err)
		if !ok {
			t.Fatal(c.name, "is not refused")
		}
		before := refused.Error()
		after := w.Advise(refused, n).Error()
		if !strings.Contains(after, c.advice) || (after == before) != (c.advice == "") || fmt.Sprint(refused.Boards) != c.boards {
			t.Errorf("%s: %s (boards %v)", c.name, after, refused.Boards)
		}
	}
}
