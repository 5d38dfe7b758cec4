package workbook

import (
	"archive/zip"
	"cmp"
	"context"
	"encoding/xml"
	"fmt"
	"path"
	"strconv"
	"strings"

	"gdprank/node/intake/refusal"
)

// An xlsx is a zip of XML parts. They are streamed here, because the libraries for it build each row, and every part
// but the sheets, as a tree of any size: a body of 254 KiB took 3 GB.

const (
	maxXML         = 100 << 20 // bytes that are read of one workbook
	maxSettingsXML = 16 << 20  // of one part that holds no cells
)

// An xlsx is a workbook whose sheets have not been read yet.
type xlsx struct {
	ctx   context.Context
	parts map[string]*zip.File // by name, in small letters
	left  uint64               // of maxXML

	links    map[string]string // the names of parts, by the id and by the kind of the workbook's link to them
	sheets   []xlsxSheet
	from1904 bool
	store    store
	shared   []span
}

type xlsxSheet struct {
	name, link string
	hidden     bool
}

// OpenXLSX reads all of a workbook but its sheets. Reading stops when the context ends.
func OpenXLSX(ctx context.Context, archive *zip.Reader) ([]Sheet, error) {
	x := &xlsx{
		ctx: ctx, parts: map[string]*zip.File{}, left: maxXML,
		links: map[string]string{"officeDocument": "xl/workbook.xml", "styles": "xl/styles.xml", "sharedStrings": "xl/sharedstrings.xml"},
	}
	for _, part := range archive.File {
		x.parts[partName(part.Name)] = part
	}
	if err := x.readLinks(""); err != nil {
		return nil, err
	}
	main := x.links["officeDocument"]
	if err := cmp.Or(x.readLinks(main), x.readSheetList(main), x.readStyles(), x.readSharedStrings()); err != nil {
		return nil, err
	}
	var sheets []Sheet
	for _, s := range x.sheets {
		sheets = append(sheets, Sheet{s.name, s.hidden, func() (*Grid, error) { return x.readSheet(s) }})
	}
	return sheets, nil
}

func partName(name string) string { return strings.ToLower(strings.ReplaceAll(name, `\`, "/")) }

// scan streams the part with a name, if there is one and it is within a limit.
func (x *xlsx) scan(name string, limit uint64, handler xmlHandler) error {
	part, ok := x.parts[name]
	switch {
	case !ok:
		return nil
	case part.UncompressedSize64 > x.left:
		return refusal.OverLimit("the workbook has over %d MiB of XML", maxXML>>20)
	case part.UncompressedSize64 > limit:
		return refusal.OverLimit("the workbook's part %s is over %d MiB", refusal.Quote(part.Name), limit>>20)
	}
	x.left -= part.UncompressedSize64
	return scanXML(x.ctx, part, handler)
}

// readLinks reads the links of a part, or for the empty name those of the whole file.
func (x *xlsx) readLinks(part string) error {
	folder, name := path.Split(part)
	return x.scan(folder+"_rels/"+name+".rels", maxSettingsXML, xmlHandler{start: func(e xml.StartElement) error {
		if e.Name.Local != "Relationship" {
			return nil
		}
		target, isAbsolute := strings.CutPrefix(partName(attribute(e, "Target")), "/")
		if !isAbsolute {
			target = path.Join(folder, target)
		}
		x.links[attribute(e, "Id")] = target
		x.links[path.Base(attribute(e, "Type"))] = target
		return nil
	}})
}

func (x *xlsx) readSheetList(main string) error {
	return x.scan(main, maxSettingsXML, xmlHandler{start: func(e xml.StartElement) error {
		switch e.Name.Local {
		case "workbookPr":
			if value := attribute(e, "date1904"); value == "1" || value == "true" {
				x.from1904 = true
			}
		case "sheet":
			state := attribute(e, "state")
			x.sheets = append(x.sheets, xlsxSheet{attribute(e, "name"), attribute(e, "id"), state != "" && state != "visible"})
		}
		if len(x.sheets) > maxSheets {
			return tooManySheets()
		}
		return nil
	}})
}

func (x *xlsx) readStyles() error {
	const maxStyles = 1 << 16 // Excel's own limit is a little lower
	var (
		codes  = map[int]string{}
		styles []int
		list   string // the list that the elements are in; others than these two have elements of the same names
	)
	start := func(e xml.StartElement) error {
		number, _ := strconv.Atoi(attribute(e, "numFmtId")) // without one, it is the general format, 0
		switch name := e.Name.Local; {
		case name == "numFmts" || name == "cellXfs":
			list = name
		case name == "numFmt" && list == "numFmts":
			codes[number] = attribute(e, "formatCode")
		case name == "xf" && list == "cellXfs" && len(styles) < maxStyles:
			styles = append(styles, number)
		}
		return nil
	}
	end := func(name string) error {
		if name == list {
			list = ""
		}
		return nil
	}
	err := x.scan(x.links["styles"], maxSettingsXML, xmlHandler{start: start, end: end})
	x.store.formats = formatsOf(styles, codes)
	return err
}

func (x *xlsx) readSharedStrings() error {
	var value xmlValue
	start := func(e xml.StartElement) error {
		value.start(e.Name.Local)
		return nil
	}
	end := func(name string) error {
		value.end(name)
		if name == "si" {
			x.shared = append(x.shared, x.store.keep(asTyped(value.take())))
			x.store.items++
		}
		return x.store.check()
	}
	return x.scan(x.links["sharedStrings"], maxXML, xmlHandler{start, value.add, end})
}

func (x *xlsx) readSheet(s xlsxSheet) (*Grid, error) {
	name := x.links[s.link]
	if x.parts[name] == nil {
		return nil, fmt.Errorf("the sheet %s is missing", refusal.Quote(s.name))
	}
	r := &cellReader{grid: Grid{store: &x.store}, shared: x.shared, epoch: epochOf(x.from1904), row: -1}
	return &r.grid, x.scan(name, maxXML, xmlHandler{r.start, r.value.add, r.end})
}
