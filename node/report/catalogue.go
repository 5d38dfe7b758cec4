package report

import (
	"cmp"
	"slices"

	"gdprank/node/board"
	"gdprank/node/gdp"
	"gdprank/node/ledger"
	"gdprank/node/wire"
)

// Describe gives a board that is not built in the title and unit that its file gave. It reports whether the board is known.
func Describe(s *ledger.Snapshot, b board.Board) (board.Board, bool) {
	if !b.Coded {
		return b, true
	}
	if description, found := s.Description(b.ID); found {
		b.Title, b.Unit = description.Title, description.Unit
	}
	_, known := s.Extent(b.ID)
	return b, known
}

// Boards lists the boards that are built in, and then the others that have a figure.
func Boards(s *ledger.Snapshot) (reply wire.Boards) {
	reply.Boards = []wire.Board{}
	for _, b := range board.BuiltIn {
		if len(s.Only) == 0 || slices.Contains(s.Only, b.ID) { // a mirror cannot say that another is empty
			reply.Boards = append(reply.Boards, boardOf(s, b))
		}
	}
	for _, id := range s.Boards() {
		if slices.ContainsFunc(board.BuiltIn, func(b board.Board) bool { return b.ID == id }) {
			continue
		}
		b, _ := Describe(s, board.Held(id))
		if listed := boardOf(s, b); listed.Countries > 0 {
			reply.Boards = append(reply.Boards, listed)
		}
	}
	return reply
}

func boardOf(s *ledger.Snapshot, b board.Board) wire.Board {
	extent, _ := s.Extent(b.ID)
	return wire.Board{
		ID: b.ID, Title: b.Title, Unit: b.Unit, Sums: b.Sums,
		FirstYear: Year(extent.FirstYear), LastYear: Year(extent.LastYear), Countries: extent.Countries,
	}
}

// maxListed is the most sources in a list.
const maxListed = 1000

// Sources lists the publishers and the sources of a board.
func Sources(s *ledger.Snapshot, board string) wire.Sources {
	reply := wire.Sources{Board: board, Publishers: []string{}, Sources: []wire.Source{}}
	for label := range s.Sources(board) {
		if len(reply.Sources) == maxListed {
			reply.More = true
			break
		}
		publisher := gdp.PublisherOf(label.Source).String()
		reply.Sources = append(reply.Sources, wire.Source{Source: label.Source, Publisher: orNull(publisher), AsOf: Time(label.AsOf)})
		if publisher != "" && !slices.Contains(reply.Publishers, publisher) {
			reply.Publishers = append(reply.Publishers, publisher)
		}
	}
	slices.Sort(reply.Publishers)
	slices.SortFunc(reply.Sources, func(a, b wire.Source) int { return cmp.Compare(a.Source, b.Source) })
	return reply
}

// Groups lists the groups of countries.
func Groups() (reply wire.Groups) {
	for _, group := range gdp.Groups() {
		reply.AsOf = max(reply.AsOf, group.Date)
		listed := wire.Group{Name: group.Name, AsOf: group.Date}
		for _, country := range group.Members.Countries() {
			listed.Countries = append(listed.Countries, country.String())
		}
		reply.Groups = append(reply.Groups, listed)
	}
	return reply
}
