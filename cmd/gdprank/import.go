package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gdprank/cmd/gdprank/internal/render"
	"gdprank/node/client"
	"gdprank/node/wire"
)

const (
	standardInput = "-"
	allBoards     = "all"
)

type importCommand struct {
	Files       []string `arg:"" name:"file" help:"CSV, JSON, xlsx or xls, bare or in a zip or gzip; - is standard input."`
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
  gdprank export --node http://old:7480 | gdprank import -
  tail -f figures.jsonl | gdprank import --follow -`
}

// Validate finds wrong usage.
func (c *importCommand) Validate() error {
	switch {
	case c.Follow && (len(c.Files) > 1 || c.DryRun || c.wantsAll()):
		return errors.New("--follow takes one input and one board, and makes no dry run")
	case c.wantsAll() && (c.Unit != "" || c.Column != ""):
		return errors.New("--unit and --column are about one series, so they cannot go with --board all")
	}
	return c.WriteFlags.Validate()
}

func (c *importCommand) wantsAll() bool { return strings.EqualFold(c.Board, allBoards) }

func (c *importCommand) Run(ctx context.Context) error {
	for i, name := range c.Files { // a mistyped name is found before any file is sent
		if name == standardInput {
			if slices.Contains(c.Files[:i], name) {
				return errors.New("standard input can be read only once")
			}
		} else if info, err := os.Stat(name); err != nil {
			return fmt.Errorf("cannot read %s: %w", name, errors.Unwrap(err))
		} else if info.IsDir() {
			return fmt.Errorf("%s is a directory: name the files in it", name)
		}
	}
	writer, err := c.Writer()
	if err != nil {
		return err
	}
	if c.Follow {
		return c.follow(ctx, writer, c.Files[0])
	}
	for i, name := range c.Files {
		if err := c.importFile(ctx, writer, name); err != nil {
			if rest := c.Files[i+1:]; len(rest) > 0 {
				return errors.Join(err, render.Hint("Not sent, and not in the outbox: %s", strings.Join(rest, ", ")))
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
	if name != standardInput {
		w.Label, w.Note = name, strings.ToValidUTF8(filepath.Base(name), "?")
	}
	return w
}

func (c *importCommand) importFile(ctx context.Context, writer *client.Client, name string) error {
	w := c.newWrite(name)
	var body []byte
	if err := interruptible(ctx, func() (err error) { body, err = readInput(name); return err }); err != nil {
		return err
	}
	w.Body = body
	if !c.wantsAll() {
		return c.send(ctx, writer, w)
	}
	// A node has no board "all". Its refusal lists the boards whose series the file holds.
	w.Board = allBoards
	_, err := writer.DryRun(ctx, c.Complete(w))
	problem := render.Refusal(err)
	if problem == nil || len(problem.Boards) == 0 {
		return render.ErrorAbout(w.Label, cmp.Or(render.Explain(err), errors.New("the node does not say which series it holds")))
	}
	for i, board := range problem.Boards {
		w.Board = board
		if err := c.send(ctx, writer, w); err != nil {
			return errors.Join(err, render.Hint("These boards are not done: %s", strings.Join(problem.Boards[i:], ", ")))
		}
	}
	return nil
}

func (c *importCommand) send(ctx context.Context, writer *client.Client, w client.Write) error {
	progress := render.NewProgress(w.Label, int64(len(w.Body))+1) // one more, so that the bar stays until the node answers
	w.Progress = func(sent int) { _ = progress.Set(sent) }
	receipt, err := c.Send(ctx, writer, w)
	_ = progress.Finish()
	if err != nil {
		return render.ErrorAbout(w.Label, c.ExplainSend(w.Board, err))
	}
	return c.Answer(receipt, func(p *render.Page) { render.Receipt(p, w.Label, receipt, c.Command) })
}

func (c *importCommand) follow(ctx context.Context, writer *client.Client, name string) error {
	var input *os.File
	if err := interruptible(ctx, func() (err error) { input, err = openInput(name); return err }); err != nil { // a named pipe waits for its writer
		return err
	}
	defer func() { _ = input.Close() }()
	return followLines(ctx, input, writer, &c.WriteFlags, c.newWrite(name))
}

func openInput(name string) (*os.File, error) {
	if name == standardInput {
		return os.Stdin, nil
	}
	return os.Open(name)
}

// readInput reads just enough of an oversized file for the client to refuse it.
func readInput(name string) ([]byte, error) {
	file, err := openInput(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, wire.MaxBody+1))
}
