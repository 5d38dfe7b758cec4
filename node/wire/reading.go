package wire

import "time"

// Skipped counts what a body held beside its figures.
type Skipped struct {
	Aggregates  int `json:"aggregates"`
	Blank       int `json:"blank"`
	OtherSeries int `json:"other_series"`
	Invalid     int `json:"invalid"`
}

// A BadRow is a row, or one cell of it, that cannot be stored. Lines count from 1.
type BadRow struct {
	Line    int    `json:"line"`
	Value   string `json:"value"`
	Message string `json:"message"`
}

// A Reading says how a file was read.
type Reading struct {
	Format        string     `json:"format"`
	Shape         string     `json:"shape,omitzero"`
	CountryColumn string     `json:"country_column,omitzero"`
	YearColumn    string     `json:"year_column,omitzero"`
	ValueColumn   string     `json:"value_column,omitzero"`
	Series        string     `json:"series,omitzero"`
	Unit          string     `json:"unit,omitzero"`
	Source        string     `json:"source,omitzero"`
	FirstYear     int        `json:"first_year,omitzero"`
	LastYear      int        `json:"last_year,omitzero"`
	AsOf          *time.Time `json:"as_of,omitzero"`
	Columns       []Column   `json:"columns,omitempty"`
	Notes         []string   `json:"notes,omitempty"`
}

// A Column says what one column of a table, or a run of year columns, was taken as.
type Column struct {
	Name string `json:"name"`
	Role string `json:"role"`
	Why  string `json:"why"`
}
