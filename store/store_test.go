package store

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	bolt "go.etcd.io/bbolt"

	"gdprank/crdt"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// load opens a store, and returns the encoded records in the order of their dots.
func load(dir string) (s *Store, held crdt.Vector, records [][]byte, err error) {
	if _, err = Verify(dir, func(r crdt.Record) { records = append(records, bytes.Clone(r.Encoded)) }); err == nil {
		s, held, err = Open(dir)
	}
	return s, held, records, err
}

// filled returns a closed store of three origins' records, of which every 50th spans several pages.
func filled(t *testing.T, count int) (dir string, want [][]byte) {
	dir = t.TempDir()
	if err := Create(dir); err != nil {
		t.Fatal(err)
	}
	s, held, _, _ := load(dir)
	r := rand.New(rand.NewPCG(1, 0))
	var all, batch []crdt.Record
	for i := range count {
		dot := crdt.Dot{Origin: crdt.Origin(1 + r.IntN(3))}
		dot.Number = held[dot.Origin] + 1
		held.Raise(dot)
		batch = append(batch, crdt.Seal(dot, 1, make([]byte, 60+9000*(i%50/49))))
		if i%40 == 0 || i == count-1 {
			if err := s.Append(batch); err != nil {
				t.Fatal(err)
			}
			all, batch = append(all, batch...), nil
		}
	}
	slices.SortFunc(all, func(a, b crdt.Record) int { return a.Compare(b.Dot) })
	for _, record := range all {
		want = append(want, record.Encoded)
	}
	if err := s.Close(); err != nil {
		t.Fatal(err)
	}
	return dir, want
}

func TestRecordsComeBackAndReadsKeepToTheirBudget(t *testing.T) {
	dir, want := filled(t, 300)
	s, held, got, err := load(dir)
	if err != nil || !reflect.DeepEqual(got, want) || held.Beyond(nil) != 300 {
		t.Fatalf("%d of %d records came back: %v", len(got), len(want), err)
	}
	defer func() { _ = s.Close() }()
	first := crdt.Dot{Origin: 1, Number: 2}
	for budget, count := range map[int]int{0: 1, 2*len(want[1]) + 1: 2, 1 << 20: 4} {
		if records := must(s.Read(first, 5, budget)); len(records) != count || !bytes.Equal(records[0].Encoded, want[1]) {
			t.Errorf("a budget of %d gave %d records, want %d", budget, len(records), count)
		}
	}
	if _, err := s.Read(first, held[1]+1, 1<<30); err == nil {
		t.Error("a read past an origin's end gave no error")
	}
	if _, _, _, err := load(dir); err == nil || !strings.Contains(err.Error(), "in use") {
		t.Errorf("a second open gave %v", err)
	}
}

func readAll(s *Store, held crdt.Vector) (all [][]byte) {
	for _, last := range held.Dots() {
		for _, record := range must(s.Read(crdt.Dot{Origin: last.Origin, Number: 1}, last.Number, 1<<30)) {
			all = append(all, record.Encoded)
		}
	}
	return all
}

func TestALargeStoreStartsWithoutItsLeavesAndNeverTakesAPartOfOneForFree(t *testing.T) {
	defer func(usual int64) { largeStore = usual }(largeStore)
	largeStore = 0
	dir, want := filled(t, 3000)
	path, pageSize := filepath.Join(dir, FileName), os.Getpagesize()
	s, held, err := Open(dir)
	if err != nil || must(newestMeta(s.file)).freelist == noFreelist || !reflect.DeepEqual(readAll(s, held), want) {
		t.Fatalf("it opens with %v, and holds %v", err, held)
	}
	must(0, s.Close())
	whole := must(os.ReadFile(path))
	newest := must(newestMeta(bytes.NewReader(whole)))
	list := whole[int(newest.freelist)*pageSize:]
	tried := 0
	for id := uint64(2); id < newest.pages/2; id++ {
		if head := whole[int(id)*pageSize:]; native.Uint64(head) == id && native.Uint32(head[12:]) > 0 { // it runs on
			native.PutUint16(list[10:], 1)
			native.PutUint64(list[headerSize:], id+1)
			must(0, os.WriteFile(path, whole[:int(newest.pages)*pageSize], 0o600))
			_, fully := Verify(dir, func(crdt.Record) {})
			if _, quickly := inspect(path, nil); fully != nil && quickly == nil {
				t.Fatalf("page %d is in use and listed as free, and a start does not see it", id+1)
			} else if fully != nil {
				tried++
			}
		}
	}
	if tried < 10 {
		t.Errorf("only %d pages in use were tried", tried)
	}
}

