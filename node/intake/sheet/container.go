package sheet

import (
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"io"
	"mime/multipart"
	"path"
	"slices"
	"strings"

	"gdprank/node/intake/refusal"
	"gdprank/node/intake/sheet/workbook"
)

func (o *opener) openGzip(f file) (Content, error) {
	// A gzip does not say how large it is. Measuring costs a second pass, but refuses a bomb before anything reads it.
	packed, err := gzip.NewReader(bytes.NewReader(f.data))
	if err != nil {
		return nil, damaged("gzip", err)
	}
	size, err := io.Copy(io.Discard, io.LimitReader(packed, maxUnpacked+1))
	if err := cmp.Or(err, o.unpack(size), packed.Reset(bytes.NewReader(f.data))); err != nil {
		return nil, damaged("gzip", err)
	}
	inside := f.unpacking("gzip", packed, size)
	inside.contentType = f.contentType
	return o.open(inside)
}

// otherOfficeParts give away documents that are zips but not xlsx.
var otherOfficeParts = []string{"content.xml", "word/document.xml", "ppt/presentation.xml", "xl/workbook.bin", "Index/Document.iwa"}

const (
	zipEntrySignature = "PK\x01\x02"
	zipEncrypted      = 1 // a bit of an entry's flags
)

func (o *opener) openZip(f file) (Content, error) {
	// The zip package makes a record for every entry before it can be asked how many there are.
	if bytes.Count(f.data, []byte(zipEntrySignature)) > maxZipEntries {
		return nil, tooManyFiles()
	}
	archive, err := zip.NewReader(bytes.NewReader(f.data), int64(len(f.data)))
	if err != nil {
		return nil, damaged("zip", err)
	}
	var members []Member
	isWorkbook := false
	for _, entry := range archive.File {
		size := int64(entry.UncompressedSize64) // the zip package holds the file to it
		if err := o.unpack(size); err != nil {
			return nil, err
		}
		name := strings.ReplaceAll(entry.Name, `\`, "/") // as some programs on Windows write it
		switch {
		case entry.Flags&zipEncrypted != 0:
			return nil, refusal.NotRead("a zip with a password")
		case name == "xl/workbook.xml" || name == "_rels/.rels":
			isWorkbook = true
		case slices.Contains(otherOfficeParts, name):
			return nil, refusal.NotRead("an office document other than xlsx")
		case entry.FileInfo().IsDir() || strings.HasPrefix(path.Base(name), "."):
			continue
		}
		members = append(members, Member{entry.Name, func() (Content, error) {
			packed, err := entry.Open() // it holds only memory, so it needs no closing
			if err != nil {
				return nil, damaged("zip", err)
			}
			return o.open(f.unpacking("zip", packed, size))
		}})
	}
	if isWorkbook {
		sheets, err := workbook.OpenXLSX(o.ctx, archive)
		return o.openWorkbook(f, "xlsx", sheets, err)
	}
	return bundleOf(members)
}

func (o *opener) openXLS(f file) (Content, error) {
	sheets, err := workbook.OpenXLS(f.data)
	return o.openWorkbook(f, "xls", sheets, err)
}

// optionNames belong in a request's query. A form with such a field is refused, so that it is not lost.
var optionNames = []string{
	"year", "source", "as_of", "unit", "column", "dry_run", "skip_invalid", "replicas", "wait",
	"force", "unless_changed_since", "except", "note", "board",
}

func (o *opener) openForm(f file, boundary string) (Content, error) {
	form := multipart.NewReader(f.stream, boundary)
	var members []Member
	for len(members) <= maxMembers {
		part, err := form.NextPart()
		if err == io.EOF { //nolint:errorlint // a wrapped EOF is a form that was cut short
			break
		}
		if err != nil {
			return nil, damaged("form upload", err)
		}
		if part.FileName() == "" && slices.Contains(optionNames, part.FormName()) {
			return nil, refusal.New(refusal.Malformed, "%q is a field of the form: options go in the URL's query", part.FormName())
		}
		data, err := o.hold(file{stream: unpacker{part, "form upload"}})
		inside := inMemory(data, part.Header.Get("Content-Type"))
		inside.within, inside.depth = f.within, f.depth+1
		if err := cmp.Or(err, o.unpack(inside.size)); err != nil {
			return nil, err
		}
		members = append(members, Member{part.FileName(), func() (Content, error) { return o.open(inside) }})
	}
	return bundleOf(members)
}

func bundleOf(files []Member) (Content, error) {
	if len(files) > maxMembers {
		return nil, tooManyFiles()
	}
	return &Bundle{Noun: "file", Members: files}, nil
}

func tooManyFiles() error {
	return refusal.OverLimit("there are more than %d files inside", maxMembers)
}
