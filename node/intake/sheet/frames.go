package sheet

import (
	"cmp"

	"gdprank/node/intake/refusal"
	"gdprank/node/intake/sheet/workbook"
)

// A frame is one object that holds a whole table. Its lines are not the rows, so rows are numbered as a sheet's are.
// Its index may say what a row is about, so that is the first column.

// scanColumns reads {"name": {"0": "a", "1": "b"}, ...}, in which the inner keys are the index of the rows,
// and {"name": ["a", "b"], ...}.
func (j *jsonTable) scanColumns(visit func(Row) error) error {
	const maxIndex = 500_000
	grid := workbook.NewGrid()
	rows := map[string]int{} // by index
	for _, column := range j.first.Fields {
		err := column.each(j.ctx, func(cell Field) error {
			row, index := cell.place, string(cell.Key)
			if cell.Key != nil {
				if row = rows[index]; row == 0 {
					row = len(rows) + 1
					rows[index] = row
					_ = grid.Put(row, 0, index) // an error stays for the next call
				}
			}
			if len(rows) > maxIndex {
				return refusal.OverLimit("the JSON has more than %d rows", maxIndex)
			}
			return grid.Put(row, column.place, cell.Text())
		})
		if err := cmp.Or(err, grid.Put(0, column.place, string(column.Key))); err != nil {
			return err
		}
	}
	return scanGrid(grid, visit)
}

// scanSplit reads {"columns": ["name", ...], "index": [0, 1], "data": [["a", ...], ["b", ...]]}.
func (j *jsonTable) scanSplit(visit func(Row) error) error {
	grid := workbook.NewGrid()
	putRow := func(row int, cells Field) error {
		if cells.Value.Kind() != '[' {
			return refusal.New(refusal.Wrong, `"columns" and each item of "data" should be arrays`)
		}
		return cells.each(j.ctx, func(cell Field) error { return grid.Put(row, cell.place, cell.Text()) })
	}
	err := cmp.Or(
		putRow(0, j.first.field("columns")),
		j.first.field("data").each(j.ctx, func(cells Field) error { return putRow(cells.place, cells) }),
		j.first.field("index").each(j.ctx, func(index Field) error { return grid.Put(index.place, 0, index.Text()) }),
	)
	if err != nil {
		return err
	}
	return scanGrid(grid, visit)
}
