package sheet

import (
	"cmp"
	"context"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"gdprank/node/intake/refusal"
	"gdprank/node/intake/sheet/workbook"
)

// A frame is one object that holds a whole table. Its lines are not the rows, so rows are numbered as a sheet's are.

func valueOf(frame []Field, key string) jsontext.Value {
	for _, field := range frame {
		if string(field.Key) == key {
			return field.Value
		}
	}
	return nil
}

// scanColumns reads {"name": {"0": "a", "1": "b"}, ...}, in which the inner keys are the index of the rows,
// and {"name": ["a", "b"], ...}. The index may say what a row is about, so it is the first column.
func scanColumns(ctx context.Context, frame []Field, visit func(Row) error) error {
	const maxIndex = 500_000
	grid := workbook.NewGrid()
	rows := map[string]int{} // by index
	for i, field := range frame {
		row, column := 0, i+1
		if err := grid.Put(row, column, string(field.Key)); err != nil {
			return err
		}
		err := eachMember(ctx, field.Value, func(cell Field) error {
			if cell.Key == nil {
				row++
				return grid.Put(row, column, cell.Text())
			}
			known, ok := rows[string(cell.Key)]
			if ok {
				return grid.Put(known, column, cell.Text())
			}
			if len(rows) == maxIndex {
				return refusal.OverLimit("the JSON has more than %d rows", maxIndex)
			}
			index, next := string(cell.Key), len(rows)+1
			rows[index] = next
			return cmp.Or(grid.Put(next, 0, index), grid.Put(next, column, cell.Text()))
		})
		if err != nil {
			return err
		}
	}
	return scanGrid(grid, visit)
}

// scanSplit reads {"columns": ["name", ...], "index": [0, 1], "data": [["a", ...], ["b", ...]]}.
// Again the index is the first column.
func scanSplit(ctx context.Context, frame []Field, visit func(Row) error) error {
	grid := workbook.NewGrid()
	if err := putRow(ctx, grid, 0, valueOf(frame, "columns")); err != nil {
		return err
	}
	row := 0
	err := eachMember(ctx, valueOf(frame, "data"), func(values Field) error {
		row++
		return putRow(ctx, grid, row, values.Value)
	})
	if err != nil {
		return err
	}
	row = 0
	err = eachMember(ctx, valueOf(frame, "index"), func(index Field) error {
		row++
		return grid.Put(row, 0, index.Text())
	})
	if err != nil {
		return err
	}
	return scanGrid(grid, visit)
}

// putRow puts an array in a row of a grid, from its second column on.
func putRow(ctx context.Context, grid *workbook.Grid, row int, values jsontext.Value) error {
	if values.Kind() != '[' {
		return refusal.New(refusal.Wrong, `"columns" and each item of "data" should be arrays`)
	}
	if row > maxRows {
		return refusal.OverLimit("the JSON has more than %d rows", maxRows)
	}
	column := 0
	return eachMember(ctx, values, func(cell Field) error {
		column++
		if column >= MaxColumns {
			return tooWide(row + 1)
		}
		return grid.Put(row, column, cell.Text())
	})
}

// isDataMapperReply recognises {"values": {"INDICATOR": {"USA": {"1980": 2857.3, ...}, ...}}, "api": {...}}.
// A frame of columns might have one called "values" too, but never alone.
func isDataMapperReply(frame []Field) bool {
	return valueOf(frame, "values") != nil && (len(frame) == 1 || valueOf(frame, "api") != nil || valueOf(frame, "indicators") != nil)
}

func scanDataMapper(ctx context.Context, frame []Field, info *Info, visit func(Row) error) error {
	var indicators map[string]struct {
		Source   string `json:"source"` // such as "World Economic Outlook (April 2026)"
		Modified string `json:"last-modified"`
	}
	if described := valueOf(frame, "indicators"); len(described) < maxRowBytes {
		_ = json.Unmarshal(described, &indicators) // version 1 has none, and so has no date
	}
	row := Row{Line: 1, Cells: []string{"indicator code", "country", "year", "value"}}
	if err := visit(row); err != nil {
		return err
	}
	return eachMember(ctx, valueOf(frame, "values"), func(indicator Field) error {
		row.Cells[0] = string(indicator.Key)
		info.addDate(cmp.Or(indicators[row.Cells[0]].Modified, indicators[row.Cells[0]].Source))
		return eachMember(ctx, indicator.Value, func(place Field) error {
			row.Cells[1] = string(place.Key)
			return eachMember(ctx, place.Value, func(year Field) error {
				row.Line++
				row.Cells[2], row.Cells[3] = string(year.Key), year.Text()
				return visit(row)
			})
		})
	})
}
