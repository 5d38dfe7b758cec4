package intake

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"path"
	"slices"
	"strings"
)

const (
	maxUnpacked = 256 << 20 // bytes, over all the containers of one body
	maxDepth    = 3         // a zip in a gzip in a form
	maxMembers  = 200       // files of a zip, parts of a form, sheets of a workbook
)

// spend takes unpacked bytes from the request's allowance.
func (q *request) spend(bytes int64) *Refusal {
	if bytes < 0 || bytes > q.room {
		return refuse(TooLarge, "the body is over %d MiB when unpacked: send only its GDP series", maxUnpacked>>20)
	}
	q.room -= bytes
	return nil
}

func (q *request) readGzip(f file) (Result, *Refusal) {
	unpack := func(to io.Writer) (int64, error) {
		packed, err := gzip.NewReader(bytes.NewReader(f.data))
		if err != nil {
			return 0, err
		}
		return io.Copy(to, io.LimitReader(packed, maxUnpacked+1))
	}
	// Measuring first costs a second pass, but a body that is too large then takes no memory.
	size, err := unpack(io.Discard)
	if err != nil {
		return Result{}, damaged("gzip", err)
	}
	if refusal := q.spend(size); refusal != nil {
		return Result{}, refusal
	}
	data := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	if _, err := unpack(data); err != nil {
		return Result{}, damaged("gzip", err)
	}
	return q.readInside("gzip", file{data.Bytes(), f.contentType, f.depth + 1})
}

func (q *request) readZip(f file) (Result, *Refusal) {
	archive, err := zip.NewReader(bytes.NewReader(f.data), int64(len(f.data)))
	if err != nil {
		return Result{}, damaged("zip", err)
	}
	// The zip package holds each file to the size that it declares.
	for _, entry := range archive.File {
		if refusal := q.spend(int64(entry.UncompressedSize64)); refusal != nil {
			return Result{}, refusal
		}
	}
	var members []member
	for _, entry := range archive.File {
		switch {
		case entry.Flags&1 != 0:
			return Result{}, unsupported("a zip with a password")
		case entry.Name == "xl/workbook.xml":
			return q.readXLSX(f.data, archive)
		case slices.Contains([]string{"content.xml", "word/document.xml", "xl/workbook.bin", "Index/Document.iwa"}, entry.Name):
			return Result{}, unsupported("an office document other than xlsx")
		case entry.FileInfo().IsDir() || strings.HasPrefix(path.Base(entry.Name), "."):
			continue
		}
		members = append(members, member{entry.Name, func() (Result, *Refusal) {
			data := bytes.NewBuffer(make([]byte, 0, entry.UncompressedSize64+bytes.MinRead))
			if err := unzip(data, entry); err != nil {
				return Result{}, damaged("zip", err)
			}
			return q.readInside("zip", file{data: data.Bytes(), depth: f.depth + 1})
		}})
	}
	return readOneOf("file", members)
}

func unzip(to io.Writer, entry *zip.File) error {
	packed, err := entry.Open()
	if err != nil {
		return err
	}
	_, err = io.Copy(to, packed)
	return errors.Join(err, packed.Close())
}

// contentParameters returns the parameters of a Content-Type, and none if it is malformed: the content decides.
func contentParameters(contentType string) map[string]string {
	_, parameters, _ := mime.ParseMediaType(contentType)
	return parameters
}

var optionNames = []string{"year", "source", "as_of", "unit", "column", "dry_run", "skip_invalid", "replicas", "wait"}

func (q *request) readForm(f file, boundary string) (Result, *Refusal) {
	var members []member
	for form := multipart.NewReader(bytes.NewReader(f.data), boundary); len(members) <= maxMembers; {
		part, err := form.NextPart()
		if err == io.EOF { //nolint:errorlint // a wrapped EOF is a form that was cut short
			break
		}
		if err != nil {
			return Result{}, damaged("form upload", err)
		}
		if part.FileName() == "" && slices.Contains(optionNames, part.FormName()) {
			return Result{}, refuse(Malformed, "%q is a field of the form: options go in the URL's query", part.FormName())
		}
		data, err := io.ReadAll(part)
		if err != nil {
			return Result{}, damaged("form upload", err)
		}
		if refusal := q.spend(int64(len(data))); refusal != nil {
			return Result{}, refusal
		}
		members = append(members, member{part.FileName(), func() (Result, *Refusal) {
			return q.read(file{data, part.Header.Get("Content-Type"), f.depth + 1})
		}})
	}
	return readOneOf("file", members)
}

func (q *request) readInside(container string, f file) (Result, *Refusal) {
	result, refusal := q.read(f)
	if result.Reading != nil {
		result.Reading.Format += " in " + container
	}
	return result, refusal
}

// A member is a file of a zip or a form, or a sheet of a workbook.
type member struct {
	name string
	read func() (Result, *Refusal)
}

// readOneOf reads the one member that holds GDP. Downloads come with metadata beside it, which is passed over.
func readOneOf(noun string, members []member) (Result, *Refusal) {
	switch {
	case len(members) == 0:
		return Result{}, refuse(Wrong, "there is no %s inside, and so no GDP figure", noun)
	case len(members) == 1:
		return members[0].read()
	case len(members) > maxMembers:
		return Result{}, refuse(TooLarge, "there are more than %d %ss inside: send the one with GDP", maxMembers, noun)
	}
	var (
		best    Result
		nearest *Refusal
		holders []string
	)
	for _, m := range members {
		result, refusal := m.read()
		if refusal != nil {
			refusal.Detail = fmt.Sprintf("in the %s %s, %s", noun, quote(m.name), refusal.Detail)
			if refusal.Kind == TooLarge || refusal.Kind == Malformed && refusal.found == foundGDP {
				return Result{}, refusal
			}
			if nearest == nil || refusal.found > nearest.found {
				nearest = refusal
			}
		}
		if refusal == nil || refusal.found == foundGDP {
			best, holders = result, append(holders, m.name)
		}
		if len(holders) > 1 {
			return Result{}, refuse(Wrong, "more than one %s may hold GDP (%s): send each on its own",
				noun, quoteAll(holders)).having(foundGDP)
		}
	}
	if best.Observations == nil {
		return Result{}, nearest
	}
	if best.Reading != nil {
		best.Reading.note("read the %s %s; no other holds GDP", noun, quote(holders[0]))
	}
	return best, nil
}
