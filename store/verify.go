package store

import (
	"encoding/binary"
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
func Verify(dir string, load func(crdt.Record)) (crdt.Vector, error) {
	return inspect(filepath.Join(dir, FileName), load)
}

// originSize is that of the start of a key, which the records of one origin share.
const originSize = 8

// inspect checks a store's pages, keys and records. If load is nil, it leaves out the records and, where bbolt will
// not read them all, the leaves.
func inspect(path string, load func(crdt.Record)) (crdt.Vector, error) {
	if info, err := os.Stat(path); err == nil && info.Size() == 0 {
		return nil, &DamageError{path, errors.New("it is empty")} // bbolt would make a new store of it
	}
	s, err := openStore(path, bolt.Options{ReadOnly: true})
	if err != nil {
		return nil, openError(path, err)
	}
	defer func() { _ = s.Close() }()
	keys, prefixSize := keyCheck{held: crdt.Vector{}}, allLeaves
	// Unless the last commit listed the free pages, bbolt reads every page to find them.
	if newest, _ := newestMeta(s.file); load == nil && newest.freelist != noFreelist {
		keys.sampled, prefixSize = true, originSize
	}
	if err := checkPages(s.file, prefixSize, keys.add); err != nil {
		return nil, &DamageError{path, err}
	}
	err = s.view(func(tx *bolt.Tx) error {
		name, _ := tx.Cursor().First()
		if version, _ := strconv.Atoi(strings.TrimPrefix(string(name), bucketPrefix)); version > 1 {
			return fmt.Errorf("%s has format version %d, which only a newer gdprank reads: upgrade this node", path, version)
		}
		if err := checkLog(tx.Bucket(bucket), keys, load); err != nil {
			return &DamageError{path, err}
		}
		return nil
	})
	return keys.held, err
}

// A keyCheck makes sure that keys are dots, in order and with no gap.
type keyCheck struct {
	sampled bool // it gets only some keys, among them the last of each origin; [Store.Read] checks the others
	held    crdt.Vector
	last    crdt.Dot
	err     error
}

func (c *keyCheck) add(key []byte) {
	dot, isDot := dotOf(key)
	followsGap := !c.sampled && dot.Number != c.held[dot.Origin]+1
	if c.err == nil && (!isDot || dot.Compare(c.last) <= 0 || followsGap) {
		c.err = outOfPlace(dot)
	}
	c.held.Raise(dot)
	c.last = dot
}

func dotOf(key []byte) (crdt.Dot, bool) {
	if len(key) != keySize {
		return crdt.Dot{}, false
	}
	return crdt.Dot{Origin: crdt.Origin(binary.BigEndian.Uint64(key)), Number: binary.BigEndian.Uint64(key[8:])}, true
}

func outOfPlace(dot crdt.Dot) error {
	return fmt.Errorf("record %d of origin %s is out of place", dot.Number, dot.Origin)
}

func checkLog(b *bolt.Bucket, keys keyCheck, load func(crdt.Record)) error {
	switch count := keys.held.Beyond(nil); {
	case b == nil:
		return errors.New("it holds no log")
	case keys.err != nil:
		return keys.err
	case count != b.Sequence():
		return fmt.Errorf("it holds %d records of %d", count, b.Sequence())
	case load == nil:
		return nil
	}
	return b.ForEach(func(key, value []byte) error {
		record, err := crdt.Unseal(value)
		if err != nil {
			return err
		}
		if dot, _ := dotOf(key); dot != record.Dot {
			return outOfPlace(record.Dot)
		}
		load(record)
		return nil
	})
}
