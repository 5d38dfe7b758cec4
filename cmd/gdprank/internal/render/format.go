package render

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"time"

	"gdprank/node/gdp"
)

// JSONFlag is the flag of every command that prints a result.
type JSONFlag struct {
	JSON bool `help:"Print JSON."`
}

// Answer prints a result as one line of JSON, or as draw lays it out.
func (f JSONFlag) Answer(result any, draw func(*Page)) error {
	p := NewPage()
	if !f.JSON {
		draw(p)
	} else if err := p.SayJSON(result); err != nil {
		return err
	}
	return p.Print()
}

// SayJSON adds a value as one line.
func (p *Page) SayJSON(value any) error {
	line, err := json.Marshal(value)
	if err == nil {
		p.Lines = append(p.Lines, Escape(string(line)))
	}
	return err
}

// FormatFlags are the flags of every command whose result is a table.
type FormatFlags struct {
	JSONFlag
	Format string `enum:"text,json,${files=csv}" default:"text" placeholder:"FORMAT" help:"One of ${enum}; text is the default."`
}

// AfterApply finds wrong usage.
func (f *FormatFlags) AfterApply() error {
	if f.JSON && f.IsFile() {
		return fmt.Errorf("--json and --format %s cannot be used together", f.Format)
	}
	f.JSON = f.JSON || f.Format == "json"
	return nil
}

// IsCSV reports whether the result is wanted as CSV.
func (f *FormatFlags) IsCSV() bool { return f.Format == "csv" }

// IsFile reports whether the result is wanted as CSV or SVG.
func (f *FormatFlags) IsFile() bool { return f.IsCSV() || f.Format == "svg" }

// IsText reports whether the result is wanted for a person.
func (f *FormatFlags) IsText() bool { return !f.JSON && !f.IsFile() }

// AnswerTable is [JSONFlag.Answer] for a result that may also be wanted as the sheet that fill makes.
func AnswerTable[T any](f FormatFlags, result T, draw func(*Page, T), fill func(*Sheet, T)) error {
	if !f.IsCSV() {
		return f.Answer(result, func(p *Page) { draw(p, result) })
	}
	var sheet Sheet
	fill(&sheet, result)
	var file bytes.Buffer
	if err := csv.NewWriter(&file).WriteAll(sheet.rows); err != nil {
		return err
	}
	return PrintFile(file.Bytes())
}

// A Sheet is the rows of a CSV file. Text that a spreadsheet would run as a formula is defused.
type Sheet struct{ rows [][]string }

// Add adds a row of texts, numbers, booleans and times, or of pointers to those. A nil one leaves its cell empty.
func (s *Sheet) Add(values ...any) {
	row := make([]string, len(values))
	for i, value := range values {
		if held := reflect.Indirect(reflect.ValueOf(value)); held.IsValid() {
			row[i] = cellOf(held.Interface())
		}
	}
	s.rows = append(s.rows, row)
}

func cellOf(value any) string {
	switch value := value.(type) {
	case string:
		return gdp.Defuse(value)
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case time.Time:
		return value.UTC().Format(time.RFC3339Nano)
	}
	return fmt.Sprint(value)
}
