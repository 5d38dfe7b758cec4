package intake

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"gdprank/node/gdp"
)

func isJSON(data []byte) bool {
	data = bytes.TrimLeft(data, " \t\r\n")
	return len(data) > 0 && (data[0] == '{' || data[0] == '[')
}

// A jsonReader reads objects, alone or in arrays, one after another. That covers JSON Lines.
type jsonReader struct {
	decoder jsontext.Decoder
	input   bytes.Buffer
}

// A single figure is the commonest write, and a new decoder would be most of its cost.
var jsonReaders = sync.Pool{New: func() any { return new(jsonReader) }}

// A repeated key is found by object, which also knows "GDP" for "gdp".
var jsonOptions = []jsontext.Options{jsontext.AllowDuplicateNames(true)}

func (q *request) readJSON(data []byte) (Result, *Refusal) {
	if isWorldBankReply(data) {
		return q.readWorldBankReply(data)
	}
	r := jsonReaders.Get().(*jsonReader)
	defer func() {
		r.reset(nil)
		jsonReaders.Put(r)
	}()
	r.reset(data)
	var (
		figures []gdp.Observation
		bad     badRows
		lines   = lineCounter{data: data}
	)
	for item := 1; ; item++ {
		more, err := r.nextItem()
		if err != nil {
			return Result{}, malformedJSON(data, err).having(foundIf(len(figures) > 0))
		} else if !more {
			return q.finishJSON(figures, bad)
		} else if item > gdp.MaxFigures {
			return Result{}, tooManyFigures()
		}
		fields, start, fault, err := r.object()
		if err != nil {
			return Result{}, malformedJSON(data, err).having(foundIf(len(figures) > 0))
		}
		var figure gdp.Observation
		if fault.err == nil {
			figure, fault = q.observationOf(&fields, bad.full())
		}
		if fault.err == nil {
			figures = append(figures, figure)
			continue
		}
		if r.decoder.StackDepth() > 0 { // an array is often one line
			fault.err = fmt.Errorf("item %d: %w", item, fault.err)
		}
		bad.add(lines.at(start), fault.value, fault.err)
	}
}

func (r *jsonReader) reset(data []byte) {
	r.input = *bytes.NewBuffer(data)
	r.decoder.Reset(&r.input, jsonOptions...)
}

// nextItem steps over the brackets of top-level arrays, and reports whether a value follows.
func (r *jsonReader) nextItem() (bool, error) {
	for {
		if r.decoder.StackDepth() == 0 && len(bytes.TrimLeft(r.decoder.UnreadBuffer(), " \t\r\n")) == 0 && r.input.Len() == 0 {
			return false, nil
		}
		if kind := r.decoder.PeekKind(); kind != 0 && kind != ']' && (kind != '[' || r.decoder.StackDepth() > 0) {
			return true, nil
		}
		if _, err := r.decoder.ReadToken(); err != nil {
			return false, err
		}
	}
}

// object reads one item and says where it starts. A fault spoils only that item; an error, the whole body.
func (r *jsonReader) object() (fields object, start int, f fault, err error) {
	if r.decoder.PeekKind() != '{' {
		value, err := r.decoder.ReadValue()
		f = faultf(string(value[:min(len(value), 200)]), `is not an object such as {"country": "DEU", "gdp": 4.5e12}`)
		return fields, int(r.decoder.InputOffset()) - len(value), f, err
	}
	if _, err = r.decoder.ReadToken(); err != nil {
		return fields, 0, f, err
	}
	start = int(r.decoder.InputOffset())
	var (
		seen    [len(keyNames)]bool
		unknown []string
	)
	for r.decoder.PeekKind() != '}' {
		name, err := r.decoder.ReadValue()
		if err != nil {
			return fields, 0, f, err
		}
		name = unquote(name)
		key := slices.IndexFunc(keyNames[:], func(k string) bool { return len(k) == len(name) && strings.EqualFold(k, string(name)) })
		if key < 0 && len(unknown) < 20 {
			unknown = append(unknown, string(name))
		}
		value, err := r.decoder.ReadValue()
		switch kind := value.Kind(); {
		case err != nil:
			return fields, 0, f, err
		case key < 0 || kind == 'n':
		case seen[key]:
			f = faultf(keyNames[key], "is given twice in one object")
		case kind == '{' || kind == '[':
			f = faultf(keyNames[key], "holds an object or an array: give one value")
		default:
			fields[key], seen[key] = string(unquote(value)), true
		}
	}
	if unknown != nil {
		f = unknownKeys(unknown)
	}
	_, err = r.decoder.ReadToken()
	return fields, start, f, err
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

func (q *request) finishJSON(figures []gdp.Observation, bad badRows) (Result, *Refusal) {
	if bad.count > 0 && (!q.SkipInvalid || len(figures) == 0) {
		refusal := &Refusal{Kind: Wrong, found: foundIf(len(figures) > 0)}
		bad.explain(refusal, len(figures) > 0)
		return Result{}, refusal
	}
	if len(figures) == 0 {
		return Result{}, refuse(Wrong, "the array is empty, so it holds no GDP figure")
	}
	return Result{Observations: keepLast(figures, func(_, _ int) {}), Skipped: Skipped{Invalid: bad.count}, BadRows: bad.first}, nil
}

func foundIf(figures bool) finding {
	if figures {
		return foundGDP
	}
	return foundNothing
}

func malformedJSON(data []byte, err error) *Refusal {
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF):
		return refuse(Malformed, "the JSON ends too soon: a bracket or a quote is not closed")
	case !ok:
		return refuse(Malformed, "the JSON is not as expected: %.200s", err.Error())
	}
	at := min(int(syntax.ByteOffset), len(data))
	return refuse(Malformed, "the JSON is malformed on line %d, at %s: %v",
		(&lineCounter{data: data}).at(at), quote(string(data[at:min(at+30, len(data))])), syntax.Err)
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
