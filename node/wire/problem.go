package wire

import (
	"fmt"
	"net/http"
)

// A Problem is an error, in the form of RFC 9457.
type Problem struct {
	Title    string   `json:"title"`
	Status   int      `json:"status"`
	Detail   string   `json:"detail"`
	Errors   []BadRow `json:"errors,omitempty"`
	Needs    []string `json:"needs,omitempty"`   // query options that would mend it
	Columns  []string `json:"columns,omitempty"` // the choices for column
	Boards   []string `json:"boards,omitempty"`  // the choices for board: those whose series the body holds
	ID       string   `json:"id,omitzero"`       // of a write that stands, though on too few disks
	Replicas int      `json:"replicas,omitzero"`

	Compared    []Comparison `json:"compared,omitempty"`    // with 422 or 412: a few of the figures at fault
	HeldAs      string       `json:"held_as,omitzero"`      // with 409: the id under which the node holds this release
	RetractedAs string       `json:"retracted_as,omitzero"` // with 422: the id under which this release was retracted
	ChangedBy   []string     `json:"changed_by,omitempty"`  // with 412: the ingestions whose figures it would replace
}

// NewProblem returns a problem with an HTTP status and its title, and a detail formatted as by [fmt.Sprintf].
func NewProblem(status int, format string, args ...any) *Problem {
	return &Problem{Title: http.StatusText(status), Status: status, Detail: fmt.Sprintf(format, args...)}
}

func (p *Problem) Error() string { return p.Detail }

// A Comparison is a figure that was sent, beside the one that the node holds.
type Comparison struct {
	Country   string  `json:"country"`
	Name      string  `json:"name"`
	Year      *int    `json:"year"`
	Sent      float64 `json:"sent"`
	Held      float64 `json:"held"`
	HeldYear  *int    `json:"held_year"`
	Ingestion string  `json:"ingestion"` // of the held figure
}
