package store

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"math"
	"os"
)

// The layout of a bbolt file. A page starts with its id, flags, count and overflow, which elements follow.
const (
	headerSize   = 16
	elementSize  = 16
	metaSize     = 64
	branchFlag   = 1
	leafFlag     = 2
	freelistFlag = 16
	bucketFlag   = 1
	bucketSize   = 16 // a bucket's root page and sequence
	maxDepth     = 64
	noFreelist   = math.MaxUint64
)

var native = binary.NativeEndian

// checkPages makes sure that bbolt can be trusted with a file. Left to itself, it answers a damaged newest meta page
// by dropping the last commit in silence, a truncated file with SIGBUS, and a damaged tree with a panic in a
// goroutine of its own, an endless descent, or by handing out pages that are in use.
//
// The keys inside a bucket are passed to visit, in order. If prefixSize is not allLeaves, the leaves, which are nearly all
// of a file, are skipped. The exceptions are the first leaf, and those that an append may rewrite: the last one of each
// key prefix, which is a key's first prefixSize bytes. So visit still gets the last key of each prefix.
func checkPages(file *os.File, prefixSize int, visit func(key []byte)) error {
	newest, err := newestMeta(file)
	if err != nil {
		return err
	}
	if info, err := file.Stat(); err != nil || uint64(info.Size())/newest.pageSize < newest.pages {
		return errors.New("it is cut short")
	}
	w := newWalk(file, newest.pageSize, newest.pages, prefixSize, visit)
	if err := errors.Join(w.tree(newest.root, nil, 0), w.checkSkipped()); err != nil || newest.freelist == noFreelist {
		return err
	}
	return w.freelist(newest.freelist)
}

const allLeaves = -1

type meta struct{ pageSize, root, freelist, pages, txid uint64 }

// newestMeta verifies both meta pages.
func newestMeta(file io.ReaderAt) (meta, error) {
	first, err := readMeta(file, 0)
	if err != nil {
		return meta{}, err
	}
	second, err := readMeta(file, first.pageSize)
	if first.txid > second.txid {
		return first, err
	}
	return second, err
}

func readMeta(file io.ReaderAt, offset uint64) (meta, error) {
	page := make([]byte, headerSize+metaSize)
	if _, err := file.ReadAt(page, int64(offset)); err != nil {
		return meta{}, errors.New("it is cut short")
	}
	m, sum := page[headerSize:], fnv.New64a()
	_, _ = sum.Write(m[:metaSize-8])
	if sum.Sum64() != native.Uint64(m[metaSize-8:]) || native.Uint32(m[8:]) < headerSize+metaSize {
		return meta{}, errors.New("a meta page's checksum is wrong")
	}
	return meta{
		pageSize: uint64(native.Uint32(m[8:])), root: native.Uint64(m[16:]), freelist: native.Uint64(m[32:]),
		pages: native.Uint64(m[40:]), txid: native.Uint64(m[48:]),
	}, nil
}

// A walk checks each page of a file's tree once, in order of key. The page at depth 0 lists the buckets.
type walk struct {
	file      io.ReaderAt
	pageSize  uint64
	visit     func(key []byte)
	seen      []bool // by page id
	leafDepth int    // of the first leaf inside a bucket, and so of all
	buffers   [maxDepth][]byte

	// The last bucket that was entered.
	bucketName     string
	bucketSequence uint64

	// These are used only if leaves are skipped.
	prefixSize int
	unread     []bool // by page id: a skipped leaf, whose overflow pages are therefore not marked as seen
	skipped    uint64 // the last leaf that was skipped, or 0
	skippedKey []byte // its first key
}

func newWalk(file io.ReaderAt, pageSize, pages uint64, prefixSize int, visit func(key []byte)) *walk {
	return &walk{file: file, pageSize: pageSize, prefixSize: prefixSize, visit: visit, seen: make([]bool, pages), unread: make([]bool, pages)}
}

// A page is a node of the tree, with its overflow pages. Only start, its first page in the file, is read at once.
type page struct {
	id           uint64
	start        []byte
	offset, size uint64 // in the file
}

func (p page) malformed() error { return fmt.Errorf("page %d is malformed", p.id) }

// bytes returns a part of a page, or nil if there is no such part.
func (w *walk) bytes(p page, from, size uint64) []byte {
	if from+size <= uint64(len(p.start)) {
		return p.start[from : from+size]
	}
	if from+size > p.size {
		return nil
	}
	part := make([]byte, size)
	if _, err := w.file.ReadAt(part, int64(p.offset+from)); err != nil {
		return nil
	}
	return part
}

// markSeen marks some pages. It returns false if one is outside the file, or was marked before.
func (w *walk) markSeen(first, count uint64) bool {
	if first < 2 || first >= uint64(len(w.seen)) || count > uint64(len(w.seen))-first {
		return false
	}
	for id := first; id < first+count; id++ {
		if w.seen[id] {
			return false
		}
		w.seen[id] = true
	}
	return true
}

// open marks a page as seen, and reads its start into the buffer of a depth.
func (w *walk) open(id uint64, depth int) (p page, ok bool) {
	if depth == maxDepth {
		return page{id: id}, false
	}
	if w.buffers[depth] == nil {
		w.buffers[depth] = make([]byte, w.pageSize)
	}
	p = page{id: id, start: w.buffers[depth], offset: id * w.pageSize}
	if _, err := w.file.ReadAt(p.start, int64(p.offset)); err != nil || native.Uint64(p.start) != id {
		return p, false
	}
	span := uint64(native.Uint32(p.start[12:])) + 1
	p.size = span * w.pageSize
	return p, w.markSeen(id, span)
}

