package wire

import "time"

// A Ranking is the countries of one board, in order of value.
type Ranking struct {
	Year      *int  `json:"year"`      // null for the default ranking, and for year=latest
	Countries int   `json:"countries"` // how many are ranked, whatever top is
	Ranking   []Row `json:"ranking"`

	// ReferenceYear is the year that the default ranking is of, if the figures give one. Stale lists the countries that
	// it leaves out for having only older figures, the largest first.
	ReferenceYear *int    `json:"reference_year,omitzero"`
	Stale         []Stale `json:"stale,omitempty"`

	Board string `json:"board"`
	Title string `json:"title"`
	Unit  string `json:"unit"`
	// Units is set if figures are in other units too, and so cannot be compared. Each such figure has its Unit.
	Units []string `json:"units,omitempty"`
	// Group and Source are the options of those names, as the node spells them.
	Group  string `json:"group,omitzero"`
	Source string `json:"source,omitzero"`
	// MembersAsOf is set for a group in a year before the one of this day, for which its members are listed.
	MembersAsOf string `json:"members_as_of,omitzero"`
	// Unplaced names the countries that are left out because their population, or their income group, is not known.
	Unplaced []string `json:"unplaced,omitempty"`
	ChangeIn string   `json:"change_in,omitzero"` // with since: "percent", or for a rate "points"
	Since    *int     `json:"since,omitzero"`
	Compared *int     `json:"compared,omitzero"` // with since: how many rows have a Previous, whatever top is
	Total    *float64 `json:"total,omitzero"`    // of the countries ranked, on a board that sums
	Basis
}

// Stale is a country whose latest figure is too old for the default ranking.
type Stale struct {
	Country string `json:"country"`
	Name    string `json:"name"`
	Year    int    `json:"year"`
}

// A Basis is what a ranking rests on, whatever top is.
type Basis struct {
	Sources []SourceCount `json:"sources"`        // the ten most used
	Years   []YearCount   `json:"years"`          // the most used first
	Mixed   bool          `json:"mixed,omitzero"` // the figures are of several publishers
	// Sparse marks a year with under half as many countries as the default ranking. Absent names the countries of
	// that ranking's top ten that have no figure for the year.
	Sparse bool     `json:"sparse,omitzero"`
	Absent []string `json:"absent,omitempty"`
}

// A SourceCount is how many countries of a ranking have their figure from one source.
type SourceCount struct {
	Source    *string `json:"source"`
	Publisher *string `json:"publisher"`
	Countries int     `json:"countries"`
}

// A YearCount is how many countries of a ranking have their figure for one year.
type YearCount struct {
	Year      *int `json:"year"`
	Countries int  `json:"countries"`
}

// A Row is a figure and its rank.
type Row struct {
	Rank int `json:"rank,omitzero"` // a group has none
	Figure
	Share float64 `json:"share,omitzero"` // of the countries ranked, not of the world; on a board that sums

	// In a ranking.
	PartOf     string    `json:"part_of,omitzero"` // the ranked state whose figure covers this one, which the total leaves out
	PartOfName string    `json:"part_of_name,omitzero"`
	Previous   *Previous `json:"previous,omitzero"` // with since, if the country has a figure for that year, and the row is of a later one

	// Among a country's years.
	Of      int  `json:"of,omitzero"`      // how many countries are ranked with it
	Hidden  bool `json:"hidden,omitzero"`  // a yearless figure that the ranking does not show
	Spliced bool `json:"spliced,omitzero"` // its publisher is not that of the row before

	// Among a group's years.
	Members int  `json:"members,omitzero"` // how many the sum covers
	Mixed   bool `json:"mixed,omitzero"`   // the sum is of several publishers' figures
}

// Previous is a country's place in an earlier year.
type Previous struct {
	Year      int      `json:"year"`
	Rank      int      `json:"rank"`
	Of        int      `json:"of"`   // how many countries were ranked
	Move      int      `json:"move"` // the places gained since, among the countries that have both figures
	Value     float64  `json:"value"`
	Change    *float64 `json:"change,omitzero"` // since then, in the ranking's ChangeIn; nil where a percentage has no meaning
	Unit      string   `json:"unit,omitzero"`   // if it is not that of the reply
	Projected bool     `json:"projected"`
	Source    *string  `json:"source"`
	Publisher string   `json:"publisher,omitzero"` // if the source shows one that is known
	Spliced   bool     `json:"spliced"`            // its publisher is not that of the row
}

// A Figure is a stored observation.
type Figure struct {
	Country   string     `json:"country"`
	Name      string     `json:"name"`
	GDP       float64    `json:"gdp,omitzero"` // the value again, on the default board
	Value     float64    `json:"value"`
	Unit      string     `json:"unit,omitzero"` // in a ranking or a country, if it is not that of the reply
	Year      *int       `json:"year"`
	Projected bool       `json:"projected"`
	Source    *string    `json:"source"`
	Publisher *string    `json:"publisher"` // if the source shows one that is known
	AsOf      *time.Time `json:"as_of"`
	Ingestion string     `json:"ingestion"`
}

// A Country is one country or the sum of a group over the years, with the revisions of one year if that was asked for.
type Country struct {
	Country     string     `json:"country"`
	Name        string     `json:"name"`
	Board       string     `json:"board"`
	Title       string     `json:"title"`
	Unit        string     `json:"unit"`
	Units       []string   `json:"units,omitempty"` // as in a ranking
	Current     *Row       `json:"current"`         // its row in the default ranking, if it has one
	Years       []Row      `json:"years"`
	Members     int        `json:"members,omitzero"` // of a group, less its former states
	MembersAsOf string     `json:"members_as_of,omitzero"`
	Revisions   []Revision `json:"revisions,omitzero"`
	Next        string     `json:"next,omitzero"`
}

// A Revision is one of the figures of a country and year.
type Revision struct {
	Figure
	Stamp     time.Time `json:"stamp"`
	Retracted bool      `json:"retracted"`          // or withdrawn
	Withdrawn bool      `json:"withdrawn,omitzero"` // by itself, and not with its ingestion
}
