package index

import (
	"iter"
	"strings"
)

// A View is a snapshot of the index, for one goroutine. Its methods return no errors: after one, they find nothing more
// on the disk. So whatever was read from a view is good only if Err then returns nil.
type View struct {
	pending        map[byte]*segment // of a batch, by keyspace: the changes that no read has needed yet
	active, frozen memtable
	blocks         blockReader
	reader         Reader // nil if the disk has no blocks
}

// Err returns the first error in reading the disk.
func (v *View) Err() error { return v.blocks.err }

// Close lets go of the disk. The strings that the view returned stay valid.
func (v *View) Close() {
	if v.reader != nil {
		v.reader.Close()
		v.reader = nil
	}
}

// flush moves a batch's pending changes to a keyspace into its own memtable, where reads find them.
func (v *View) flush(keyspace byte) {
	if newest := v.pending[keyspace]; newest != nil {
		v.active[keyspace] = v.active[keyspace].with(newest)
		delete(v.pending, keyspace)
	}
}

// Get returns a key's value.
func (v *View) Get(key string) (value string, found bool) {
	if newest := v.pending[key[0]]; newest != nil && key <= newest.maxKey {
		v.flush(key[0])
	}
	for _, table := range [...]memtable{v.active, v.frozen} {
		if value, changed := table[key[0]].get(key); changed {
			return value, value != ""
		}
	}
	value = v.blocks.get(key)
	return value, value != ""
}

// Before returns the last entry whose key has a prefix and is less than a bound. The prefix must not be empty.
func (v *View) Before(prefix, bound string) (Entry, bool) {
	v.flush(prefix[0])
	for {
		last := v.blocks.before(bound)
		for _, changes := range [...]segments{v.frozen[prefix[0]], v.active[prefix[0]]} { // oldest first, so the newest change to a key wins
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
		bound = last.Key // a tombstone
	}
}

// Last returns the last entry whose key has a prefix.
func (v *View) Last(prefix string) (Entry, bool) { return v.Before(prefix, End(prefix)) }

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
