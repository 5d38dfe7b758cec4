package store

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"gdprank/crdt"
)

// A backup is this line, the number of records as 8 big-endian bytes, and each record after its length as 4.
// Unlike a copy of the bbolt file, it can be sent in pieces with no transaction held open and no room on the disk.
const backupMagic = "gdprank backup, format 1\n"

const backupChunk = 4 << 20

// Backup writes the records that a vector covers. Appends may go on meanwhile.
func (s *Store) Backup(to io.Writer, held crdt.Vector) error {
	w := bufio.NewWriterSize(to, 64<<10)
	_, _ = w.Write(binary.BigEndian.AppendUint64([]byte(backupMagic), held.Beyond(nil))) // w keeps its first error
	for records, err := range s.readAll(held, backupChunk) {
		if err != nil {
			return err
		}
		for _, record := range records {
			if err := record.WriteFramed(w); err != nil {
				return err
			}
		}
	}
	return w.Flush()
}

// ReadBackup verifies a backup while it passes its records to take, in order and a chunk at a time.
// It returns the vector of what the backup holds.
func ReadBackup(from io.Reader, take func([]crdt.Record) error) (crdt.Vector, error) {
	r := bufio.NewReader(from)
	head := make([]byte, len(backupMagic)+8)
	if _, err := io.ReadFull(r, head); err != nil || string(head[:len(backupMagic)]) != backupMagic {
		return nil, errors.New("it is not a backup that this release of gdprank reads")
	}
	held, size := crdt.Vector{}, 0
	var chunk []crdt.Record
	for left := binary.BigEndian.Uint64(head[len(backupMagic):]); left > 0; left-- {
		record, err := crdt.ReadFramed(r)
		if err == nil && record.Number != held[record.Origin]+1 {
			err = errors.New("a record is out of place")
		}
		if err != nil {
			return nil, fmt.Errorf("the backup is damaged or cut short: %w", err)
		}
		held.Raise(record.Dot)
		chunk, size = append(chunk, record), size+len(record.Encoded)
		if size >= backupChunk || left == 1 {
			if err := take(chunk); err != nil {
				return nil, err
			}
			chunk, size = nil, 0
		}
	}
	if _, err := r.ReadByte(); err != io.EOF {
		return nil, errors.New("the backup is damaged: bytes follow its last record")
	}
	return held, nil
}

// Restore makes the store in dir from a backup. The file appears whole or not at all.
func Restore(backup io.Reader, dir string) error {
	return build(dir, func(s *Store) error {
		_, err := ReadBackup(backup, s.Append)
		return err
	})
}
