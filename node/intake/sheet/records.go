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

// A Record is one item of a JSON body: a value other than an array, at the top or in arrays there.
// It is valid only while it is being visited.
type Record struct {
	Item    int // counted from 1
	Line    int // on which it starts
	InArray bool
	Alone   bool    // it is the whole body
	Fields  []Field // of an object, in order and with any repeats
	Other   []byte  // the JSON of an item that is not an object
}

// IsFrame reports whether the record is the whole body and holds only objects and arrays, as a table in columns does.
func (r *Record) IsFrame() bool {
	return r.Alone && len(r.Fields) > 0 && !slices.ContainsFunc(r.Fields, func(f Field) bool { return !f.IsNested() })
}

// field returns the field with a key, or else the zero one.
func (r *Record) field(key string) Field {
	for _, f := range r.Fields {
		if string(f.Key) == key {
			return f
		}
	}
	return Field{}
}

// A Field is a key of an object and its value, or an item of an array, which has no key.
type Field struct {
	Key   []byte
	Value jsontext.Value
	place int // among the others, counted from 1
}

// IsNull reports whether the value is null, or missing.
func (f Field) IsNull() bool { return f.Value == nil || f.Value[0] == 'n' }

// IsNested reports whether the value is an object or an array.
func (f Field) IsNested() bool { return f.Value.Kind() == '{' || f.Value.Kind() == '[' }

// Text returns the value as a cell would hold it: a string's text, nothing for null, and the JSON of any other value.
func (f Field) Text() string {
	if f.IsNull() {
		return ""
	}
	return string(unquote(f.Value))
}

// each calls visit for each field or item of the value. One that is not nested has none.
func (f Field) each(ctx context.Context, visit func(Field) error) error {
	if !f.IsNested() {
		return nil
	}
	return newJSONReader(f.Value).readFields(func(inner Field) error { return cmp.Or(visit(inner), ctx.Err()) })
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

// EachRecord calls visit for each item of a JSON body, until it returns an error. The body may be JSON Lines.
func EachRecord(ctx context.Context, data []byte, visit func(*Record) error) (err error) {
	r, record := newJSONReader(data), &Record{Line: 1}
	counted := 0 // bytes whose line ends are in the record's line
	for err == nil && !r.isUsedUp() {
		if kind := r.PeekKind(); kind == '[' || kind == ']' {
			_, err = r.ReadToken()
			continue
		}
		start := len(data) - len(bytes.TrimLeft(data[r.InputOffset():], jsonSpace+","))
		record.Line += bytes.Count(data[counted:start], []byte("\n"))
		counted = start
		if err = r.readRecord(record); err == nil {
			err = cmp.Or(visit(record), ctx.Err())
		}
	}
	syntax, isSyntax := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return refusal.New(refusal.Malformed, "the JSON ends too soon: a bracket or a quote is not closed")
	case isSyntax:
		at := min(int(syntax.ByteOffset), len(data))
		return refusal.New(refusal.Malformed, "the JSON is malformed on line %d, at %s: %v",
			1+bytes.Count(data[:at], []byte("\n")), refusal.Quote(string(data[at:min(at+30, len(data))])), syntax.Err)
	}
	return err
}

// A jsonReader reads values as slices of its data. The decoder's own slices would not outlive its next call.
type jsonReader struct {
	*jsontext.Decoder
	data []byte
}

// newJSONReader leaves repeated keys to the caller, who also knows which differ only in case.
func newJSONReader(data []byte) jsonReader {
	return jsonReader{jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true)), data}
}

// isUsedUp reports whether all that was opened is closed, and only space is left.
func (r jsonReader) isUsedUp() bool {
	return r.StackDepth() == 0 && len(bytes.TrimLeft(r.data[r.InputOffset():], jsonSpace)) == 0
}

// readRecord replaces a record with the next.
func (r jsonReader) readRecord(record *Record) (err error) {
	record.Item++
	record.InArray, record.Fields, record.Other = r.StackDepth() > 0, record.Fields[:0], nil
	if r.PeekKind() != '{' {
		record.Other, err = r.readValue()
	} else {
		err = r.readFields(func(f Field) error {
			if record.Fields = append(record.Fields, f); f.place > MaxColumns {
				return refusal.OverLimit("an object of the JSON has more than %d keys", MaxColumns)
			}
			return nil
		})
	}
	record.Alone = record.Item == 1 && r.isUsedUp()
	return err
}

// readFields reads an object or an array.
func (r jsonReader) readFields(visit func(Field) error) error {
	isObject := r.PeekKind() == '{'
	if _, err := r.ReadToken(); err != nil {
		return err
	}
	for f := (Field{place: 1}); r.PeekKind() != '}' && r.PeekKind() != ']'; f.place++ {
		value, err := r.readValue()
		if isObject && err == nil {
			f.Key = unquote(value)
			value, err = r.readValue()
		}
		if f.Value = value; err == nil {
			err = visit(f)
		}
		if err != nil {
			return err
		}
	}
	_, err := r.ReadToken()
	return err
}

func (r jsonReader) readValue() (jsontext.Value, error) {
	value, err := r.ReadValue()
	end := int(r.InputOffset())
	return r.data[end-len(value) : end], err
}
