package wire

import (
	"math/rand/v2"
	"regexp"
	"sync/atomic"
	"time"
)

// IDRule says what ValidID accepts.
const IDRule = "an id is 1 to 128 characters of A-Z a-z 0-9 . _ : - and is not . or .."

var idForm = regexp.MustCompile(`^[A-Za-z0-9._:-]{1,128}$`)

// ValidID reports whether an ingestion may have the id. One or two dots alone cannot be part of a URL's path.
func ValidID(id string) bool { return idForm.MatchString(id) && id != "." && id != ".." }

// idLetters are in the order in which they sort.
const idLetters = "234567abcdefghijklmnopqrstuvwxyz"

// lastID is the time in this process's last id, in microseconds.
var lastID atomic.Int64

// NewID returns an id of 20 letters: the time in 11, and 45 random bits in 9. Ids that sort by time append to a node's
// index, where random ones each rewrite a page of it. An id is unique, but not fit for a secret.
func NewID() string {
	now := time.Now().UnixMicro()
	for {
		last := lastID.Load()
		now = max(now, last+1)
		if lastID.CompareAndSwap(last, now) {
			break
		}
	}
	var id [20]byte
	spell(id[:11], uint64(now))
	spell(id[11:], rand.Uint64())
	return string(id[:])
}

func spell(letters []byte, n uint64) {
	for i := len(letters) - 1; i >= 0; i-- {
		letters[i] = idLetters[n%32]
		n /= 32
	}
}
