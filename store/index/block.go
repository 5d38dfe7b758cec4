package index

import (
	"encoding/binary"
	"fmt"

	"github.com/cespare/xxhash/v2"
)

// A block holds all entries whose keys are in the range (lower, upper]. The ranges leave no gap: the first block's lower
// is empty, each other's is the upper of the block before it, and the last block's upper is lastKey. So every key has
// a block, even a key that is absent, and a lookup notices a lost block as surely as a changed one.
//
// On disk, a block's key is upper. Its value is a checksum of all else, then lower, then the keys and values in turn.
// Each string follows its length, as a varint.
type block struct {
	lower, upper string
	entries      []Entry
	checksum     uint64 // set by encode and load
}

const (
	lastKey      = "\xff"
	checksumSize = 8
)

// totalKey comes after the last block, and holds the sum of all blocks' checksums. After a lost write, or in a copy of
// a file that was in use, a block may be an old version of itself, with a valid checksum. Only the total shows that.
const totalKey = lastKey + "\xff"

func storedTotal(from Seeker) (uint64, error) {
	key, total, err := from.Seek(totalKey)
	if err != nil {
		return 0, err
	}
	if key != totalKey || len(total) != checksumSize {
		return 0, fmt.Errorf("%w: the sum of its blocks is missing", ErrDamaged)
	}
	return binary.LittleEndian.Uint64([]byte(total)), nil
}

func (b *block) covers(key string) bool { return b.lower < key && key <= b.upper }

// encode returns the block's value on disk. size is the sum of sizeOf over its entries, to size the buffer.
func (b *block) encode(size int) []byte {
	encoded := make([]byte, checksumSize, checksumSize+binary.MaxVarintLen16+len(b.lower)+size)
	encoded = appendEntries(appendText(encoded, b.lower), b.entries)
	b.checksum = xxhash.Sum64String(b.upper) ^ xxhash.Sum64(encoded[checksumSize:])
	binary.LittleEndian.PutUint64(encoded, b.checksum)
	return encoded
}

// load makes b the block that covers a key. It reuses the list of entries.
func (b *block) load(from Seeker, key string) error {
	upper, encoded, err := from.Seek(key)
	if err != nil {
		return err
	}
	if len(encoded) < checksumSize {
		return fmt.Errorf("%w: its last block is missing", ErrDamaged)
	}
	checksum, body := binary.LittleEndian.Uint64([]byte(encoded[:checksumSize])), encoded[checksumSize:]
	if checksum != xxhash.Sum64String(upper)^xxhash.Sum64String(body) {
		return fmt.Errorf("%w: a block's checksum is wrong", ErrDamaged)
	}
	lower, entries := cutText(body)
	*b = block{lower, upper, decodeEntries(b.entries[:0], entries), checksum}
	if !b.covers(key) {
		return fmt.Errorf("%w: a block is missing", ErrDamaged)
	}
	return nil
}

// sizeOf returns about how many bytes an entry takes in a block, and no fewer unless it is huge.
func sizeOf(entry Entry) int { return len(entry.Key) + len(entry.Value) + 4 }

func appendEntries(to []byte, entries []Entry) []byte {
	for _, entry := range entries {
		to = appendText(appendText(to, entry.Key), entry.Value)
	}
	return to
}

func decodeEntries(entries []Entry, encoded string) []Entry {
	for encoded != "" {
		var entry Entry
		entry.Key, encoded = cutText(encoded)
		entry.Value, encoded = cutText(encoded)
		entries = append(entries, entry)
	}
	return entries
}

func appendText(to []byte, text string) []byte {
	return append(binary.AppendUvarint(to, uint64(len(text))), text...)
}

func cutText(encoded string) (text, rest string) {
	length, size := binary.Uvarint([]byte(encoded[:min(len(encoded), binary.MaxVarintLen32)]))
	return encoded[size:][:length], encoded[size:][length:]
}

// A blockReader finds entries on a disk. It keeps the last block that it read, since the next key is mostly close by.
type blockReader struct {
	from Seeker // nil if the disk has no blocks
	last block
	err  error // the first; after it, nothing is found
}

// seek makes last the block that covers a key, and reports whether it could.
func (b *blockReader) seek(key string) bool {
	if b.from == nil || b.err != nil {
		return false
	}
	if !b.last.covers(key) {
		b.err = b.last.load(b.from, key)
	}
	return b.err == nil
}

func (b *blockReader) get(key string) string {
	if !b.seek(key) {
		return ""
	}
	if i, found := search(b.last.entries, key); found {
		return b.last.entries[i].Value
	}
	return ""
}

// before returns the entry with the greatest key that is less than a bound, or the zero entry.
func (b *blockReader) before(bound string) Entry {
	for key := bound; key != "" && b.seek(key); key = b.last.lower {
		if less, _ := search(b.last.entries, bound); less > 0 {
			return b.last.entries[less-1]
		}
	}
	return Entry{}
}
