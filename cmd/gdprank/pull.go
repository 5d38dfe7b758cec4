package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"gdprank/cmd/gdprank/internal/fetch"
	"gdprank/cmd/gdprank/internal/render"
	"gdprank/node/board"
	"gdprank/node/client"
)

// worldBankBaseYear is that of its GDP at constant prices. A node refuses a series of another.
const worldBankBaseYear = 2015

type pullCommand struct {
	Publishers []string       `arg:"" name:"publisher" enum:"worldbank,imf" help:"worldbank, imf or both."`
	Board      []string       `placeholder:"BOARD" help:"A board, or a publisher's code; repeat it, or separate with commas (every built-in board)."`
	Every      *time.Duration `placeholder:"TIME" help:"Stay running, and pull this often, such as 24h."`
	From       *string        `placeholder:"URL" help:"Ask this server in place of the publisher's own."`
	RetryFor   time.Duration  `env:"GDPRANK_RETRY_FOR" default:"1m" placeholder:"TIME" help:"How long to retry the nodes with each series (${default})."`
	ReplicaFlags
	NodeFlags
	render.JSONFlag

	series []series
}

// A series is one board as one publisher gives it.
type series struct {
	render.Pull        // of which only the publisher and the board are set before a pull
	address     string // which may hold a password
}

func (*pullCommand) Help() string {
	return `Each series is one ingestion. A release that is held, or was retracted, is not stored again, and a doubtful one is never forced. If the IMF asks for a key, put it in GDPRANK_IMF_KEY.

Examples:

  gdprank pull worldbank imf
  gdprank pull worldbank --board SP.DYN.LE00.IN
  gdprank pull worldbank imf --every 24h`
}

// AfterApply finds wrong usage, and lists the series.
func (c *pullCommand) AfterApply() error {
	var origin string
	if c.From != nil {
		u, err := fetch.ParseURL(*c.From)
		if err != nil {
			return fmt.Errorf("--from: %w", err)
		}
		if origin = u.String(); strings.ContainsAny(origin, "?#") {
			return errors.New("--from takes a URL with no query")
		}
	}
	if c.Every != nil && (*c.Every <= 0 || *c.Every < time.Hour && c.From == nil) {
		return errors.New("--every must be 1h or more: the publishers release a few times a year")
	}
	return c.listSeries(origin)
}

func (c *pullCommand) listSeries(origin string) error {
	add := func(b board.Board) (published bool) {
		for _, name := range c.Publishers {
			publisher := fetch.Publishers[name]
			if code := publisher.Code(b); code != "" {
				c.series, published = append(c.series, series{render.Pull{Publisher: name, Board: b.ID}, publisher.Address(origin, code)}), true
			}
		}
		return published
	}
	c.series = nil
	if len(c.Board) == 0 || strings.EqualFold(strings.Join(c.Board, ","), allBoards) {
		for _, b := range board.BuiltIn {
			add(b)
		}
		add(board.Constant(worldBankBaseYear))
		return nil
	}
	for _, id := range c.Board {
		b, err := board.Find(strings.TrimSpace(id))
		if err != nil {
			return fmt.Errorf("--board: %w", err)
		}
		if !add(b) {
			return fmt.Errorf("--board: %s does not publish %s", c.Publishers[0], b.ID)
		}
	}
	return nil
}

func (c *pullCommand) Run(ctx context.Context) error {
	// There is no outbox: what one pull could not send, the next downloads again.
	writer, err := c.Connect(client.Config{Patience: max(c.RetryFor, time.Nanosecond), OnRetry: retryNotices()})
	if err != nil {
		return err
	}
	if c.Every == nil {
		return c.pullAll(ctx, writer)
	}
	for ticks := time.Tick(*c.Every); ctx.Err() == nil; {
		if err := c.pullAll(ctx, writer); err != nil && ctx.Err() == nil {
			render.Explain(err).Print()
		}
		select {
		case <-ticks:
		case <-ctx.Done():
		}
	}
	return nil
}

func (c *pullCommand) pullAll(ctx context.Context, writer *client.Client) error {
	failed := 0
	for _, s := range c.series {
		err := c.pull(ctx, writer, &s)
		if err != nil && ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			failed++
			m := render.ExplainOn(s.Board, err)
			s.Outcome, s.Error = "failed", m.Error()
			m.About(s.Label() + ": failed").Print()
		}
		if err == nil || c.JSON {
			if err := c.Answer(s.Pull, s.Draw); err != nil {
				return err
			}
		}
	}
	if failed > 0 {
		return fmt.Errorf("%d of %d series failed", failed, len(c.series))
	}
	return nil
}

// pull downloads a series and sends it. Unless that fails, it sets the outcome.
func (c *pullCommand) pull(ctx context.Context, writer *client.Client, s *series) error {
	body, err := download(ctx, s.Label(), fetch.Publishers[s.Publisher], s.address)
	if err != nil {
		return err
	}
	w := client.Write{Label: s.Label(), Body: compress(body), Options: c.Options()}
	w.Board, w.Note = s.Board, "pull "+s.Publisher
	defer showProgress(&w)()
	receipt, err := writer.Send(ctx, w)
	switch problem := render.Refusal(err); {
	case err == nil && receipt.Unchanged:
		s.Outcome, s.Receipt = "unchanged", &receipt
	case err == nil:
		s.Outcome, s.Receipt = "new", &receipt
	case problem != nil && problem.RetractedAs != "":
		s.Outcome, s.RetractedAs = "retracted", problem.RetractedAs
	case problem != nil && len(problem.Needs) > 0: // the refusal advises flags that only import has
		u, _ := fetch.ParseURL(s.address)
		u.User = nil
		return render.ExplainOn(s.Board, err).Add("To pass a flag, use: %s", c.Command("import", u.String(), "--board", s.Board))
	default:
		return err
	}
	return nil
}
