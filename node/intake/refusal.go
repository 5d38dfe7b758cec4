package intake

// A Kind is the class of a refusal.
type Kind int

// The kinds, each with the HTTP status that fits it.
const (
	Malformed   Kind = iota // 400
	TooLarge                // 413
	Unsupported             // 415
	Wrong                   // 422
)

// A Refusal says why a body was not read, and how to mend it.
type Refusal struct {
	Kind    Kind
	Detail  string
	Needs   []string // every option that would mend it: "unit", "as_of", "column", "year"
	Columns []string // the candidates, when "column" is needed
	BadRows []BadRow // the first 100
}

func (r *Refusal) Error() string { return r.Detail }

// A BadRow is a row that holds no valid figure. Lines count from 1.
type BadRow struct {
	Line           int
	Value, Message string
}
