package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"gdprank/cmd/gdprank/internal/render"
	"gdprank/crdt"
	"gdprank/node/client"
	"gdprank/store"
	"gdprank/store/durable"
)

type backupCommand struct {
	File  string `arg:"" help:"The file to make."`
	Force bool   `help:"Replace the file if it exists, once the new copy is verified."`
	NodeFlags
	render.JSONFlag
}

func (*backupCommand) Help() string {
	return `Writes go on meanwhile. The file appears only when it is whole and every record's checksum holds.

Examples:

  gdprank backup monday.backup
  gdprank backup latest.backup --force --node https://db1:7480 --token-file token`
}

// Validate finds wrong usage.
func (c *backupCommand) Validate() error {
	if c.File == "-" {
		return errors.New("name a file: on standard output, a backup that broke off could pass for a whole one")
	}
	return nil
}

type backupSummary struct {
	File    string `json:"file"`
	Bytes   int64  `json:"bytes"`
	Records uint64 `json:"records"`
	Digest  string `json:"digest"`
}

func (c *backupCommand) Run(ctx context.Context, node *client.Client) error {
	if err := c.checkFile(); err != nil {
		return err
	}
	var summary backupSummary
	err := node.Backup(ctx, func(backup io.Reader) error {
		return durable.WriteFile(c.File, func(file *os.File) (err error) {
			if summary, err = c.copyVerified(file, backup); err != nil {
				return err
			}
			return c.checkFile() // it may have appeared meanwhile
		})
	})
	if err != nil {
		return render.Explain(err).Add("No backup was made.")
	}
	return c.Answer(summary, func(p *render.Page) {
		p.Done("Saved and verified %s: %s, %s, digest %.12s", c.File, render.Count(summary.Records, "record"), render.Count(summary.Bytes, "byte"), summary.Digest)
	})
}

func (c *backupCommand) checkFile() error {
	if _, err := os.Stat(filepath.Dir(c.File)); err != nil {
		return fmt.Errorf("cannot write in %s: %w", filepath.Dir(c.File), errors.Unwrap(err))
	}
	switch info, err := os.Lstat(c.File); {
	case errors.Is(err, os.ErrNotExist):
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s exists and is not a plain file: name a new file", c.File)
	case !c.Force:
		return fmt.Errorf("%s exists: name a new file, or pass --force to replace it", c.File)
	}
	return nil
}

// copyVerified reads the copy back from the file, so that a failed write is not mistaken for a damaged backup.
func (c *backupCommand) copyVerified(file *os.File, backup io.Reader) (backupSummary, error) {
	progress := render.NewProgress(c.File, -1)
	defer func() { _ = progress.Finish() }()
	size, err := io.Copy(io.MultiWriter(file, progress), backup)
	if err != nil {
		return backupSummary{}, err
	}
	held, err := store.ReadBackup(io.NewSectionReader(file, 0, size), func([]crdt.Record) error { return nil })
	if err != nil {
		return backupSummary{}, fmt.Errorf("what the node sent does not verify: %w", err)
	}
	return backupSummary{c.File, size, held.Beyond(nil), fmt.Sprintf("%x", held.Digest())}, nil
}
