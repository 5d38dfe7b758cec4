package client

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"
)

// An Entry describes a send in the outbox. It never holds the token.
type Entry struct {
	ID      string    `json:"id"`
	Retract bool      `json:"retract"` // with a Deadline, it is the undoing of a write that missed it
	Label   string    `json:"label,omitzero"`
	Created time.Time `json:"created"`
	Nodes   []string  `json:"nodes"`            // the only ones that it may go to
	Cluster string    `json:"cluster,omitzero"` // the only one that it may go to, from just before its first try
	Options Options   `json:"options"`

	Deadline time.Time `json:"deadline,omitzero"`
	// Damage says why the entry's file cannot be read. ID is then the file's name, and the rest is zero.
	Damage string `json:"damage,omitzero"`

	name string // of its files in the outbox
}

// Tried reports whether a node may have stored the send.
func (e Entry) Tried() bool { return e.Cluster != "" }

// An entry's file is this line, with the SHA-256 of all that follows; the entry as a line of JSON; and the body.
const entryHead = "gdprank outbox entry, format 1, sha256 %x"

func (s *send) encode() ([]byte, error) {
	entry, err := json.Marshal(s.Entry)
	content := slices.Concat(entry, []byte("\n"), s.body)
	return append(fmt.Appendf(nil, entryHead+"\n", sha256.Sum256(content)), content...), err
}

func (s *send) decode(file []byte) error {
	head, content, _ := bytes.Cut(file, []byte("\n"))
	if string(head) != fmt.Sprintf(entryHead, sha256.Sum256(content)) {
		return errors.New("its file is damaged, or from a newer release")
	}
	entry, body, _ := bytes.Cut(content, []byte("\n"))
	s.body = body
	return json.Unmarshal(entry, &s.Entry)
}
