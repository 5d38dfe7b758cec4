package sheet

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"mime"

	"gdprank/node/intake/refusal"
)

// Content is what some bytes turn out to be: a [*Sheet], a [*Bundle] or [JSON].
type Content any

// JSON is for [EachRecord], or to be made a sheet.
type JSON struct {
	Data   []byte
	within string // its containers, such as " in zip"
}

// A Bundle is the files of an archive or a form, or the sheets of a workbook.
type Bundle struct {
	Noun    string // "file" or "sheet"
	Members []Member
	Hidden  []string // the names of hidden sheets, which are not members: whoever sent them may not know of them
}

// A Member is one thing in a bundle. It is not unpacked until it is opened.
type Member struct {
	Name string
	Open func() (Content, error)
}

// Open tells what a body is by its first bytes. The content type gives only a form's boundary and a text's charset.
//
// isKey reports whether a cell is one that identifies a row, or the header of such cells. It settles which mark
// separates the cells of a text.
func Open(ctx context.Context, body []byte, contentType string, isKey func(cell string) bool) (Content, error) {
	o := &opener{newAllowance(ctx), isKey}
	return o.open(inMemory(body, contentType))
}

// An opener opens one body and all that is inside it.
type opener struct {
	*allowance
	isKey func(cell string) bool
}

// A file is a body, or something inside one. It is either in memory or still being unpacked.
type file struct {
	stream      io.Reader // its errors are refusals
	data        []byte    // all of it, if it is in memory
	size        int64
	contentType string
	within      string // such as " in gzip in zip"
	depth       int    // the number of containers round it
}

func inMemory(data []byte, contentType string) file {
	return file{stream: bytes.NewReader(data), data: data, size: int64(len(data)), contentType: contentType}
}

// unpacking returns a file that comes out of this one, which is a container of the given format.
func (f file) unpacking(format string, from io.Reader, size int64) file {
	return file{stream: unpacker{from, format}, size: size, within: " in " + format + f.within, depth: f.depth + 1}
}

// An unpacker turns the errors of a damaged container into a refusal, which no reader can take for the end of the file.
type unpacker struct {
	from   io.Reader
	format string
}

func (u unpacker) Read(p []byte) (int, error) {
	n, err := u.from.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = damaged(u.format, err)
	}
	return n, err
}

// hold returns the whole of a file, for the formats that cannot be read from front to back.
func (o *opener) hold(f file) ([]byte, error) {
	if f.data != nil {
		return f.data, nil
	}
	// The size is only what to expect: decoding may lengthen a text, and a form does not give the size of a part.
	if f.size > o.held {
		return nil, tooMuchHeld()
	}
	data := bytes.NewBuffer(make([]byte, 0, f.size+bytes.MinRead))
	size, err := data.ReadFrom(io.LimitReader(f.stream, o.held+1))
	if o.held -= size; o.held < 0 {
		return nil, tooMuchHeld()
	}
	return data.Bytes(), err
}

func tooMuchHeld() error {
	return refusal.OverLimit("the body has over %d MiB of JSON, workbooks and archives when unpacked", maxHeld>>20)
}

// unreadKinds are files that people send by mistake, by their first bytes.
var unreadKinds = map[string]string{
	"%PDF": "a PDF", "\x89PNG": "an image", "\xff\xd8\xff": "an image", "PAR1": "a Parquet file",
	"SQLite format": "an SQLite database", "7z\xbc\xaf": "a 7z archive", "Rar!": "a RAR archive",
	"BZh": "a bzip2 archive", "\xfd7zXZ": "an xz archive", "\x28\xb5\x2f\xfd": "a zstd archive",
}

func (o *opener) open(f file) (Content, error) {
	if f.depth > maxNesting {
		return nil, refusal.New(refusal.Unsupported, "the body is packed more than %d times over: unpack it", maxNesting)
	}
	const longestSignature = 16
	buffered := bufio.NewReaderSize(f.stream, longestSignature)
	start, err := buffered.Peek(longestSignature)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	f.stream = buffered
	begins := func(signature string) bool { return bytes.HasPrefix(start, []byte(signature)) }
	for signature, kind := range unreadKinds {
		if begins(signature) {
			return nil, refusal.NotRead(kind)
		}
	}
	_, declared, _ := mime.ParseMediaType(f.contentType) // a malformed type declares nothing, and the content decides

	var openHeld func(f file) (Content, error)
	switch {
	case isUnmarkedUTF16(start):
		return o.openText(f, "utf-16le")
	case begins("\x1f\x8b"):
		openHeld = o.openGzip
	case begins("PK\x03\x04") || begins("PK\x05\x06"):
		openHeld = o.openZip
	case begins("\xd0\xcf\x11\xe0"):
		openHeld = o.openXLS
	case declared["boundary"] != "":
		return o.openForm(f, declared["boundary"])
	default:
		return o.openText(f, declared["charset"])
	}
	if f.data == nil && f.size > maxInnerContainer {
		return nil, refusal.OverLimit("a workbook or archive inside another is over %d MiB", maxInnerContainer>>20)
	}
	if f.data, err = o.hold(f); err != nil {
		return nil, err
	}
	return openHeld(f)
}

// isUnmarkedUTF16 recognises the IMF's ".xls", which is text in UTF-16LE with no byte-order mark.
func isUnmarkedUTF16(data []byte) bool {
	return len(data) >= 4 && data[0] != 0 && data[1] == 0 && data[2] != 0 && data[3] == 0
}

// IsJSON reports whether bytes begin as a JSON object or array does.
func IsJSON(data []byte) bool {
	text := bytes.TrimLeft(data, jsonSpace)
	return len(text) > 0 && (text[0] == '{' || text[0] == '[') && !isUnmarkedUTF16(data)
}
