// Package pack reads and writes the few msgpack forms that records and messages are made of.
//
// Five hostile bytes can declare an array of gigabytes, so a [Reader] checks each length against the bytes that are left.
package pack

import (
	"errors"
	"fmt"
	"sync"

	"github.com/tinylib/msgp/msgp"
)

// A Writer builds one msgpack value.
type Writer struct{ packed []byte }

// NewWriter returns a writer whose buffer starts at the given size.
func NewWriter(size int) *Writer { return &Writer{make([]byte, 0, size)} }

var scratch = sync.Pool{New: func() any { return new(Writer) }}

// Scratch returns an empty writer for bytes that are soon copied or hashed. The caller must release it.
func Scratch() *Writer { return scratch.Get().(*Writer) }

// Release ends all use of a scratch writer and of its bytes.
func (w *Writer) Release() {
	w.packed = w.packed[:0]
	scratch.Put(w)
}

// Packed returns what has been written.
func (w *Writer) Packed() []byte { return w.packed }

// Array starts an array of n values.
func (w *Writer) Array(n int) { w.packed = msgp.AppendArrayHeader(w.packed, uint32(n)) }

// Uint writes a number in its shortest form.
func (w *Writer) Uint(n uint64) { w.packed = msgp.AppendUint64(w.packed, n) }

// Bytes writes binary data.
func (w *Writer) Bytes(b []byte) {
	w.packed = append(msgp.AppendBytesHeader(w.packed, uint32(len(b))), b...)
}

// Text writes a string's bytes as binary data.
func (w *Writer) Text(s string) {
	w.packed = append(msgp.AppendBytesHeader(w.packed, uint32(len(s))), s...)
}

// A Reader takes values from the front of its input. After the first error every method returns zero.
type Reader struct {
	rest []byte
	err  error
}

// NewReader returns a reader at the start of the input.
func NewReader(input []byte) *Reader { return &Reader{rest: input} }

// Err returns the first error that the reader met.
func (r *Reader) Err() error { return r.err }

// Fail records an error, unless it is nil or there is one already.
func (r *Reader) Fail(err error) {
	if r.err == nil && err != nil {
		r.rest, r.err = nil, err
	}
}

// advance moves past a value, and reports whether that could be read.
func (r *Reader) advance(rest []byte, err error) bool {
	if err != nil {
		r.Fail(err)
		return false
	}
	r.rest = rest
	return true
}

// Fields starts an array that stands for a struct of n fields. A later release may have added more.
func (r *Reader) Fields(n int) {
	if got := r.Array(1); got < n {
		r.Fail(fmt.Errorf("%d fields, where %d are needed", got, n))
	}
}

// Array returns the length of an array whose values take at least the given number of bytes each.
func (r *Reader) Array(least int) int {
	declared, rest, err := msgp.ReadArrayHeaderBytes(r.rest)
	return r.length(declared, least, rest, err)
}

// length moves past a header, and returns the number of values that it declares if there is room for them.
func (r *Reader) length(declared uint32, least int, rest []byte, err error) int {
	if err == nil && uint64(declared)*uint64(least) > uint64(len(rest)) {
		err = fmt.Errorf("a length of %d, with %d bytes left", declared, len(rest))
	}
	if !r.advance(rest, err) {
		return 0
	}
	return int(declared)
}

// Uint reads a number from 0 to most.
func (r *Reader) Uint(most uint64) uint64 {
	n, rest, err := msgp.ReadUint64Bytes(r.rest)
	if err == nil && n > most {
		err = fmt.Errorf("the number %d is over %d", n, most)
	}
	if !r.advance(rest, err) {
		return 0
	}
	return n
}

// Bytes reads binary data. The result is a part of the input, not a copy.
func (r *Reader) Bytes() []byte {
	declared, rest, err := msgp.ReadBytesHeader(r.rest)
	n := r.length(declared, 1, rest, err)
	b := r.rest[:n:n]
	r.rest = r.rest[n:]
	return b
}

// End fails if any input is left.
func (r *Reader) End() {
	if len(r.rest) > 0 {
		r.Fail(errors.New("bytes follow the end"))
	}
}
