package ledger

import (
	"iter"

	"github.com/cespare/xxhash/v2"

	"gdprank/node/event"
	"gdprank/node/gdp"
	"gdprank/store/index"
)

// LastStamp returns the latest stamp of any record that the snapshot has applied.
func (s *Snapshot) LastStamp() gdp.Date { return s.lastStamp }

func titlePrefix(board string) packer { return newKey(keyTitle).name(board) }

func titleEntry(in *event.Ingestion) index.Entry {
	key := titlePrefix(in.Board.ID).date(in.Stamp).identity(in.ID, in.Hash)
	return entryOf(key, newValue().text(in.Board.Title).text(in.Board.Unit))
}

// Description returns a board as the latest ingestion that gave it a title, and is not retracted, describes it.
func (s *Snapshot) Description(id string) (event.Board, bool) {
	for entry := range s.view.All(string(titlePrefix(id))) {
		u := unpacker{entry.Value}
		return event.Board{ID: id, Title: u.text(), Unit: u.text()}, true
	}
	return event.Board{}, false
}

func sourcePrefix(board string) packer { return newKey(keySource).name(board) }

func sourceEntry(in *event.Ingestion, label event.Label) index.Entry {
	key := sourcePrefix(in.Board.ID).byte(byte(gdp.PublisherOf(label.Source))).uint64(xxhash.Sum64String(label.Source))
	return index.Entry{Key: string(key.date(label.AsOf).identity(in.ID, in.Hash)), Value: label.Source}
}

// Sources yields each source of a board's ingestions that are not retracted, with its latest date of publication.
// Those of a known publisher come first.
func (s *Snapshot) Sources(board string) iter.Seq[event.Label] {
	prefix := string(sourcePrefix(board))
	sourceEnd := len(prefix) + 1 + 8 // the publisher and the hash
	return func(yield func(event.Label) bool) {
		entry, found := s.view.Last(prefix)
		for found && yield(event.Label{Source: entry.Value, AsOf: new(unpacker{entry.Key[sourceEnd:]}).date()}) {
			entry, found = s.view.Before(prefix, entry.Key[:sourceEnd])
		}
	}
}
