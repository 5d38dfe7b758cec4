// Package pack reads and writes the few msgpack forms that records and messages are made of.
//
// The library's reflection trusts declared lengths, so five hostile bytes can make it ask for gigabytes.
// A [Reader] uses only the decoder's own calls, and checks each length against the bytes that are left.
package pack

import (
	"bytes"
	"errors"
	"fmt"
	"sync"

	"github.com/vmihailenco/msgpack/v5"
)

// A Writer builds one msgpack value. Writing to memory cannot fail, so its methods return nothing.
type Writer struct {
	buffer  bytes.Buffer
	encoder *msgpack.Encoder
}

var writers = sync.Pool{New: func() any { return &Writer{encoder: msgpack.NewEncoder(nil)} }}

// Write returns what fill writes, in a buffer that starts at the given size.
func Write(size int, fill func(*Writer)) []byte {
	w := writers.Get().(*Writer)
	defer writers.Put(w)
	w.buffer = *bytes.NewBuffer(make([]byte, 0, size))
	w.encoder.Reset(&w.buffer)
	fill(w)
	written := w.buffer.Bytes()
	w.buffer = bytes.Buffer{}
	return written
}

// Array starts an array of n values.
func (w *Writer) Array(n int) { _ = w.encoder.EncodeArrayLen(n) }

// Uint writes a number in its shortest form.
func (w *Writer) Uint(n uint64) { _ = w.encoder.EncodeUint(n) }

// Bytes writes binary data.
func (w *Writer) Bytes(b []byte) {
	_ = w.encoder.EncodeBytesLen(len(b))
	w.buffer.Write(b)
}

// Text writes a string's bytes as binary data.
func (w *Writer) Text(s string) {
	_ = w.encoder.EncodeBytesLen(len(s))
	w.buffer.WriteString(s)
}

// A Reader takes values from the front of its input. After the first error every method returns zero.
type Reader struct {
	input   []byte
	rest    bytes.Reader
	decoder *msgpack.Decoder
	err     error
}

var readers = sync.Pool{New: func() any { return &Reader{decoder: msgpack.NewDecoder(nil)} }}

// Read calls take on the input, and returns the first error that it met.
func Read(input []byte, take func(*Reader)) error {
	r := readers.Get().(*Reader)
	defer readers.Put(r)
	r.input, r.err = input, nil
	r.rest.Reset(input)
	r.decoder.Reset(&r.rest)
	take(r)
	r.input = nil
	r.rest.Reset(nil)
	return r.err
}

// Fail records an error, unless it is nil or there is one already.
func (r *Reader) Fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

// Fields starts an array that stands for a struct of n fields. A later release may have added more.
func (r *Reader) Fields(n int) {
	if got := r.Array(1); got < n {
		r.Fail(fmt.Errorf("%d fields, where %d are needed", got, n))
	}
}

// Array returns the length of an array whose values take at least the given number of bytes each.
func (r *Reader) Array(least int) int { return r.length(r.decoder.DecodeArrayLen, least) }

// Uint reads a number from 0 to most.
func (r *Reader) Uint(most uint64) uint64 {
	n, err := r.decoder.DecodeUint64()
	if r.Fail(err); n > most {
		r.Fail(fmt.Errorf("the number %d is over %d", n, most))
	}
	if r.err != nil {
		return 0
	}
	return n
}

// Bytes reads binary data. The result is a part of the input, not a copy.
func (r *Reader) Bytes() []byte {
	n := r.length(r.decoder.DecodeBytesLen, 1)
	rest := r.input[len(r.input)-r.rest.Len():]
	r.rest.Reset(rest[n:])
	return rest[:n:n]
}

// End fails if any input is left.
func (r *Reader) End() {
	if r.rest.Len() > 0 {
		r.Fail(errors.New("bytes follow the end"))
	}
}

func (r *Reader) length(decode func() (int, error), least int) int {
	n, err := decode()
	if r.Fail(err); n < 0 || n > r.rest.Len()/least {
		r.Fail(fmt.Errorf("a length of %d, with %d bytes left", n, r.rest.Len()))
	}
	if r.err != nil {
		return 0
	}
	return n
}
