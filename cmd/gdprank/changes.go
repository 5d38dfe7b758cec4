package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"gdprank/cmd/gdprank/internal/render"
	"gdprank/node/client"
	"gdprank/node/feed"
	"gdprank/node/wire"
	"gdprank/store/durable"
)

type changesCommand struct {
	Follow     bool   `short:"f" help:"Wait for more at the end, until Ctrl-C, and fail over for as long as it takes."`
	CursorFile string `placeholder:"FILE" help:"Resume from the cursor in this file, and save it there after each page is printed."`
	After      string `placeholder:"CURSOR" help:"Start after this cursor, or with now at the end, unless the cursor file has one."`
	Partition  string `placeholder:"I/N" help:"Only the figures of the countries that hash to I, from 0 to N-1."`
	Board      string `placeholder:"BOARD" help:"Only the ingestions of that series."`
	NodeFlags
	JSON bool `hidden:""` // accepted and ignored: the output is always JSON
}

func (*changesCommand) Help() string {
	return `Each ingestion, retraction and withdrawal is a line of JSON. A cursor is good on any node of the cluster.

Examples:

  gdprank changes
  gdprank changes --follow --cursor-file cursor --node http://db1:7480 --node http://db2:7480
  gdprank changes --follow --after now --board gdp --partition 0/4`
}

func (c *changesCommand) Run(ctx context.Context) error {
	saved, err := c.loadCursor()
	if _, malformed := feed.ParseCursor(c.After); saved == "" && malformed == nil {
		saved = c.After // saved at once, so that the next run resumes here even if no event comes
	}
	if err == nil {
		err = c.saveCursor(saved) // a file that cannot be written is found before anything is printed
	}
	if err != nil {
		return err
	}
	node, err := c.Connect(client.Config{OnRetry: retryNotices()})
	if err != nil {
		return err
	}
	// A reader that has gone, as head does, ends the command as Ctrl-C would.
	signal.Ignore(syscall.SIGPIPE)
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	onHangup(func() { stop(syscall.EPIPE) })

	wanted := client.Feed{After: cmp.Or(saved, c.After), Board: c.Board, Partition: c.Partition, Follow: c.Follow}
	for page, err := range node.Changes(ctx, wanted) {
		if err == nil {
			err = printEvents(page.Events)
		}
		if err == nil {
			err = c.saveCursor(page.Next)
		}
		switch {
		case err == nil:
		case errors.Is(err, syscall.EPIPE), errors.Is(err, context.Canceled) && (c.Follow || errors.Is(context.Cause(ctx), syscall.EPIPE)):
			return nil
		default:
			return err
		}
	}
	return nil
}

func printEvents(events []wire.Event) error {
	p := render.NewPage()
	for _, event := range events {
		if err := p.SayJSON(event); err != nil {
			return err
		}
	}
	return p.Print()
}

// loadCursor returns the saved cursor, or "". If the file is a symbolic link, it points c.CursorFile at the target,
// since a save would replace the link itself.
func (c *changesCommand) loadCursor() (string, error) {
	info, err := os.Stat(c.CursorFile)
	if c.CursorFile == "" || errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if err == nil && !info.Mode().IsRegular() {
		return "", fmt.Errorf("--cursor-file: %s is not a plain file", c.CursorFile)
	}
	if c.CursorFile, err = filepath.EvalSymlinks(c.CursorFile); err != nil {
		return "", fmt.Errorf("--cursor-file: %w", err)
	}
	content, err := os.ReadFile(c.CursorFile)
	cursor := strings.TrimSpace(string(content))
	if _, malformed := feed.ParseCursor(cursor); err == nil && cursor != "" && malformed != nil {
		return "", fmt.Errorf("--cursor-file: %s holds no cursor: %w", c.CursorFile, malformed)
	}
	return cursor, err
}

func (c *changesCommand) saveCursor(cursor string) error {
	if c.CursorFile == "" {
		return nil
	}
	_ = os.Stdout.Sync() // if output goes to a file, the events must reach the disk before their cursor
	err := durable.WriteFile(c.CursorFile, func(file *os.File) error {
		_, err := fmt.Fprintln(file, cursor)
		return err
	})
	if err != nil {
		return fmt.Errorf("cannot save the cursor in %s: %w", c.CursorFile, err)
	}
	return nil
}
