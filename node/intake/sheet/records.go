package sheet

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"gdprank/node/intake/refusal"
)

const jsonSpace = " \t\r\n"

// A Record is one item of a JSON body: a value at the top, or in an array at the top.
// Its bytes are valid only while it is being visited.
type Record struct {
	Item    int // counted from 1
	InArray bool
	Alone   bool    // it is the whole body
	Fields  []Field // of an object, in order and with any repeats
	Other   []byte  // the JSON of an item that is not an object

	offset int
	lines  lineCounter
}

// Line returns the line on which the record starts.
func (r *Record) Line() int { return r.lines.at(r.offset) }

// IsFrame reports whether the record is the whole body and holds only objects and arrays, as a table in columns does.
func (r *Record) IsFrame() bool {
	return r.Alone && len(r.Fields) > 0 && !slices.ContainsFunc(r.Fields, func(f Field) bool { return !f.IsNested() })
}

// A Field is a key of an object and its value.
type Field struct {
	Key   []byte
	Value jsontext.Value
}

// IsNull reports whether the value is null.
func (f Field) IsNull() bool { return f.Value[0] == 'n' }

// IsNested reports whether the value is an object or an array.
func (f Field) IsNested() bool { return f.Value[0] == '{' || f.Value[0] == '[' }

// Text returns the value as a cell would hold it.
func (f Field) Text() string { return cellOf(f.Value) }

// cellOf returns a string's text, nothing for null, and the JSON of any other value.
func cellOf(value jsontext.Value) string {
	if len(value) == 0 || value[0] == 'n' {
		return ""
	}
	return string(unquote(value))
}

// unquote returns the text of a value that the decoder has checked.
func unquote(value []byte) []byte {
	switch {
	case value[0] != '"':
		return value
	case bytes.IndexByte(value, '\\') < 0:
		return value[1 : len(value)-1]
	}
	text, _ := jsontext.AppendUnquote(nil, value)
	return text
}

// A recordReader reads values one after another, alone or in arrays. That covers JSON Lines.
type recordReader struct {
	data    []byte
	decoder *jsontext.Decoder
	record  Record
}

// Repeated keys are left to the caller, who also knows which differ only in case.
var jsonOptions = []jsontext.Options{jsontext.AllowDuplicateNames(true)}

// EachRecord calls visit for each item of a JSON body, until it returns an error.
func EachRecord(ctx context.Context, data []byte, visit func(*Record) error) error {
	r := newRecordReader(data)
	for ctx.Err() == nil {
		more, err := r.next()
		if err != nil {
			return malformedJSON(data, err)
		}
		if !more {
			return nil
		}
		if err := visit(&r.record); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// eachMember calls visit for each field of an object, or for each item of an array as a field with no key.
// Any other value has no members. The value must have been read before, and so be well formed.
func eachMember(ctx context.Context, value jsontext.Value, visit func(Field) error) error {
	kind := value.Kind()
	if kind != '{' && kind != '[' {
		return nil
	}
	r := newRecordReader(value)
	_, err := r.decoder.ReadToken()
	for err == nil && r.decoder.PeekKind() != '}' && r.decoder.PeekKind() != ']' {
		var field Field
		if kind == '{' {
			field, err = r.readField()
		} else {
			field.Value, err = r.readValue()
		}
		if err == nil {
			err = cmp.Or(visit(field), ctx.Err())
		}
	}
	return err
}

func newRecordReader(data []byte) *recordReader {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data), jsonOptions...)
	return &recordReader{data: data, decoder: decoder, record: Record{lines: lineCounter{data: data}}}
}

// next reads a record, and reports whether there was one. It steps over the brackets of arrays at the top.
func (r *recordReader) next() (bool, error) {
	for {
		atTop := r.decoder.StackDepth() == 0
		if atTop && isUsedUp(r.decoder, r.data) {
			return false, nil
		}
		kind := r.decoder.PeekKind()
		isBracket := kind == ']' || kind == '[' && atTop
		isError := kind == 0 // ReadToken says which
		if !isBracket && !isError {
			r.record.Item++
			r.record.InArray = !atTop
			err := r.readItem(kind)
			r.record.Alone = atTop && r.record.Item == 1 && isUsedUp(r.decoder, r.data)
			return true, err
		}
		if _, err := r.decoder.ReadToken(); err != nil {
			return false, err
		}
	}
}

// isUsedUp reports whether only space is left of the data that a decoder reads.
func isUsedUp(decoder *jsontext.Decoder, data []byte) bool {
	return len(bytes.TrimLeft(data[decoder.InputOffset():], jsonSpace)) == 0
}

func (r *recordReader) readItem(kind jsontext.Kind) error {
	record := &r.record
	clear(record.Fields)
	record.Fields, record.Other = record.Fields[:0], nil
	if kind != '{' {
		value, err := r.readValue()
		record.Other = value
		record.offset = int(r.decoder.InputOffset()) - len(value)
		return err
	}
	if _, err := r.decoder.ReadToken(); err != nil {
		return err
	}
	record.offset = int(r.decoder.InputOffset())
	for r.decoder.PeekKind() != '}' {
		if len(record.Fields) == MaxColumns {
			return refusal.OverLimit("an object of the JSON has more than %d keys", MaxColumns)
		}
		field, err := r.readField()
		if err != nil {
			return err
		}
		record.Fields = append(record.Fields, field)
	}
	_, err := r.decoder.ReadToken()
	return err
}

func (r *recordReader) readField() (Field, error) {
	key, err := r.readValue()
	if err != nil {
		return Field{}, err
	}
	value, err := r.readValue()
	return Field{unquote(key), value}, err
}

// readValue returns the next value as a slice of the data. The decoder's own slice would not outlive its next call.
func (r *recordReader) readValue() (jsontext.Value, error) {
	value, err := r.decoder.ReadValue()
	if err != nil {
		return nil, err
	}
	end := int(r.decoder.InputOffset())
	return r.data[end-len(value) : end], nil
}

func malformedJSON(data []byte, err error) *refusal.Error {
	if refused, ok := errors.AsType[*refusal.Error](err); ok {
		return refused
	}
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return refusal.New(refusal.Malformed, "the JSON ends too soon: a bracket or a quote is not closed")
	}
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok {
		return refusal.New(refusal.Malformed, "the JSON is not as expected: %.200s", err.Error())
	}
	at := min(int(syntax.ByteOffset), len(data))
	lines := lineCounter{data: data}
	near := string(data[at:min(at+30, len(data))])
	return refusal.New(refusal.Malformed, "the JSON is malformed on line %d, at %s: %v", lines.at(at), refusal.Quote(near), syntax.Err)
}

// A lineCounter gives the lines of offsets that come in order.
type lineCounter struct {
	data         []byte
	offset, ends int
}

func (c *lineCounter) at(offset int) int {
	c.ends += bytes.Count(c.data[c.offset:offset], []byte("\n"))
	c.offset = offset
	return c.ends + 1
}
