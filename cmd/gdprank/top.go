package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"gdprank/cmd/gdprank/internal/render"
	"gdprank/node/client"
	"gdprank/node/wire"
)

type topCommand struct {
	Year          string    `placeholder:"YEAR" help:"Rank that year alone; or with latest, each country by its last known figure, however old."`
	Top           string    `short:"n" default:"10" placeholder:"N" help:"How many rows, or all (${default})."`
	Since         string    `placeholder:"YEAR" help:"Show how each country has moved since that year."`
	Sort          string    `enum:"rank,rise,fall,change" default:"rank" placeholder:"ORDER" help:"rank (the default); or with --since, rise or fall, by places, or change, by value."`
	Reverse       bool      `help:"Start from the other end, with the ranks unchanged."`
	MinPopulation headcount `placeholder:"N" help:"Rank only the countries with so many people, by the board population."`
	FilterFlags
	After     string        `placeholder:"ID" help:"First wait until the node holds this ingestion, to read your own write."`
	AfterUndo string        `placeholder:"ID" help:"First wait until the node holds this ingestion's retraction, to read your own undo."`
	Wait      time.Duration `default:"5s" placeholder:"TIME" help:"How long to wait for --after or --after-undo (${default})."`
	Watch     bool          `short:"w" help:"Redraw whenever the rows change until Ctrl-C, and reconnect if the node goes away."`
	NodeFlags
	render.FormatFlags `set:"files=csv,svg"`
}

// A headcount is a number of people, with or without commas between its thousands.
type headcount int

// UnmarshalText reads the flag.
func (h *headcount) UnmarshalText(text []byte) error {
	n, err := strconv.Atoi(strings.ReplaceAll(string(text), ",", ""))
	if err != nil || bytes.ContainsRune(text, ',') && string(text) != render.Number(n) {
		return fmt.Errorf("%q is not a number of people, such as 1,000,000", text)
	}
	*h = headcount(n)
	return nil
}

func (*topCommand) Help() string {
	return `What the ranking rests on, and the command that gives the same rows for ever, go to standard error.

Examples:

  gdprank top
  gdprank top --year 1990 --top 20
  gdprank top --year latest --top all
  gdprank top --source "World Bank" --group Africa
  gdprank top --since 2013 --sort change
  gdprank top --board gdp-per-capita --min-population 1000000 --reverse
  gdprank top --board gdp-ppp --format csv
  gdprank top --watch --node http://db1:7480 --node http://db2:7480`
}

// Validate finds wrong usage.
func (c *topCommand) Validate() error {
	if err := new(rowCount).UnmarshalText([]byte(c.Top)); err != nil {
		return fmt.Errorf("--top: %w", err)
	}
	if c.Sort != "rank" && c.Since == "" {
		return errors.New("a rise, a fall or a change needs a year to start from, such as --since 2013")
	}
	if c.Watch && c.IsFile() {
		return errors.New("--watch prints text or JSON, not CSV or SVG")
	}
	return nil
}

// view leaves out the options that have their default, so that a citation does not spell them.
func (c *topCommand) view() client.View {
	view := client.View{Year: c.Year, Since: c.Since, Filter: c.Filter(), After: c.After, AfterUndo: c.AfterUndo, Wait: c.Wait}
	view.Reverse, view.MinPopulation = c.Reverse, int(c.MinPopulation)
	if c.Top != "10" {
		view.Top = c.Top
	}
	if c.Sort != "rank" {
		view.Sort = c.Sort
	}
	return view
}

