package wire

import "time"

// Ingestions is a page of ingestions, newest first.
type Ingestions struct {
	Ingestions []Ingestion `json:"ingestions"`
	Next       string      `json:"next,omitzero"`
}

// An Ingestion sums up one accepted request. Of an id that was only ever retracted, the rest is zero.
type Ingestion struct {
	ID        string     `json:"id"`
	Accepted  int        `json:"accepted"`
	Retracted bool       `json:"retracted"`
	Withdrawn int        `json:"withdrawn,omitzero"` // single figures
	Stamp     *time.Time `json:"stamp"`
	Board     string     `json:"board,omitzero"`
	Note      string     `json:"note,omitzero"`
	Source    *string    `json:"source"` // of its first figure, as is AsOf
	AsOf      *time.Time `json:"as_of"`
	FirstYear *int       `json:"first_year"`
	LastYear  *int       `json:"last_year"`
	First     *Figure    `json:"first"` // its first figure
	// Variants is set if two sides of a split accepted different content under the id. All of it counts.
	Variants int `json:"variants,omitzero"`
}

// A Retraction answers the DELETE of an ingestion.
type Retraction struct {
	ID        string `json:"id"`
	Retracted bool   `json:"retracted"`
	Seen      bool   `json:"seen"` // the node holds an ingestion with the id
	Replicas  int    `json:"replicas"`
	Detail    string `json:"detail"`
	Undone
}

// A Withdrawal answers the DELETE of one figure.
type Withdrawal struct {
	ID        string  `json:"id"`
	Country   string  `json:"country"`
	Year      *int    `json:"year"`
	Withdrawn bool    `json:"withdrawn"`
	Seen      bool    `json:"seen"` // the node holds an ingestion with the id
	Replicas  int     `json:"replicas"`
	Detail    string  `json:"detail"`
	Stands    *Figure `json:"stands"` // the figure that the country now has for that year
	Undone
}

// Undone is what came of a retraction or a withdrawal. It speaks of all the figures undone, whether or not they were winning.
type Undone struct {
	Twins   []string    `json:"twins,omitempty"`    // the ids of other copies of the release, which were undone with it
	InPlace []Successor `json:"in_place,omitempty"` // what now stands: up to ten ingestions, those with the same values first
	Vacant  int         `json:"vacant,omitzero"`    // figures that have nothing in their place
	Moves   []Move      `json:"moves,omitempty"`    // in the top ten; a repeated undo has none
}

// A Successor is an ingestion whose figures stand in the place of undone ones.
type Successor struct {
	Ingestion string     `json:"ingestion"`
	Source    *string    `json:"source"`
	AsOf      *time.Time `json:"as_of"`
	Figures   int        `json:"figures"`
	Same      int        `json:"same"` // those of its figures that have the very value that was undone
}

// MaxDiffPage is the most changes on a page of a diff. It is large, since each page works out the whole diff.
const MaxDiffPage = 50_000

// A Diff compares one ingestion, as it was sent, with another or with what stood just before it.
type Diff struct {
	ID         string       `json:"id"`
	Against    *string      `json:"against"`
	Board      string       `json:"board"`
	Year       *int         `json:"year"`
	Revised    int          `json:"revised"`
	Superseded int          `json:"superseded"` // the last so many of the revised lost to what stood; 0 with Against
	Added      int          `json:"added"`
	Dropped    int          `json:"dropped"`
	Unchanged  int          `json:"unchanged"`
	Moves      []Move       `json:"moves"`   // in the top ten
	Changes    []Difference `json:"changes"` // revised, then added, then dropped, each with the largest first
	// DroppedFrom is the ingestion Against or, without one, the three with the most dropped figures that still count.
	DroppedFrom []Predecessor `json:"dropped_from,omitempty"`
	Next        string        `json:"next,omitzero"`
}

// A Predecessor is an ingestion with figures that the diff's own may lack. That is a reason to withdraw them only if
// the diff's own is a later release of it.
type Predecessor struct {
	Ingestion    string `json:"ingestion"`
	LaterRelease bool   `json:"later_release"`
	WhyNot       string `json:"why_not,omitzero"` // such as "it is the older of the two"
}

// A Difference is one country and year of a diff. From is null for a figure that was added, and To for one dropped.
type Difference struct {
	Country       string   `json:"country"`
	Name          string   `json:"name"`
	Year          *int     `json:"year"`
	From          *float64 `json:"from"`
	To            *float64 `json:"to"`
	FromIngestion string   `json:"from_ingestion,omitzero"`
	// FromUndone and ToUndone mark a figure that has since been retracted or withdrawn.
	FromUndone bool `json:"from_undone,omitzero"`
	ToUndone   bool `json:"to_undone,omitzero"`
	// Uncovered marks a dropped figure of a year for which the diff's ingestion has none at all, as an extract would.
	Uncovered bool `json:"uncovered,omitzero"`
}