// tree checks a page and all below it. Its first key must be the one under which its parent lists it.
func (w *walk) tree(id uint64, firstKey []byte, depth int) error {
	if w.prefixSize != allLeaves && depth > 0 && depth == w.leafDepth {
		return w.skip(id, firstKey)
	}
	p, ok := w.open(id, depth)
	if !ok {
		return p.malformed()
	}
	return w.elements(p, firstKey, depth)
}

// skip marks a leaf as seen without reading it. If it starts a new prefix, the leaf before it was the last of its own
// prefix, and is checked now.
func (w *walk) skip(id uint64, firstKey []byte) error {
	if !bytes.HasPrefix(firstKey, w.skippedKey[:min(len(w.skippedKey), w.prefixSize)]) {
		if err := w.checkSkipped(); err != nil {
			return err
		}
	}
	if !w.markSeen(id, 1) {
		return page{id: id}.malformed()
	}
	w.unread[id], w.skipped, w.skippedKey = true, id, append(w.skippedKey[:0], firstKey...)
	return nil
}

func (w *walk) checkSkipped() error {
	if w.skipped == 0 {
		return nil
	}
	p, ok := w.openUnread(w.skipped)
	if !ok {
		return p.malformed()
	}
	w.skipped = 0
	return w.elements(p, w.skippedKey, w.leafDepth)
}

func (w *walk) openUnread(id uint64) (p page, ok bool) {
	w.seen[id], w.unread[id] = false, false
	p, ok = w.open(id, w.leafDepth)
	return p, ok && native.Uint16(p.start[8:]) == leafFlag
}

// elements checks the elements of a page. Their keys and values must follow them, back to back.
func (w *walk) elements(p page, firstKey []byte, depth int) error {
	if len(p.start) < headerSize {
		return p.malformed()
	}
	flags, count := native.Uint16(p.start[8:]), uint64(native.Uint16(p.start[10:]))
	table := w.bytes(p, headerSize, count*elementSize)
	mayBeEmpty := flags == leafFlag && firstKey == nil
	if flags != branchFlag && flags != leafFlag || table == nil || count == 0 && !mayBeEmpty {
		return p.malformed()
	}
	if flags == leafFlag && depth > 0 {
		w.leafDepth = depth
	}
	end := headerSize + count*elementSize
	for i := range count {
		e := readElement(table[i*elementSize:], flags)
		key := w.bytes(p, end, e.keySize)
		inPlace := headerSize+i*elementSize+e.position == end && end+e.keySize+e.valueSize <= p.size
		if !inPlace || len(key) == 0 || i == 0 && firstKey != nil && !bytes.Equal(key, firstKey) {
			return p.malformed()
		}
		var err error
		switch {
		case flags == branchFlag:
			err = w.tree(e.child, key, depth+1)
		case depth == 0 && e.flags == bucketFlag:
			err = w.bucket(p, key, w.bytes(p, end+e.keySize, e.valueSize))
		case depth == 0 || e.flags != 0:
			err = p.malformed()
		default: // the value has a checksum of its own
			w.visit(key)
		}
		if err != nil {
			return err
		}
		end += e.keySize + e.valueSize
	}
	return nil
}

// An element says where its key lies, counted from the element itself. A leaf's has flags and a value, and a
// branch's a child.
type element struct{ position, keySize, flags, valueSize, child uint64 }

func readElement(b []byte, pageFlags uint16) element {
	field := func(n int) uint64 { return uint64(native.Uint32(b[4*n:])) }
	if pageFlags == branchFlag {
		return element{position: field(0), keySize: field(1), child: native.Uint64(b[8:])}
	}
	return element{flags: field(0), position: field(1), keySize: field(2), valueSize: field(3)}
}

func (w *walk) bucket(parent page, name, value []byte) error {
	if len(value) < bucketSize {
		return parent.malformed()
	}
	w.bucketName, w.bucketSequence = string(name), native.Uint64(value[8:])
	if root := native.Uint64(value); root != 0 {
		return w.tree(root, nil, 1)
	}
	inline := value[bucketSize:] // a small bucket holds its one page itself
	return w.elements(page{id: parent.id, start: inline, size: uint64(len(inline))}, nil, 1)
}

// freelist checks that no page that is listed as free is in the tree.
func (w *walk) freelist(id uint64) error {
	p, ok := w.open(id, 0)
	if !ok || native.Uint16(p.start[8:]) != freelistFlag {
		return p.malformed()
	}
	from, count := uint64(headerSize), uint64(native.Uint16(p.start[10:]))
	if count == math.MaxUint16 { // the real count comes first
		from, count = from+8, min(native.Uint64(p.start[headerSize:]), p.size)
	}
	ids := w.bytes(p, from, 8*count)
	for i := range count {
		if ids == nil || !w.markFree(native.Uint64(ids[8*i:])) {
			return p.malformed()
		}
	}
	return nil
}

// markFree is markSeen for a page that is listed as free. It may be an overflow page of a skipped leaf, so the nearest
// seen page before it is read first, if that is such a leaf.
func (w *walk) markFree(id uint64) bool {
	before := min(id, uint64(len(w.seen)-1))
	for before > 0 && !w.seen[before] {
		before--
	}
	if w.unread[before] {
		if _, ok := w.openUnread(before); !ok {
			return false
		}
	}
	return w.markSeen(id, 1)
}
