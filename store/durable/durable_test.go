package durable

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestAFailedWriteLeavesTheOldFileAndNoOther(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "two", "levels") + "/." // as a script may spell it
	path := filepath.Join(dir, "file")
	write := func(text string, outcome error) error {
		return WriteFile(path, func(file *os.File) error {
			_, err := file.WriteString(text)
			return errors.Join(err, outcome)
		})
	}
	if err := errors.Join(MakeDir(dir), write("first", nil), write("second", nil)); err != nil {
		t.Fatal(err)
	}
	if err := write("third", os.ErrInvalid); !errors.Is(err, os.ErrInvalid) {
		t.Errorf("a failed write returned %v", err)
	}
	content, _ := os.ReadFile(path)
	entries, _ := os.ReadDir(dir)
	if string(content) != "second" || len(entries) != 1 {
		t.Errorf("the file holds %q, and the directory %v", content, entries)
	}
}
