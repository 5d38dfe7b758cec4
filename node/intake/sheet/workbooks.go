package sheet

import (
	"gdprank/node/intake/sheet/workbook"
)

// A NumberFormat is what a workbook shows of a number, apart from its digits.
type NumberFormat = workbook.NumberFormat

// openWorkbook takes what came of opening a workbook.
func (o *opener) openWorkbook(f file, format string, sheets []workbook.Sheet, err error) (Content, error) {
	if err != nil {
		return nil, damaged(format, err)
	}
	bundle := &Bundle{Noun: "sheet"}
	for _, s := range sheets {
		if s.Hidden {
			bundle.Hidden = append(bundle.Hidden, s.Name)
			continue
		}
		bundle.Members = append(bundle.Members, Member{s.Name, func() (Content, error) {
			grid, err := s.Read()
			if err != nil {
				return nil, damaged(format, err)
			}
			scan := func(visit func(Row) error) error { return scanGrid(grid, visit) }
			return &Sheet{Info: Info{Format: format + f.within}, allowance: o.allowance, scan: scan}, nil
		}})
	}
	return bundle, nil
}

func scanGrid(grid *workbook.Grid, visit func(Row) error) error {
	return grid.Scan(func(row workbook.Row) error {
		return visit(Row{Line: row.Line, Cells: row.Cells, Formats: row.Formats})
	})
}
