// Package durable makes files and directories that survive a power cut. It uses only the standard library, so that
// a client can share it with the store.
package durable

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// WriteFile makes or replaces a file for its owner alone, durably, and so that it is never seen half written.
// If write fails, the path is left as it was.
//
// The file is written beside its path as ".NAME-" and some digits, which a process that is killed leaves behind.
func WriteFile(path string, write func(*os.File) error) error {
	file, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+"-*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	if err := errors.Join(write(file), file.Sync(), file.Close()); err != nil {
		return err
	}
	if err := os.Rename(file.Name(), path); err != nil {
		return err
	}
	return SyncDir(filepath.Dir(path))
}

// RemoveUnfinished removes what killed processes left of their [WriteFile] to a path.
func RemoveUnfinished(path string) {
	dir := filepath.Dir(path)
	entries, _ := os.ReadDir(dir) // what stays only takes room
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), "."+filepath.Base(path)+"-") {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

// MakeDir makes a directory for its owner alone, and syncs the parent of each level that it adds.
func MakeDir(path string) error {
	parent := filepath.Dir(filepath.Clean(path))
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) || parent == path {
		return err
	}
	if err := MakeDir(parent); err != nil {
		return err
	}
	if err := os.MkdirAll(path, 0o700); err != nil { // Mkdir would refuse "new/.", or one that has just appeared
		return err
	}
	return SyncDir(parent)
}

// SyncDir makes a directory's entries durable.
func SyncDir(path string) error {
	if runtime.GOOS == "windows" { // which cannot sync a directory
		return nil
	}
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
