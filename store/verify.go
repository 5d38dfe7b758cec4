package store

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	bolt "go.etcd.io/bbolt"

	"gdprank/crdt"
)

// Verify checks every page and record of the store in dir without writing to it, passes each record to load,
// and returns the vector of what it holds. A record's bytes are valid only during the call to load.
func Verify(dir string, load func(crdt.Record)) (held crdt.Vector, err error) {
	path := filepath.Join(dir, FileName)
	if info, err := os.Stat(path); err == nil && info.Size() == 0 {
		return nil, &DamageError{path, errors.New("it is empty")} // bbolt would make a new store of it
	}
	db, err := bolt.Open(path, 0, &bolt.Options{ReadOnly: true, Timeout: lockWait})
	if err != nil {
		return nil, openError(path, err)
	}
	defer func() { _ = db.Close() }()
	if err := checkPages(path); err != nil {
		return nil, &DamageError{path, err}
	}
	err = db.View(func(tx *bolt.Tx) error {
		name, _ := tx.Cursor().First()
		if version, _ := strconv.Atoi(strings.TrimPrefix(string(name), bucketPrefix)); version > 1 {
			return fmt.Errorf("%s has format version %d, which only a newer gdprank reads: upgrade this node", path, version)
		}
		if held, err = replay(tx.Bucket(bucket), load); err != nil {
			return &DamageError{path, err}
		}
		return nil
	})
	return held, err
}

func replay(b *bolt.Bucket, load func(crdt.Record)) (crdt.Vector, error) {
	if b == nil {
		return nil, errors.New("it holds no log")
	}
	held, count := crdt.Vector{}, uint64(0)
	var last crdt.Dot
	err := b.ForEach(func(key, value []byte) error {
		record, err := crdt.Unseal(value)
		if err != nil {
			return err
		}
		if !bytes.Equal(key, record.Append(make([]byte, 0, 16))) || record.Compare(last) <= 0 || record.Number != held[record.Origin]+1 {
			return fmt.Errorf("record %d of origin %s is out of place", record.Number, record.Origin)
		}
		last, held[record.Origin] = record.Dot, record.Number
		count++
		load(record)
		return nil
	})
	if err == nil && count != b.Sequence() {
		err = fmt.Errorf("it holds %d records of %d", count, b.Sequence())
	}
	return held, err
}