func TestALargeStoreFindsTheEndOfEachOriginWhereverItLiesInALeaf(t *testing.T) {
	defer func(usual int64) { largeStore = usual }(largeStore)
	largeStore = 0
	r, dir, want := rand.New(rand.NewPCG(5, 0)), t.TempDir(), crdt.Vector{}
	var records []crdt.Record
	for range 300 {
		origin := crdt.Origin(r.Uint64())
		want[origin] = 1 + r.Uint64N(1<<r.IntN(9))
		for number := range want[origin] {
			records = append(records, crdt.Seal(crdt.Dot{Origin: origin, Number: number + 1}, 1, make([]byte, 60)))
		}
	}
	must(0, build(dir, func(s *Store) error { return s.Append(records) }))
	if held := must(inspect(filepath.Join(dir, FileName), nil)); !reflect.DeepEqual(held, want) {
		t.Errorf("a start finds %d records of %d", held.Beyond(nil), len(records))
	}
}

// A commit frees all the pages that a leaf says it has, so the leaves that it may rewrite must be sound.
func TestALargeStoreIsRefusedIfTheLastLeafOfAnOriginClaimsAPageTooMany(t *testing.T) {
	defer func(usual int64) { largeStore = usual }(largeStore)
	largeStore = 0
	dir, _ := filled(t, 3000)
	path, pageSize := filepath.Join(dir, FileName), os.Getpagesize()
	whole, tried := must(os.ReadFile(path)), 0
	for _, last := range must(Verify(dir, func(crdt.Record) {})).Dots() {
		for at := 2 * pageSize; at < len(whole); at += pageSize {
			head := whole[at:]
			if native.Uint64(head) != uint64(at/pageSize) || native.Uint16(head[8:]) != leafFlag ||
				!bytes.Contains(head[:(1+int(native.Uint32(head[12:])))*pageSize], last.Append(nil)) {
				continue
			}
			damaged := bytes.Clone(whole)
			damaged[at+12]++
			must(0, os.WriteFile(path, damaged, 0o600))
			if _, fully := Verify(dir, func(crdt.Record) {}); fully == nil { // an old copy of the leaf
				continue
			}
			tried++
			if _, err := inspect(path, nil); err == nil {
				t.Errorf("the leaf of %v claims a page too many, and a start does not see it", last)
			}
		}
	}
	if tried != 3 {
		t.Errorf("%d leaves were tried, for three origins", tried)
	}
}

// Each damaged file must be refused and left as it is, or else hold the same records.
func TestDamageIsNeverMisreadOrChanged(t *testing.T) {
	defer func(usual int64) { largeStore = usual }(largeStore)
	for _, count := range []int{3, 150, 151} { // a bucket within its parent's page, a tree, and one that counts as large
		large := count == 151
		if large {
			largeStore = 0
		}
		dir, want := filled(t, count)
		path := filepath.Join(dir, FileName)
		whole, file, refused := must(os.ReadFile(path)), must(os.OpenFile(path, os.O_WRONLY, 0)), 0
		t.Cleanup(func() { _ = file.Close() })
		whole = whole[:(len(bytes.TrimRight(whole, "\x00"))/os.Getpagesize()+2)*os.Getpagesize()] // the rest was never written
		try := func(damaged []byte, what string, at int) {
			_, err := file.WriteAt(damaged, 0)
			if err := errors.Join(err, file.Truncate(int64(len(damaged)))); err != nil {
				t.Fatal(err)
			}
			var got [][]byte
			_, err = Verify(dir, func(r crdt.Record) { got = append(got, bytes.Clone(r.Encoded)) })
			if err == nil && !reflect.DeepEqual(got, want) {
				t.Fatalf("%s at %d: misread as %d records", what, at, len(got))
			}
			s, held, startErr := Open(dir) // bbolt walks the tree by itself now, and panics if it is unsound
			if startErr == nil {
				startErr = s.Check(t.Context(), held)
				served := startErr == nil && reflect.DeepEqual(readAll(s, held), want)
				must(0, s.Close())
				if large && served { // a start need not mind a flaw in a leaf that changes no record
					return
				}
			}
			if (err == nil) != (startErr == nil) {
				t.Fatalf("%s at %d: verifying gives %v, and a start %v", what, at, err, startErr)
			}
			if err == nil {
				return
			}
			refused++
			if !strings.Contains(err.Error(), FileName) || !strings.Contains(startErr.Error(), FileName) || !bytes.Equal(must(os.ReadFile(path)), damaged) {
				t.Fatalf("%s at %d: the file is changed, or not named in %q", what, at, err)
			}
		}
		r, pageSize := rand.New(rand.NewPCG(2, 0)), os.Getpagesize()
		for page := 0; page < len(whole); page += pageSize {
			try(whole[:page], "a cut", page)
			if !slices.ContainsFunc(whole[page:page+pageSize], func(b byte) bool { return b != 0 }) {
				continue
			}
			for at := page; at < page+pageSize; at += 1 + (at-page)/48*r.IntN(120) { // every byte of the head, and some more
				flipped := bytes.Clone(whole)
				flipped[at] ^= 1 << r.IntN(8)
				try(flipped, "a flipped bit", at)
			}
			try(slices.Concat(whole[:page], make([]byte, pageSize), whole[page+pageSize:]), "a zeroed page", page)
		}
		if refused < 100 {
			t.Errorf("only %d damaged files were refused", refused)
		}
	}
}

