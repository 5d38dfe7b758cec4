package store

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gdprank/store/index"
)

const indexEntries = 600

func valueOf(i int) string { return fmt.Sprint(i, strings.Repeat("v", 1000)) }

func saveEntries(x *index.Index, first, step int) error {
	batch := x.NewBatch()
	batch.Close()
	for i := first; i < indexEntries; i += step {
		batch.Put(fmt.Sprint("k", i), valueOf(i))
	}
	x.Commit(batch)
	x.Freeze()
	return x.Save()
}

// readAndWrite returns an error if an index file is found damaged, and fails the test if it is misread.
func readAndWrite(t *testing.T, dir, damage string) error {
	file := NewIndexFile(dir)
	defer func() { must(0, file.Close()) }()
	x := index.New(file)
	err := x.Load()
	if err == nil {
		err = saveEntries(x, 0, 97)
	}
	if err != nil {
		return err
	}
	view := x.View()
	defer view.Close()
	var found, wrong int
	for i := range indexEntries {
		value, ok := view.Get(fmt.Sprint("k", i))
		if ok {
			found++
		}
		if ok && value != valueOf(i) {
			wrong++
		}
	}
	// A file that seems new is of no harm: it lacks the vector, so it is rebuilt.
	if seemsNew := found == indexEntries/97+1; view.Err() == nil && (wrong > 0 || found < indexEntries && !seemsNew) {
		t.Fatalf("%s: %d entries were found, %d of them wrong", damage, found, wrong)
	}
	return view.Err()
}

func TestADamagedIndexIsNeverMisread(t *testing.T) {
	dir := t.TempDir()
	file, path := NewIndexFile(dir), filepath.Join(dir, IndexName)
	x := index.New(file)
	must(0, errors.Join(saveEntries(x, 0, 2), saveEntries(x, 1, 2), file.Close()))
	whole, pageSize := must(os.ReadFile(path)), os.Getpagesize()
	whole = whole[:(len(bytes.TrimRight(whole, "\x00"))/pageSize+2)*pageSize]
	r, noticed := rand.New(rand.NewPCG(1, 0)), 0
	try := func(damaged []byte, damage string) {
		must(0, os.WriteFile(path, damaged, 0o600))
		if err := readAndWrite(t, dir, damage); errors.Is(err, index.ErrDamaged) {
			noticed++
		} else if err != nil {
			t.Fatalf("%s: %v", damage, err)
		}
	}
	try(nil, "an empty file")
	try(whole[:len(whole)/2], "a cut")
	for page := 0; page < len(whole); page += pageSize {
		flips := r.IntN(6) / 5
		if flags := native.Uint16(whole[page+8:]); native.Uint64(whole[page:]) == uint64(page/pageSize) && flags != leafFlag {
			flips = 8 // a meta page, a branch or the free list
		}
		for range flips {
			at, flipped := page+r.IntN(80), bytes.Clone(whole)
			flipped[at] ^= 1 << r.IntN(8)
			try(flipped, fmt.Sprint("a flipped bit at ", at))
		}
	}
	if noticed < 30 {
		t.Errorf("only %d kinds of damage were noticed", noticed)
	}
}

// bbolt 1.3 fails this: after such a commit, its list of free pages has pages that the reader, or the tree, still uses.
func TestAFailedCommitBesideAReaderFreesNoPageInUse(t *testing.T) {
	file := NewIndexFile(t.TempDir())
	defer func() { must(0, file.Close()) }()
	fill := func(letter string) error {
		return file.Write(func(w index.Writer) (err error) {
			for i := range 200 {
				err = errors.Join(err, w.Put(fmt.Sprintf("k%03d", i), bytes.Repeat([]byte(letter), 1000)))
			}
			return err
		})
	}
	must(0, fill("a"))
	reader := must(file.Read())
	defer reader.Close()
	must(0, fill("b"))

	descriptor := *file.handle.file
	readOnly := must(os.Open(file.path))
	defer func() { must(0, readOnly.Close()) }()
	*file.handle.file = *readOnly // so that bbolt's writes fail
	err := fill("c")
	*file.handle.file = descriptor
	if err == nil {
		t.Fatal("the commit did not fail")
	}

	must(0, errors.Join(fill("d"), fill("e")))
	for i := range 200 {
		if _, block, err := reader.Seek(fmt.Sprintf("k%03d", i)); err != nil || block != strings.Repeat("a", 1000) {
			t.Fatalf("the reader finds %.5q under key %d: %v", block, i, err)
		}
	}
}

func TestAnIndexThatLosesItsHeadBlocksNobody(t *testing.T) {
	for name, damage := range map[string]func(*os.File) error{
		"truncated": func(f *os.File) error { return f.Truncate(0) },
		"zeroed":    func(f *os.File) error { _, err := f.WriteAt(make([]byte, 2*os.Getpagesize()), 0); return err },
	} {
		file := NewIndexFile(t.TempDir())
		put := func(w index.Writer) error { return w.Put("k", []byte("v")) }
		must(0, file.Write(put))
		reader := must(file.Read())
		var first error
		inFlight := file.Write(func(w index.Writer) error {
			must(0, errors.Join(put(w), damage(file.handle.file)))
			_, first = file.Read() // bbolt panics with its lock held, which the commit and the open reader need
			return nil
		})
		reader.Close()
		_, second := file.Read()
		for i, err := range []error{first, inFlight, second, file.Write(put)} {
			if !errors.Is(err, index.ErrDamaged) {
				t.Errorf("%s: call %d gave %v", name, i+1, err)
			}
		}
		if err := errors.Join(file.Clear(), file.Write(put), file.Close()); err != nil {
			t.Errorf("%s: a new file gave %v", name, err)
		}
	}
}
