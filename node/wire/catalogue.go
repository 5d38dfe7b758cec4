package wire

import "time"

// Years lists the years that have a figure.
type Years struct {
	Years []int `json:"years"`
}

// Boards lists the boards that are built in, and then the others that have a figure.
type Boards struct {
	Boards []Board `json:"boards"`
}

// A Board is one series.
type Board struct {
	ID        string `json:"id"`
	Title     string `json:"title"`
	Unit      string `json:"unit"`
	Sums      bool   `json:"sums"`
	FirstYear *int   `json:"first_year"`
	LastYear  *int   `json:"last_year"`
	Countries int    `json:"countries"`
}

// Sources lists what the source option can pick on a board.
type Sources struct {
	Board      string   `json:"board"`
	Publishers []string `json:"publishers"`
	Sources    []Source `json:"sources"`
	More       bool     `json:"more,omitzero"` // there are over 1,000
}

// A Source is the text by which figures say where they come from.
type Source struct {
	Source    string     `json:"source"`
	Publisher *string    `json:"publisher"`
	AsOf      *time.Time `json:"as_of"` // of its latest release
}

// Groups lists what the group option can pick.
type Groups struct {
	AsOf   string  `json:"as_of"` // the latest of the groups' own
	Groups []Group `json:"groups"`
}

// A Group is a club of countries, a continent, a region or a class of income.
type Group struct {
	Name      string   `json:"name"`
	AsOf      string   `json:"as_of"` // the day for which the members are given
	Countries []string `json:"countries"`
}
