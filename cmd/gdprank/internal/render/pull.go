package render

import "gdprank/node/wire"

// A Pull is what came of one board from one publisher.
type Pull struct {
	Publisher   string        `json:"publisher"`
	Board       string        `json:"board"`
	Outcome     string        `json:"outcome"` // new, unchanged, retracted or failed
	Receipt     *wire.Receipt `json:"receipt,omitzero"`
	RetractedAs string        `json:"retracted_as,omitzero"`
	Error       string        `json:"error,omitzero"`
}

// Label names the publisher and the board.
func (pull Pull) Label() string { return pull.Publisher + " " + pull.Board }

// Draw gives a pull that did not fail its line, and a new release what it moved and overturned.
func (pull Pull) Draw(p *Page) {
	switch r := pull.Receipt; {
	case r == nil:
		p.Caution("%s: skipped; this release was retracted earlier, as %s", pull.Label(), pull.RetractedAs)
	case r.Unchanged:
		p.Say("%s: unchanged; held as %s", pull.Label(), r.ID)
	default:
		figures := Count(r.Accepted, "figure")
		if r.Read != nil && r.Read.AsOf != nil {
			figures += " as of " + Date(r.Read.AsOf)
		}
		p.Done("%s: new; stored %s, as %s", pull.Label(), figures, r.ID)
		moves(p, r.Moves)
		Corrections(p, *r)
	}
}
