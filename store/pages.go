package store

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"os"
)

// The layout of a bbolt file. A page starts with its id, flags, count and overflow, which elements follow.
const (
	headerSize  = 16
	elementSize = 16
	metaSize    = 64
	branchFlag  = 1
	leafFlag    = 2
	bucketFlag  = 1
	bucketSize  = 16 // a bucket's root page and sequence
	maxDepth    = 64
)

var native = binary.NativeEndian

// checkPages makes sure that bbolt can be trusted with a file. Left to itself, it answers a damaged newest meta page
// by dropping the last commit in silence, a truncated file with SIGBUS, and a damaged tree with a panic in a
// goroutine of its own, or by handing out pages that are in use.
func checkPages(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	first, err := readMeta(file, 0)
	if err != nil {
		return err
	}
	newest, err := readMeta(file, first.pageSize)
	if err != nil {
		return err
	}
	if first.txid > newest.txid {
		newest = first
	}
	if info, err := file.Stat(); err != nil || uint64(info.Size())/newest.pageSize < newest.pages {
		return errors.New("it is cut short")
	}
	w := walk{file: file, pageSize: newest.pageSize, seen: make([]bool, newest.pages)}
	return w.page(newest.root, nil, 0)
}

type meta struct{ pageSize, root, pages, txid uint64 }

func readMeta(file io.ReaderAt, offset uint64) (meta, error) {
	page := make([]byte, headerSize+metaSize)
	if _, err := file.ReadAt(page, int64(offset)); err != nil {
		return meta{}, errors.New("it is cut short")
	}
	m, sum := page[headerSize:], fnv.New64a()
	_, _ = sum.Write(m[:metaSize-8])
	if sum.Sum64() != native.Uint64(m[metaSize-8:]) {
		return meta{}, errors.New("a meta page's checksum is wrong")
	}
	return meta{uint64(native.Uint32(m[8:])), native.Uint64(m[16:]), native.Uint64(m[40:]), native.Uint64(m[48:])}, nil
}

// A walk visits each page of the tree once.
type walk struct {
	file     io.ReaderAt
	pageSize uint64
	seen     []bool
	buffers  [maxDepth][]byte
}

// page checks a page and all below it. Its first key must be the one under which its parent lists it.
func (w *walk) page(id uint64, firstKey []byte, depth int) error {
	wrong := fmt.Errorf("page %d is malformed", id)
	header := make([]byte, headerSize)
	if _, err := w.file.ReadAt(header, int64(id*w.pageSize)); err != nil || native.Uint64(header) != id || depth == maxDepth {
		return wrong
	}
	span := uint64(native.Uint32(header[12:])) + 1
	for i := range span {
		if id < 2 || id+i >= uint64(len(w.seen)) || w.seen[id+i] {
			return wrong
		}
		w.seen[id+i] = true
	}
	if size := int(span * w.pageSize); cap(w.buffers[depth]) < size {
		w.buffers[depth] = make([]byte, size)
	}
	page := w.buffers[depth][:span*w.pageSize]
	if _, err := w.file.ReadAt(page, int64(id*w.pageSize)); err != nil {
		return err
	}
	return w.elements(page, firstKey, depth, wrong)
}

func (w *walk) elements(page, firstKey []byte, depth int, wrong error) error {
	if len(page) < headerSize {
		return wrong
	}
	flags, count := native.Uint16(page[8:]), uint64(native.Uint16(page[10:]))
	end := headerSize + count*elementSize // keys and values follow the elements, back to back
	if flags != branchFlag && flags != leafFlag || end > uint64(len(page)) || count == 0 && (firstKey != nil || flags == branchFlag) {
		return wrong
	}
	for i := range count {
		at := headerSize + i*elementSize
		field := func(n uint64) uint64 { return uint64(native.Uint32(page[at+4*n:])) }
		start, keySize, valueSize := at+field(0), field(1), uint64(0)
		if flags == leafFlag {
			start, keySize, valueSize = at+field(1), field(2), field(3)
		}
		if start != end || keySize == 0 || start+keySize+valueSize > uint64(len(page)) {
			return wrong
		}
		end += keySize + valueSize
		key, value := page[start:start+keySize], page[start+keySize:end]
		var err error
		switch {
		case i == 0 && firstKey != nil && !bytes.Equal(key, firstKey):
			err = wrong
		case flags == branchFlag:
			err = w.page(native.Uint64(page[at+8:]), key, depth+1)
		case depth > 0 && field(0) == 0: // a record, which has a checksum of its own
		case depth > 0 || field(0) != bucketFlag || len(value) < bucketSize:
			err = wrong
		case native.Uint64(value) == 0: // a small bucket holds its one page itself
			err = w.elements(value[bucketSize:], nil, depth+1, wrong)
		default:
			err = w.page(native.Uint64(value), nil, depth+1)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
