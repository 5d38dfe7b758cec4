package main

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gdprank/cmd/gdprank/internal/fetch"
	"gdprank/cmd/gdprank/internal/render"
	"gdprank/node/client"
	"gdprank/node/wire"
)

const (
	standardInput = "-"
	allBoards     = "all"
)

type importCommand struct {
	Files       []string `arg:"" name:"file" help:"CSV, JSON, xlsx or xls, bare or in a zip or gzip; a URL is downloaded, and - is standard input."`
	Column      string   `placeholder:"HEADER" help:"The column of values, where a table has several candidates."`
	SkipInvalid bool     `help:"Store the good rows and list the others, rather than refuse the file."`
	Follow      bool     `short:"f" help:"Send each line of JSON as it arrives, as an ingestion of its own, and name a bad line without stopping."`
	WriteFlags
}

func (*importCommand) Help() string {
	return `Each file is one ingestion: all of it is stored or none, and one retraction undoes it. Files go in the order given, and the first that fails stops the rest.

Examples:

  gdprank import API_NY.GDP.MKTP.CD_DS2_en_csv_v2.zip
  gdprank import figures.csv --unit million --year 2023 --dry-run
  gdprank import WEOApr2024all.xls --board all
  gdprank import https://example.org/gdp.csv
  gdprank export --node http://old:7480 | gdprank import -
  tail -f figures.jsonl | gdprank import --follow -`
}

// Validate finds wrong usage.
func (c *importCommand) Validate() error {
	switch {
	case c.Follow && (len(c.Files) > 1 || c.DryRun || c.wantsAll()):
		return errors.New("--follow takes one input and one board, and makes no dry run")
	case c.Follow && slices.ContainsFunc(c.Files, isURL):
		return errors.New("--follow reads a file or standard input, not a URL")
	case c.wantsAll() && (c.Unit != "" || c.Column != ""):
		return errors.New("--unit and --column are about one series, so they cannot go with --board all")
	}
	return nil
}

func (c *importCommand) wantsAll() bool { return strings.EqualFold(c.Board, allBoards) }

func (c *importCommand) Run(ctx context.Context, writer *client.Client) error {
	for i, name := range c.Files { // a mistyped name is found before any file is sent
		if name == standardInput {
			if slices.Contains(c.Files[:i], name) {
				return errors.New("standard input can be read only once")
			}
		} else if isURL(name) {
			if _, err := fetch.ParseURL(name); err != nil {
				return err
			}
		} else if info, err := os.Stat(name); err != nil {
			return fmt.Errorf("cannot read %s: %w", name, errors.Unwrap(err))
		} else if info.IsDir() {
			return fmt.Errorf("%s is a directory: name the files in it", name)
		}
	}
	if c.Follow {
		return c.follow(ctx, writer, c.Files[0])
	}
	for i, name := range c.Files {
		if err := c.importFile(ctx, writer, name); err != nil {
			var rest []string
			for _, name := range c.Files[i+1:] {
				rest = append(rest, c.newWrite(name).Label)
			}
			if len(rest) > 0 {
				return render.Explain(err).Add("Not sent, and not in the outbox: %s", strings.Join(rest, ", "))
			}
			return err
		}
	}
	c.Remind()
	return nil
}

// newWrite returns the write for an input, with no body yet.
func (c *importCommand) newWrite(name string) client.Write {
	w := client.Write{Label: "standard input", Options: client.Options{Board: c.Board, Column: c.Column, SkipInvalid: c.SkipInvalid}}
	if u, err := fetch.ParseURL(name); err == nil {
		w.Label, w.Note = fetch.Name(u), fetch.Name(u)
	} else if name != standardInput {
		w.Label, w.Note = name, strings.ToValidUTF8(filepath.Base(name), "?")
	}
	return w
}

func (c *importCommand) importFile(ctx context.Context, writer *client.Client, name string) (err error) {
	w := c.newWrite(name)
	if w.Body, err = interruptible(ctx, func() ([]byte, error) { return readInput(ctx, name) }); err != nil {
		return err
	}
	if !c.wantsAll() {
		return c.send(ctx, writer, w)
	}
	// A node has no board "all". Its refusal lists the boards whose series the file holds.
	w.Board = allBoards
	_, err = writer.DryRun(ctx, c.Complete(w))
	problem := render.Refusal(err)
	if problem == nil || len(problem.Boards) == 0 {
		return render.Explain(cmp.Or(err, errors.New("the node does not say which series it holds"))).About(w.Label)
	}
	for i, board := range problem.Boards {
		w.Board = board
		if err := c.send(ctx, writer, w); err != nil {
			return render.Explain(err).Add("These boards are not done: %s", strings.Join(problem.Boards[i:], ", "))
		}
	}
	return nil
}

func (c *importCommand) send(ctx context.Context, writer *client.Client, w client.Write) error {
	finish := showProgress(&w)
	receipt, err := c.Send(ctx, writer, w)
	finish()
	if err != nil {
		return c.ExplainSend(w.Board, err).About(w.Label)
	}
	return c.Answer(receipt, func(p *render.Page) { render.Receipt(p, w.Label, receipt, c.Command) })
}

// showProgress gives a write a bar, which stays until finish is called.
func showProgress(w *client.Write) (finish func()) {
	progress := render.NewProgress(w.Label, int64(len(w.Body))+1) // one more, since a full bar goes by itself
	w.Progress = func(sent int) { _ = progress.Set(sent) }
	return func() { _ = progress.Finish() }
}

func openInput(name string) (*os.File, error) {
	if name == standardInput {
		return os.Stdin, nil
	}
	return os.Open(name)
}

// signalDelay lets a Ctrl-C arrive after the end of a pipe. It also ends the pipe's writer, and a table that is cut
// short in that way looks whole.
const signalDelay = 50 * time.Millisecond

// readInput reads just enough of an oversized file for the client to refuse it.
func readInput(ctx context.Context, name string) ([]byte, error) {
	if u, err := fetch.ParseURL(name); err == nil {
		body, err := download(ctx, fetch.Name(u), fetch.AnyServer, u.String())
		if err != nil {
			return nil, render.Explain(err).About(fetch.Name(u))
		}
		if len(body) > wire.MaxBody {
			body = compress(body)
		}
		return body, nil
	}
	file, err := openInput(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	if name == standardInput {
		defer time.Sleep(signalDelay)
	}
	return io.ReadAll(io.LimitReader(file, wire.MaxBody+1))
}

func isURL(name string) bool { return strings.Contains(name, "://") }

// download shows its progress, and says why it retries.
func download(ctx context.Context, label string, from fetch.Publisher, address string) ([]byte, error) {
	progress := render.NewProgress(label, -1)
	defer func() { _ = progress.Finish() }()
	c := fetch.Client{
		UserAgent: "gdprank/" + version(), IMFKey: strings.TrimSpace(os.Getenv("GDPRANK_IMF_KEY")),
		Timeout: 5 * time.Minute, Pause: 2 * time.Second, Progress: progress,
		OnRetry: func(cause error, wait time.Duration) {
			render.Notice("Retrying %s in %s: %v", label, wait.Round(time.Second), cause)
		},
	}
	return c.Download(ctx, from, address)
}

func compress(body []byte) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write(body) // a buffer cannot fail
	_ = w.Close()
	return packed.Bytes()
}
