// Package pack reads and writes the few msgpack forms that records and messages are made of.
//
// The library's reflection trusts declared lengths, so five hostile bytes can make it ask for gigabytes.
// A [Reader] uses only the decoder's own calls, and checks each length against the bytes that are left.
package pack

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/vmihailenco/msgpack/v5"
)

// A Writer builds one msgpack value. Writing to memory cannot fail, so its methods return no error.
type Writer struct {
	buffer  bytes.Buffer
	encoder *msgpack.Encoder
}

// NewWriter returns a writer whose buffer starts at the given size.
func NewWriter(size int) *Writer {
	w := &Writer{buffer: *bytes.NewBuffer(make([]byte, 0, size)), encoder: msgpack.GetEncoder()}
	w.encoder.Reset(&w.buffer)
	return w
}

// Packed returns what has been written. The writer is of no use afterwards.
func (w *Writer) Packed() []byte {
	msgpack.PutEncoder(w.encoder)
	w.encoder = nil
	return w.buffer.Bytes()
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
	rest    bytes.Reader // the end of input that is still unread
	decoder msgpack.Decoder
	err     error
}

// NewReader returns a reader at the start of the input.
func NewReader(input []byte) *Reader {
	r := &Reader{input: input}
	r.rest.Reset(input)
	r.decoder.Reset(&r.rest)
	return r
}

// Err returns the first error that the reader met.
func (r *Reader) Err() error { return r.err }

// Fail records an error, unless it is nil or there is one already.
func (r *Reader) Fail(err error) {
	if r.err == nil && err != nil {
		r.err = err
		r.rest.Reset(nil)
	}
}

// Fields starts an array that stands for a struct of n fields. A later release may have added more.
func (r *Reader) Fields(n int) {
	if got := r.Array(1); got < n {
		r.Fail(fmt.Errorf("%d fields, where %d are needed", got, n))
	}
}

// Array returns the length of an array whose values take at least the given number of bytes each.
func (r *Reader) Array(least int) int {
	declared, err := r.decoder.DecodeArrayLen()
	r.Fail(err)
	return r.fitting(declared, least)
}

// Bytes reads binary data. The result is a part of the input, not a copy.
func (r *Reader) Bytes() []byte {
	declared, err := r.decoder.DecodeBytesLen()
	r.Fail(err)
	n := r.fitting(declared, 1)
	rest := r.Rest()
	r.rest.Reset(rest[n:])
	return rest[:n:n]
}

// fitting returns a declared number of values if there is room for them. The decoder gives -1 for nil.
func (r *Reader) fitting(declared, least int) int {
	if declared < 0 || declared > r.rest.Len()/least {
		r.Fail(fmt.Errorf("a length of %d, with %d bytes left", declared, r.rest.Len()))
		return 0
	}
	return declared
}

// Uint reads a number from 0 to most.
func (r *Reader) Uint(most uint64) uint64 {
	n, err := r.decoder.DecodeUint64()
	r.Fail(err)
	if n > most {
		r.Fail(fmt.Errorf("the number %d is over %d", n, most))
		return 0
	}
	return n
}

// Rest returns the input that is still unread.
func (r *Reader) Rest() []byte { return r.input[len(r.input)-r.rest.Len():] }

// End fails if any input is left.
func (r *Reader) End() {
	if r.rest.Len() > 0 {
		r.Fail(errors.New("bytes follow the end"))
	}
}
