package ledger

import (
	"encoding/base64"
	"errors"
	"iter"

	"gdprank/node/event"
	"gdprank/store/index"
)

// ErrCursor is the refusal of a cursor that no page gave.
var ErrCursor = errors.New("it is not the next of an earlier page")

// A cursor is a place in a list, made of keys. It is good on any node, and a deep page costs no more than the first.
var cursorEncoding = base64.RawURLEncoding

// Cursor is the ingestion's place in [Snapshot.Newest].
func (sum *Summary) Cursor() string {
	return cursorEncoding.EncodeToString(listingKey(sum.ID, sum.Variant))
}

// Newest yields the ingestions, latest stamp first, starting after a cursor or, if that is empty, at the top.
func (s *Snapshot) Newest(cursor string) (iter.Seq[Summary], error) {
	const prefix = string(keyListing)
	bound := index.End(prefix)
	if cursor != "" {
		key, err := cursorEncoding.DecodeString(cursor)
		if err != nil || len(key) <= len(event.Hash{}) || key[0] != keyListing {
			return nil, ErrCursor
		}
		bound = string(key)
	}
	return func(yield func(Summary) bool) {
		for entry := range s.view.Descend(prefix, bound) {
			if !yield(unpackSummary(entry)) {
				return
			}
		}
	}, nil
}