func TestANewerFormatIsRefused(t *testing.T) {
	dir := t.TempDir()
	db := must(bolt.Open(filepath.Join(dir, FileName), 0o600, nil))
	err := db.Update(func(tx *bolt.Tx) error {
		_, err := tx.CreateBucket([]byte(bucketPrefix + "2"))
		return err
	})
	if err := errors.Join(err, db.Close()); err != nil {
		t.Fatal(err)
	}
	if _, _, _, err := load(dir); err == nil || !strings.Contains(err.Error(), "version 2") {
		t.Errorf("got %v", err)
	}
}

// appending stands for writes that go on during a backup.
type appending struct {
	io.Writer
	store *Store
	count uint64
}

func (a *appending) Write(b []byte) (int, error) {
	a.count++
	if err := a.store.Append([]crdt.Record{crdt.Seal(crdt.Dot{Origin: 9, Number: a.count}, 1, nil)}); err != nil {
		return 0, err
	}
	return a.Writer.Write(b)
}

func TestBackupRestoresAndADamagedOneLeavesNothing(t *testing.T) {
	dir, want := filled(t, 600)
	s, held, _, _ := load(dir)
	var backup bytes.Buffer
	if err := errors.Join(s.Backup(&appending{Writer: &backup, store: s}, held), s.Close()); err != nil {
		t.Fatal(err)
	}
	whole, to := backup.Bytes(), t.TempDir()
	flipped := bytes.Clone(whole)
	flipped[len(whole)/2] ^= 1
	for _, damaged := range [][]byte{nil, flipped, whole[:len(whole)-len(want[len(want)-1])-4], slices.Concat(whole, []byte{0})} {
		if err := Restore(bytes.NewReader(damaged), to); err == nil || len(must(os.ReadDir(to))) > 0 {
			t.Errorf("a damaged backup of %d bytes gave %v, and left %v", len(damaged), err, must(os.ReadDir(to)))
		}
	}
	if err := Restore(&backup, to); err != nil {
		t.Fatal(err)
	}
	s, _, got, err := load(to)
	if err != nil || !reflect.DeepEqual(got, want) || s.Close() != nil {
		t.Errorf("%d of %d records were restored: %v", len(got), len(want), err)
	}
}

func TestAStartFlushesTheLastCommitAgain(t *testing.T) {
	dir, _ := filled(t, 3)
	path, longAgo := filepath.Join(dir, FileName), time.Unix(1e9, 0)
	before := must(os.ReadFile(path))
	must(0, os.Chtimes(path, longAgo, longAgo))
	s, _, err := Open(dir)
	must(0, errors.Join(err, s.Close()))
	if must(os.Stat(path)).ModTime().Equal(longAgo) || !bytes.Equal(must(os.ReadFile(path)), before) {
		t.Error("the start wrote nothing, or changed a byte")
	}
}

func TestAStoreThatLosesItsHeadBlocksNobody(t *testing.T) {
	for _, options := range []bolt.Options{{ReadOnly: true}, {}} { // as it is checked, and as it is used
		dir, _ := filled(t, 10)
		s := must(openStore(filepath.Join(dir, FileName), options))
		must(0, os.Truncate(s.path, 0))
		for range 2 {
			var told error
			s.Damaged = func(err error) { told = err }
			if _, err := s.Read(crdt.Dot{Origin: 1, Number: 1}, 1, 0); !errors.As(err, new(*DamageError)) || !errors.Is(told, err) {
				t.Errorf("a read gave %v, and told of %v", err, told)
			}
		}
		must(0, s.Close())
	}
}