func (c *topCommand) Run(ctx context.Context, node *client.Client) error {
	if c.Watch {
		return c.watch(ctx)
	}
	cited, err := node.Cite(ctx, c.view())
	if err != nil {
		return err
	}
	pinned := c.view()
	pinned.Filter.KnownAt = cmp.Or(cited.KnownAt, c.KnownAt)
	if c.IsFile() {
		fetch := node.RankingSVG
		if c.IsCSV() {
			fetch = node.RankingCSV
		}
		file, err := fetch(ctx, pinned) // so that the remarks are of the same rows
		if err != nil {
			return err
		}
		if err := render.PrintFile(file); err != nil {
			return err
		}
	} else if err := c.Answer(cited, func(p *render.Page) { c.draw(p, cited.Ranking) }); err != nil || c.JSON {
		return err
	}
	render.Remarks(func(p *render.Page) {
		if cited.Countries == 0 {
			render.Stale(p, cited.Ranking)
			whyEmpty(ctx, p, node, c.view())
			return
		}
		c.remark(p, cited.Ranking)
		if cited.KnownAt != "" {
			p.Fact("Cite", c.Command(append([]string{"top"}, render.Flags(pinned.Query())...)...))
		}
		if cited.HoldsLater != "" {
			p.Fact("Careful", "the cited rows may differ from these, since a clock that is ahead has stamped a write "+cited.HoldsLater)
		}
	})
	return nil
}

func (c *topCommand) draw(p *render.Page, ranking wire.Ranking) {
	switch {
	case ranking.Countries > 0:
		render.Ranking(p, ranking, c.Detailed(p) || c.Since != "")
	case ranking.Stale != nil:
		p.Say("No figure here is recent enough to be ranked.")
	default:
		p.Say("%s", noFigures(c.view()))
	}
}

func (c *topCommand) remark(p *render.Page, ranking wire.Ranking) {
	render.Basis(p, ranking)
	if ranking.Total != nil && (c.Detailed(p) || c.Since != "") {
		p.Fact("Shares", "of the countries ranked, not of the world")
	}
	if c.AsOf == "" && c.KnownAt == "" && c.Ingestion == "" { // or else old figures are what was asked for
		render.Age(p, ranking, time.Now())
	}
}

// rowsShown is what must differ for a ranking to be printed again. It leaves out what any other country's figure changes.
func (c *topCommand) rowsShown(ranking wire.Ranking) string {
	p := render.NewPage()
	ranking.Total = nil
	render.Ranking(p, ranking, true)
	for _, row := range ranking.Ranking {
		if c.JSON { // which has every digit
			p.Say("%v", row.Value)
		}
	}
	return strings.Join(p.Lines, "\n")
}

// watch redraws a terminal in place. Anything else gets a ranking whenever its rows change.
func (c *topCommand) watch(ctx context.Context) error {
	var shown *wire.Ranking
	inPlace, notices := render.NewPage().Escapes && !c.JSON, retryNotices()
	var cutOff time.Time
	config := client.Config{OnRetry: func(cause error) {
		if inPlace && shown != nil {
			_ = c.redraw(*shown, render.Red, "Out of date; reconnecting: "+cause.Error())
		} else {
			notices(cause)
		}
	}}
	if inPlace {
		config.OnReply = func(since time.Time) { cutOff = since }
	}
	node, err := c.Connect(config)
	if err != nil {
		return err
	}
	err = node.Watch(ctx, c.view(), func(ranking wire.Ranking) error {
		before := shown
		shown, notices = &ranking, retryNotices()
		if !cutOff.IsZero() {
			return c.redraw(ranking, render.Red, outOfTouch(cutOff))
		}
		if inPlace {
			return c.redraw(ranking, render.Faint, "Live; updated at "+time.Now().Format(time.TimeOnly)+". Ctrl-C stops.")
		}
		if before != nil && c.rowsShown(*before) == c.rowsShown(ranking) {
			return nil
		}
		if ranking.Countries > 0 && !c.JSON {
			defer render.Remarks(func(p *render.Page) { c.remark(p, ranking) })
		}
		return c.Answer(ranking, func(p *render.Page) {
			c.draw(p, ranking)
			p.Say("")
		})
	})
	if errors.Is(err, context.Canceled) { // Ctrl-C is the way to stop
		return nil
	}
	return err
}

