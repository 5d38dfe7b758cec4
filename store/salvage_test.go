package store

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"gdprank/crdt"
)

// A sampleFile is the file of a store that was written in many commits, so that its free pages hold old copies.
type sampleFile struct {
	t       *testing.T
	file    []byte
	records []crdt.Record
}

func (w sampleFile) check(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func sampleFileOf(t *testing.T, records []crdt.Record) sampleFile {
	w, dir := sampleFile{t: t, records: records}, t.TempDir()
	w.check(build(dir, func(s *Store) error {
		s.db.NoSync, s.db.AllocSize = true, diskBlock
		for commit := range slices.Chunk(records, 3) {
			w.check(s.Append(commit))
		}
		return nil
	}))
	var err error
	w.file, err = os.ReadFile(filepath.Join(dir, FileName))
	w.check(err)
	return w
}

// mixedRecords are of three origins, and some span several pages. Each payload starts with its place, as <007>.
func mixedRecords(n int) (records []crdt.Record) {
	random, held := rand.New(rand.NewPCG(1, 2)), crdt.Vector{}
	for i := range n {
		origin := crdt.Origin(1+i%3) << 60
		held[origin]++
		payload := append(fmt.Appendf(nil, "<%03d>", i), bytes.Repeat([]byte("x"), []int{20, 60, 300, 9000}[random.IntN(31)/10])...)
		records = append(records, crdt.Seal(crdt.Dot{Origin: origin, Number: held[origin]}, 1, payload))
	}
	return records
}

// salvageFrom returns the report, and the records of the new store by payload.
func (w sampleFile) salvageFrom(file io.ReaderAt, size int) (Salvaged, map[string]crdt.Dot) {
	w.t.Helper()
	dir, dots := w.t.TempDir(), map[string]crdt.Dot{}
	report, err := Salvage(w.t.Context(), file, int64(size), dir, func(crdt.Record) time.Time { return time.Time{} })
	w.check(err)
	held, err := Verify(dir, func(r crdt.Record) { dots[string(r.Payload)] = r.Dot })
	w.check(err)
	if !maps.Equal(held, report.Held) {
		w.t.Fatalf("the store holds %v, and the report says %v", held, report.Held)
	}
	return report, dots
}

func (w sampleFile) salvage(file []byte) (Salvaged, map[string]crdt.Dot) {
	w.t.Helper()
	return w.salvageFrom(bytes.NewReader(file), len(file))
}

func spoil(file []byte, place int) []byte {
	return bytes.ReplaceAll(file, fmt.Appendf(nil, "<%03d>", place), []byte("<???>"))
}

func TestSalvageFindsEverySoundRecordAndNeverHidesALoss(t *testing.T) {
	w, random := sampleFileOf(t, mixedRecords(150)), rand.New(rand.NewPCG(3, 4))
	used := len(bytes.TrimRight(w.file, "\x00"))
	for trial := range 120 {
		file, at := bytes.Clone(w.file), random.IntN(used)
		switch trial % 4 {
		case 0:
			file[at] ^= 1 << random.IntN(8)
		case 1:
			clear(file[at-at%diskBlock:][:512])
		case 2:
			clear(file[at:min(len(file), at+random.IntN(3*diskBlock))])
		case 3:
			file = file[:max(at, 5*diskBlock)]
		}
		report, dots := w.salvage(file)
		lost := uint64(0)
		for _, record := range w.records {
			_, recovered := dots[string(record.Payload)]
			if recovered != bytes.Contains(file, record.Encoded) {
				t.Fatalf("trial %d: %.5s recovered: %v", trial, record.Payload, recovered)
			} else if !recovered {
				lost++
			}
		}
		if report.Recovered+lost != 150 || report.Lost > lost || report.Exact && report.Lost != lost {
			t.Fatalf("trial %d: %d are lost, and the report is %+v", trial, lost, report)
		}
	}
}

func TestSalvageLosesNothingToTornMetaPagesOrKeys(t *testing.T) {
	w := sampleFileOf(t, mixedRecords(30))
	page := os.Getpagesize()
	for _, torn := range [][]int{{0}, {page}, {0, page}} {
		file := bytes.Clone(w.file)
		for _, at := range torn {
			clear(file[at : at+512])
		}
		if report, _ := w.salvage(file); report.Recovered != 30 || report.Lost+report.Renumbered > 0 || report.Exact {
			t.Errorf("with %v torn: %+v", torn, report)
		}
	}
	lone := crdt.Seal(crdt.Dot{Origin: 9 << 60, Number: 1}, 1, []byte("lone"))
	w = sampleFileOf(t, append(w.records, lone))
	file := bytes.ReplaceAll(w.file, lone.Append(nil), crdt.Dot{Origin: 10 << 60, Number: 1}.Append(nil))
	if report, dots := w.salvage(file); dots["lone"] != lone.Dot || report.Lost > 0 {
		t.Errorf("with a damaged key: %+v", report)
	}
}

func TestARenumberedDotMeansOneRecordInEverySalvage(t *testing.T) {
	w, meaning := sampleFileOf(t, mixedRecords(30)), map[crdt.Dot]string{}
	for _, record := range w.records {
		meaning[record.Dot] = string(record.Payload)
	}
	for _, file := range [][]byte{spoil(w.file, 6), spoil(w.file, 9), spoil(spoil(w.file, 6), 15), spoil(spoil(w.file, 3), 6)} {
		_, dots := w.salvage(file)
		for payload, dot := range dots {
			if meant, known := meaning[dot]; known && meant != payload {
				t.Fatalf("%v means both %.5s and %.5s", dot, meant, payload)
			}
			meaning[dot] = payload
		}
	}
	report, _ := w.salvage(spoil(spoil(w.file, 6), 29))
	again, _ := w.salvage(spoil(spoil(w.file, 6), 29))
	gaps := []Gap{{Origin: "1000000000000000", First: 3, Last: 3}, {Origin: "3000000000000000", First: 10, Last: 10}}
	if !maps.Equal(report.Held, again.Held) || !slices.Equal(report.Gaps, gaps) || report.Renumbered != 7 || !report.Exact {
		t.Errorf("%+v, and then %+v", report, again)
	}
}

func TestSalvageLeavesOutACommitThatIsKnownToHaveFailed(t *testing.T) {
	w := sampleFileOf(t, mixedRecords(30))
	failed := crdt.Seal(crdt.Dot{Origin: 1 << 60, Number: 11}, 1, []byte("failed"))
	file := slices.Concat(spoil(w.file, 4), failed.Append(nil), failed.Encoded)
	if report, _ := w.salvage(file); report.Recovered != 29 || report.Uncommitted != 1 {
		t.Errorf("with both meta pages: %+v", report)
	}
	clear(file[:512])
	if report, _ := w.salvage(file); report.Recovered != 30 || report.Unconfirmed == 0 {
		t.Errorf("with one: %+v", report)
	}
}

func TestSalvageTakesNoPayloadForARecord(t *testing.T) {
	inner := crdt.Seal(crdt.Dot{Origin: 7, Number: 1}, 2, []byte("inner"))
	w := sampleFileOf(t, append(mixedRecords(3), crdt.Seal(crdt.Dot{Origin: 8, Number: 1}, 1, append([]byte("<003>"), inner.Encoded...))))
	clear(w.file[:2*os.Getpagesize()]) // so that no list of commits helps
	for _, file := range [][]byte{w.file, spoil(w.file, 3)} {
		if report, _ := w.salvage(file); report.Held.Covers(inner.Dot) || report.Recovered+report.Lost != 4 {
			t.Errorf("%+v", report)
		}
	}
}

// A badDisk fails every read that touches one block.
type badDisk struct {
	file  []byte
	block int64
}

func (d badDisk) ReadAt(p []byte, offset int64) (int, error) {
	if offset < d.block+diskBlock && offset+int64(len(p)) > d.block {
		return 0, syscall.EIO
	}
	return bytes.NewReader(d.file).ReadAt(p, offset)
}

func TestSalvageReadsPastABadBlockAndAcrossItsWindow(t *testing.T) {
	large := crdt.Seal(crdt.Dot{Origin: 5, Number: 1}, 1, make([]byte, 2*scanWindow))
	w := sampleFileOf(t, append(mixedRecords(30), large))
	if report, _ := w.salvageFrom(badDisk{w.file, 0}, len(w.file)); report.Recovered != 31 || report.Unreadable != diskBlock {
		t.Errorf("%+v", report)
	}
	for before := range longestHead {
		if report, _ := w.salvage(append(make([]byte, scanWindow-before), w.records[0].Encoded...)); report.Recovered != 1 {
			t.Errorf("%d bytes before the window's end: %+v", before, report)
		}
	}
}

func TestSalvageMakesNoStoreOfNothing(t *testing.T) {
	for _, file := range [][]byte{nil, make([]byte, 10_000), spoil(sampleFileOf(t, mixedRecords(1)).file, 0)} {
		dir := t.TempDir()
		_, err := Salvage(t.Context(), bytes.NewReader(file), int64(len(file)), dir, nil)
		if entries, _ := os.ReadDir(dir); !errors.Is(err, ErrNothingToSalvage) || len(entries) > 0 {
			t.Errorf("%d bytes: %v, %v", len(file), err, entries)
		}
	}
}
