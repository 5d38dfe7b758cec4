package store

import (
	"bytes"
	"context"
	"io"
	"math"

	"github.com/vmihailenco/msgpack/v5"

	"gdprank/crdt"
	"gdprank/crdt/pack"
)

// Every record that [crdt.Seal] makes starts with an array of six and the version, and has the header of its checksum
// six bytes before its end. The latter is never valid UTF-8, so no source can hold a whole record.
var (
	recordStart    = []byte{0x96, 0x01}
	checksumHeader = []byte{0xc4, 0x04}
)

const (
	trailerSize = 6  // the checksum and its header
	longestHead = 32 // of a record, up to its payload
	scanWindow  = 1 << 20
	diskBlock   = 4096
)

// A failingFile reads a block that the disk cannot deliver as zeros.
type failingFile struct {
	file       io.ReaderAt
	size       int64
	unreadable map[int64]bool // by offset
}

// ReadAt implements [io.ReaderAt], and never fails.
func (f *failingFile) ReadAt(buffer []byte, offset int64) (int, error) {
	f.read(buffer, offset)
	return len(buffer), nil
}

// read fills a buffer, with zeros past the end of the file.
func (f *failingFile) read(buffer []byte, offset int64) {
	if n, err := f.file.ReadAt(buffer, offset); err == nil || err == io.EOF {
		clear(buffer[n:])
		return
	}
	for len(buffer) > 0 {
		block := offset - offset%diskBlock
		part := buffer[:min(int64(len(buffer)), block+diskBlock-offset)]
		if n, err := f.file.ReadAt(part, offset); err != nil {
			clear(part[n:])
			if err != io.EOF {
				f.unreadable[block] = true
			}
		}
		buffer, offset = buffer[len(part):], offset+int64(len(part))
	}
}

// A scanner finds records in the bytes of a file, with no help from its pages.
type scanner struct {
	file     *failingFile
	window   []byte
	windowAt int64
}

// from returns the bytes from an offset on: at least the given number, unless they would pass end.
func (s *scanner) from(offset, least, end int64) []byte {
	if offset < s.windowAt || min(offset+least, end) > s.windowAt+int64(len(s.window)) {
		size := min(max(least, scanWindow), end-offset)
		if int64(cap(s.window)) < size {
			s.window = make([]byte, size)
		}
		s.window, s.windowAt = s.window[:size], offset
		s.file.read(s.window, offset)
	}
	return s.window[offset-s.windowAt : min(int64(len(s.window)), end-s.windowAt)]
}

// A candidate is what looks like a record in the file. If its checksum is wrong, only the dot is set.
type candidate struct {
	crdt.Record
	sound      bool
	start, end int64
}

// scan visits the records between two offsets. A candidate's bytes are valid only during the call.
//
// The store writes each record after its key, and a key that agrees with what follows marks a record even if that
// is damaged. A sound record needs no key, since the damage may have hit just that. But bytes inside another record
// are figures and sources, whatever they look like: those of a sound record are skipped, and in those of a damaged
// one, which may be an old copy on pages that were used again, only a record with its key counts.
func (s *scanner) scan(ctx context.Context, start, end int64, visit func(candidate) error) error {
	var damagedUntil int64
	for at := start; at+crdt.LeastRecord <= end && ctx.Err() == nil; {
		ahead := s.from(at, crdt.LeastRecord, end)
		skip := bytes.Index(ahead, recordStart)
		if skip < 0 {
			at += int64(len(ahead) - 1)
			continue
		}
		at += int64(skip)
		dot, size := readHead(s.from(at, longestHead, end))
		keyed := size > 0 && s.holds(at-keySize, dot.Append(nil))
		found := candidate{Record: crdt.Record{Dot: dot}, start: at, end: at + size}
		if size > 0 && (keyed || at >= damagedUntil) && found.end <= end && s.holds(found.end-trailerSize, checksumHeader) {
			if record, err := crdt.Unseal(s.from(at, size, end)[:size]); err == nil {
				found.Record, found.sound = record, true
			}
		}
		if found.sound || keyed {
			if err := visit(found); err != nil {
				return err
			}
		}
		switch {
		case found.sound:
			at = found.end
		case keyed:
			damagedUntil = max(damagedUntil, found.end)
			at++
		default:
			at++
		}
	}
	return ctx.Err()
}

// holds reports whether the file has some bytes at an offset. It does not move the window.
func (s *scanner) holds(offset int64, want []byte) bool {
	if offset < 0 {
		return false
	}
	if inside := offset - s.windowAt; inside >= 0 && inside+int64(len(want)) <= int64(len(s.window)) {
		return bytes.HasPrefix(s.window[inside:], want)
	}
	got := make([]byte, len(want))
	s.file.read(got, offset)
	return bytes.Equal(got, want)
}

// readHead returns the dot and the size that the start of a record declares. The size is 0 if it is no such start.
func readHead(head []byte) (dot crdt.Dot, size int64) {
	r := pack.NewReader(head[len(recordStart):])
	dot = crdt.Dot{Origin: crdt.Origin(r.Uint(math.MaxUint64)), Number: r.Uint(math.MaxInt64)}
	r.Uint(math.MaxUint8) // the kind
	rest := bytes.NewReader(r.Rest())
	payload, err := msgpack.NewDecoder(rest).DecodeBytesLen()
	if r.Err() != nil || err != nil || dot.Number == 0 || payload < 0 || payload > crdt.LargestRecord {
		return dot, 0
	}
	return dot, int64(len(head) - rest.Len() + payload + trailerSize)
}