// redraw shows as many rows as fit above the remarks and the state.
func (c *topCommand) redraw(ranking wire.Ranking, colour, state string) error {
	p, below := render.NewPage(), render.NewPage()
	below.Say("")
	if ranking.Countries > 0 {
		c.remark(below, ranking)
	}
	below.Paint(colour, "%s", state)
	c.draw(p, ranking)
	if p.Height > 0 {
		const leastLines = 3 // a title, a header and a row
		p.Lines = p.Lines[:min(len(p.Lines), max(leastLines, p.Height-len(below.Lines)-1))]
	}
	p.Lines = append(p.Lines, below.Lines...)
	return p.Overwrite()
}

// choicesShown is how many boards or sources a remark offers.
const choicesShown = 6

// noFigures is the line printed in place of an empty ranking.
func noFigures(view client.View) string {
	narrowing := client.View{Year: strings.TrimPrefix(view.Year, "latest"), Filter: view.Filter, MinPopulation: view.MinPopulation}
	if flags := render.Flags(narrowing.Query()); flags != nil {
		return "No figures match " + render.Shell(flags...) + "."
	}
	return "No figures yet: send some with gdprank put or gdprank import."
}

// whyEmpty asks a node which of a view's options leave it with no figures. It skips any question that fails.
func whyEmpty(ctx context.Context, p *render.Page, node *client.Client, view client.View) {
	f := view.Filter
	if boards, err := node.Boards(ctx); err == nil && f.Ingestion == "" && emptyBoard(p, boards, render.BoardID(f.Board)) {
		return
	}
	// helps says so if there are figures with f as it now stands, and with no least population.
	helps := func(without string) bool {
		wider, err := node.Ranking(ctx, client.View{Top: "1", Year: view.Year, Filter: f})
		if err != nil || wider.Countries == 0 {
			return false
		}
		p.Fact("Why", fmt.Sprintf("Without %s, there are figures for %s.", without, render.Countries(wider.Countries)))
		return true
	}
	if view.MinPopulation > 0 && helps("--min-population") {
		return
	}
	if years, err := node.Years(ctx, f); err == nil && view.Year != "" && len(years.Years) > 0 {
		span := render.Years(&years.Years[0], &years.Years[len(years.Years)-1])
		p.Fact("Why", fmt.Sprintf("Without --year, there are figures for %s, in %s.", render.Count(len(years.Years), "year"), span))
	}
	for _, option := range []struct {
		flag  string
		value *string
	}{
		{"--source", &f.Source}, {"--ingestion", &f.Ingestion}, {"--as-of", &f.AsOf}, {"--known-at", &f.KnownAt},
		{"--group", &f.Group}, {"--countries", &f.Countries},
	} {
		if *option.value != "" {
			*option.value = ""
			helps(option.flag)
			f = view.Filter
		}
	}
	if f.Source == "" {
		return
	}
	if sources, err := node.Sources(ctx, f.Board); err == nil {
		p.Fact("Sources", render.List(sourceChoices(sources), choicesShown))
	}
}

// emptyBoard reports whether a board has no figure at all, and if so names those that have.
func emptyBoard(p *render.Page, boards wire.Boards, id string) bool {
	var filled []string
	for _, b := range boards.Boards {
		if b.Countries > 0 {
			filled = append(filled, b.ID)
		}
	}
	if slices.Contains(filled, id) {
		return false
	}
	if len(filled) > 0 {
		p.Fact("Why", fmt.Sprintf("The board %s is empty. These have figures: %s", id, render.List(filled, choicesShown)))
	}
	return true
}

// sourceChoices lists the publishers, and then the sources of no known publisher.
func sourceChoices(sources wire.Sources) []string {
	choices := slices.Clone(sources.Publishers)
	for _, s := range sources.Sources {
		if s.Publisher == nil && s.Source != "" {
			choices = append(choices, render.Shorten(s.Source))
		}
	}
	return choices
}
