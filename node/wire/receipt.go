package wire

// A Receipt answers a write.
type Receipt struct {
	ID           string   `json:"id"`
	Board        string   `json:"board"`
	Accepted     int      `json:"accepted"`
	Superseded   int      `json:"superseded"`
	SupersededBy []string `json:"superseded_by"`
	Projected    int      `json:"projected"`
	Withdrawn    int      `json:"withdrawn,omitzero"` // figures that have been withdrawn, and never count
	Replicas     int      `json:"replicas"`           // 0 in a dry run
	Skipped      Skipped  `json:"skipped"`
	Replaced     int      `json:"replaced"`        // winners whose value it changed
	Changes      []Change `json:"changes"`         // the ten largest of those
	Moves        []Move   `json:"moves,omitempty"` // in the top ten
	// Corrections are all the figures that were sent by themselves, and that this table replaced with another value.
	Corrections []Correction `json:"corrections,omitempty"`
	// Unchanged says that the node held this release already, under ID, and stored nothing.
	Unchanged bool     `json:"unchanged,omitzero"`
	Twins     []string `json:"twins,omitempty"` // held releases with the same figures, which its undo would undo too
	DryRun    bool     `json:"dry_run,omitzero"`
	Errors    []BadRow `json:"errors,omitempty"` // rows passed over by skip_invalid
	Read      *Reading `json:"read,omitzero"`    // for a file
	Preview   []Row    `json:"preview,omitzero"` // in a dry run: the top ten of the body by itself
}

// A Change is one figure replaced by another. The year is null if either of the two is yearless.
type Change struct {
	Country string  `json:"country"`
	Name    string  `json:"name"`
	Year    *int    `json:"year"`
	From    float64 `json:"from"`
	To      float64 `json:"to"`
}

// A Correction is a change to a figure that was sent by itself, under the id Ingestion.
type Correction struct {
	Change
	Ingestion string `json:"ingestion"`
}

// A Move is a country whose rank changes. A rank is null where the country has none.
type Move struct {
	Country string `json:"country"`
	Name    string `json:"name"`
	From    *int   `json:"from"`
	To      *int   `json:"to"`
}

// MaxBatch is the most lines in a batch.
const MaxBatch = 10_000

// A BatchReceipt is the line of a batch's reply for a write whose status is under 300. Any other line is a [Problem].
type BatchReceipt struct {
	Status int `json:"status"`
	*Receipt
}
