package api

import (
	"bytes"
	"errors"
	"net/http"
	"net/url"

	"github.com/go-json-experiment/json/jsontext"

	"gdprank/node/wire"
)

const envelopeForm = `{"id": "…", "body": {"country": "DEU", "gdp": 4.5e12}}`

// An envelope is a line of a batch, with its body unread.
type envelope struct {
	ID      string
	Body    []byte // a part of the batch
	options query
	Err     error // if set, the rest is not
}

// readEnvelopes reads JSON Lines. A line that is malformed spoils only itself. Several objects may share a line,
// as they do after curl -d.
func readEnvelopes(batch []byte) (envelopes []envelope, err error) {
	var r envelopeReader
	envelopes = make([]envelope, 0, min(bytes.Count(batch, []byte("\n"))+1, wire.MaxBatch))
	for text := range bytes.Lines(bytes.TrimPrefix(batch, []byte("\ufeff"))) {
		for text = bytes.TrimSpace(text); len(text) > 0; text = bytes.TrimSpace(text) {
			if len(envelopes) == wire.MaxBatch {
				return nil, problem(http.StatusRequestEntityTooLarge, "the batch has more than %d lines: send it in parts", wire.MaxBatch)
			}
			e, err := r.read(text)
			if err != nil {
				e = envelope{Err: problem(http.StatusBadRequest, "the line is not an object such as %s: %s", envelopeForm, clip(err.Error()))}
				text = nil
			} else {
				text = text[r.decoder.InputOffset():]
			}
			envelopes = append(envelopes, e)
		}
	}
	if len(envelopes) == 0 {
		return nil, problem(http.StatusBadRequest, "the batch is empty: send a line for each write, such as %s", envelopeForm)
	}
	return envelopes, nil
}

// mostEnvelopes is quick to find, and no less than the number of a batch's lines: each starts with a brace or ends a line.
func mostEnvelopes(batch []byte) int {
	return min(bytes.Count(batch, []byte("{"))+bytes.Count(batch, []byte("\n"))+1, wire.MaxBatch)
}

type envelopeReader struct {
	input   bytes.Buffer
	decoder jsontext.Decoder
}

// read reads the object at the start of a text. An error means that its end cannot be found.
func (r *envelopeReader) read(text []byte) (e envelope, err error) {
	r.input = *bytes.NewBuffer(text)
	r.decoder.Reset(&r.input, jsontext.AllowDuplicateNames(true)) // keys that a body repeats are left for intake to name
	if token, err := r.decoder.ReadToken(); err != nil || token.Kind() != '{' {
		return e, errors.Join(err, errors.New("it does not start with {"))
	}
	for r.decoder.PeekKind() != '}' {
		token, err := r.decoder.ReadToken()
		if err != nil {
			return e, err
		}
		name := token.String()
		value, err := r.decoder.ReadValue()
		if err != nil {
			return e, err
		}
		end := int(r.decoder.InputOffset())
		if fault := e.set(name, text[end-len(value):end]); e.Err == nil {
			e.Err = fault
		}
	}
	if e.Err == nil && e.Body == nil {
		e.Err = problem(http.StatusBadRequest, "the line has no body: write it as %s", envelopeForm)
	}
	_, err = r.decoder.ReadToken()
	return e, err
}

func (e *envelope) set(name string, value jsontext.Value) (err error) {
	isNested := value.Kind() == '{' || value.Kind() == '['
	switch {
	case value.Kind() == 'n':
	case name == "body" && e.Body != nil, name == "id" && e.ID != "":
		return problem(http.StatusBadRequest, "%s is given more than once", name)
	case name == "body" && !isNested:
		return problem(http.StatusBadRequest, "the body must be a figure or an array of them; send a file to /v1/ingestions")
	case name == "body":
		e.Body = value
	case isNested:
		return problem(http.StatusBadRequest, "%q must be a text, a number, true or false", clip(name))
	case name == "id":
		e.ID, err = parseID(textOf(value))
	default:
		if e.options.values == nil {
			e.options.values = url.Values{}
		}
		e.options.values.Add(name, textOf(value))
	}
	return err
}

// textOf returns a value, which the decoder has checked, as a query would give it.
func textOf(value jsontext.Value) string {
	if value.Kind() != '"' {
		return string(value)
	}
	text, _ := jsontext.AppendUnquote(nil, value)
	return string(text)
}
