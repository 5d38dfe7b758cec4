package sheet

import (
	"archive/zip"
	"errors"

	"gdprank/node/intake/sheet/workbook"
)

// A NumberFormat is what a workbook shows of a number, apart from its digits.
type NumberFormat = workbook.NumberFormat

func (o *opener) openXLS(f file) (Content, error) {
	sheets, err := workbook.OpenXLS(f.data)
	if errors.Is(err, workbook.ErrNotExcel97) {
		return Content{}, unsupported("an office document with a password, or not of Excel 97 or later")
	}
	if err != nil {
		return Content{}, damaged("xls", err)
	}
	return o.sheetsOf(sheets, "xls", f.within)
}

func (o *opener) openXLSX(f file, archive *zip.Reader) (Content, error) {
	sheets, err := workbook.OpenXLSX(o.allowance.ctx, archive)
	if err != nil {
		return Content{}, damaged("xlsx", err)
	}
	return o.sheetsOf(sheets, "xlsx", f.within)
}

func (o *opener) sheetsOf(sheets []workbook.Sheet, format, within string) (Content, error) {
	info := Info{Format: format + within}
	bundle := Bundle{Noun: "sheet"}
	for _, s := range sheets {
		if s.Hidden {
			bundle.Hidden = append(bundle.Hidden, s.Name)
			continue
		}
		bundle.Members = append(bundle.Members, Member{s.Name, func() (Content, error) {
			grid, err := s.Read()
			if err != nil {
				return Content{}, damaged(format, err)
			}
			scan := func(visit func(Row) error) error { return scanGrid(grid, visit) }
			return Content{Sheet: &Sheet{Info: info, allowance: o.allowance, scan: scan}}, nil
		}})
	}
	return bundleOf(bundle)
}

func scanGrid(grid *workbook.Grid, visit func(Row) error) error {
	return grid.Scan(func(row workbook.Row) error {
		return visit(Row{Line: row.Line, Cells: row.Cells, Formats: row.Formats})
	})
}
