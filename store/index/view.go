package index

import (
	"iter"
	"strings"
)

// A View is the index at one moment, for one goroutine. After a fault it finds nothing more on the disk, so whatever
// was read from it is good only if Err then returns nil.
type View struct {
	piles          *piles // of a batch: its changes that are not yet in recent
	recent, frozen changes
	blocks         blocks
	reader         Reader
}

// Err returns the first fault that the view met.
func (v *View) Err() error { return v.blocks.err }

// Close lets go of the disk. The strings that the view returned stay valid.
func (v *View) Close() {
	if v.reader != nil {
		v.reader.Close()
		v.reader = nil
	}
}

// Get returns a key's value.
func (v *View) Get(key string) (value string, found bool) {
	if v.piles != nil {
		if value, changed := v.piles.of(key).get(key); changed {
			return value, value != ""
		}
	}
	for _, changes := range [...]changes{v.recent, v.frozen} {
		if value, changed := changes[key[0]].get(key); changed {
			return value, value != ""
		}
	}
	value = v.blocks.get(key)
	return value, value != ""
}

// Before returns the entry with the greatest key that has a prefix, which is not empty, and is less than a bound.
func (v *View) Before(prefix, bound string) (Entry, bool) {
	if v.piles != nil {
		v.piles.of(prefix).moveTo(v.recent)
	}
	for {
		last := v.blocks.before(bound)
		for _, changes := range [...]runs{v.frozen[prefix[0]], v.recent[prefix[0]]} { // of equal keys, the newer counts
			if changed := changes.before(bound); changed.Key >= last.Key {
				last = changed
			}
		}
		if last.Key == "" || !strings.HasPrefix(last.Key, prefix) {
			return Entry{}, false
		}
		if last.Value != "" {
			return last, true
		}
		bound = last.Key
	}
}

// Descend yields the entries that have a prefix and are less than a bound, the greatest first.
func (v *View) Descend(prefix, bound string) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		entry, found := v.Before(prefix, bound)
		for found && yield(entry) {
			entry, found = v.Before(prefix, entry.Key)
		}
	}
}

// All yields the entries that have a prefix, the greatest first.
func (v *View) All(prefix string) iter.Seq[Entry] { return v.Descend(prefix, End(prefix)) }

// End returns the least key that is greater than all keys with a prefix.
func End(prefix string) string {
	last := len(prefix) - 1
	for prefix[last] == 0xff {
		last--
	}
	return prefix[:last] + string([]byte{prefix[last] + 1})
}
