package node

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"gdprank/gossip"
	"gdprank/node/mirror"
	"gdprank/store"
	"gdprank/store/durable"
)

const (
	identityFile = "node.json"
	lockFile     = "lock"

	// A mirror's identity has a format of its own, so that no earlier release starts its directory as a member.
	memberFormat, mirrorFormat = 1, 2
)

// An identity is what a data directory says of its node. It is no part of a backup, so that a restored copy is
// a new replica and joins nobody unasked.
type identity struct {
	Format  int    `json:"format"`
	ID      string `json:"id"`
	Name    string `json:"name"`
	Cluster string `json:"cluster"`
	gossip.Memory
	Damages []damage       `json:"damages,omitempty"`
	Mirror  *mirror.Memory `json:"mirror,omitempty"` // nil for a member
}

// A directory is a data directory that this process has locked.
type directory struct {
	path string
	lock *flock.Flock

	updating sync.Mutex
	identity atomic.Pointer[identity] // as it is on disk
}

func lockDirectory(path string) (*directory, error) {
	if err := durable.MakeDir(path); err != nil {
		return nil, fmt.Errorf("make the data directory: %w", err)
	}
	d := &directory{path: path, lock: flock.New(filepath.Join(path, lockFile))}
	ctx, cancel := context.WithTimeout(context.Background(), time.Second) // a process that is just exiting may hold it
	defer cancel()
	if _, err := d.lock.TryLockContext(ctx, 20*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("%s is in use by another process: stop that node, or give this one its own --data", path)
	} else if err != nil {
		return nil, fmt.Errorf("lock the data directory: %w", err)
	}
	return d, nil
}

func (d *directory) close() error { return d.lock.Unlock() }

// openDirectory locks a data directory, and makes whatever a new or a restored one lacks.
func openDirectory(config Config) (*directory, error) {
	d, err := lockDirectory(config.Dir)
	if err != nil {
		return nil, err
	}
	if err := d.prepare(config); err != nil {
		return nil, errors.Join(err, d.close())
	}
	return d, nil
}

func (d *directory) storePath() string { return filepath.Join(d.path, store.FileName) }

func (d *directory) prepare(config Config) error {
	old, err := readIdentity(d.path)
	if err != nil {
		return err
	}
	d.identity.Store(&old)
	isNew := old.ID == "" && !exists(d.storePath())
	switch {
	case old.Mirror != nil && !config.mirrors():
		return fmt.Errorf("%s is a mirror's: start with --mirror, or give this node another --data", d.path)
	case old.Mirror == nil && config.mirrors() && !isNew:
		return fmt.Errorf("%s is not a mirror's: start without --mirror, or give this mirror another --data", d.path)
	case old.ID != "" && old.Cluster != config.Cluster && !config.mirrors():
		return fmt.Errorf("%s belongs to the cluster %q, not %q: start with --cluster %[2]q, or give this node another --data; "+
			"to bring its figures into %[3]q, delete its %s", d.path, old.Cluster, config.Cluster, identityFile)
	case config.mirrors():
		return d.prepareMirror(config)
	case isNew: // the store is made first, so that a missing one always means damage
		if err := errors.Join(store.Create(d.path), durable.SyncDir(filepath.Join(d.path, ".."))); err != nil {
			return fmt.Errorf("make the store: %w", err)
		}
	}
	return d.name(config, memberFormat, nil)
}

// name gives the directory an id and a name. If it has them it writes nothing, so that a node starts on a full disk.
func (d *directory) name(config Config, format int, memory *mirror.Memory) error {
	if old := d.saved(); old.ID != "" && (config.Name == "" || config.Name == old.Name) {
		return nil
	}
	return d.update(func(id *identity) {
		id.ID = cmp.Or(id.ID, strings.ToLower(rand.Text()[:16]))
		id.Format, id.Name, id.Cluster, id.Mirror = format, cmp.Or(config.Name, "node-"+id.ID[:4]), config.Cluster, memory
	})
}

func (d *directory) prepareMirror(config Config) error {
	memory := cmp.Or(d.saved().Mirror, new(mirror.Memory))
	if err := d.name(config, mirrorFormat, memory); err != nil {
		return err
	}
	if exists(d.storePath()) && slices.Equal(memory.Boards, config.Mirror.Boards) {
		return nil
	}
	return d.emptyMirror(config.Mirror.Boards)
}

// emptyMirror makes a mirror start from nothing. The store goes first and comes back last, so that the next start
// finishes what a crash cuts short.
func (d *directory) emptyMirror(boards []string) error {
	err := errors.Join(os.RemoveAll(d.storePath()), os.RemoveAll(filepath.Join(d.path, store.IndexName)), durable.SyncDir(d.path))
	if err == nil {
		err = d.update(func(id *identity) { id.Mirror = &mirror.Memory{Boards: boards} })
	}
	if err == nil {
		err = store.Create(d.path)
	}
	if err != nil {
		return fmt.Errorf("make the mirror's store: %w", err)
	}
	return nil
}

// readIdentity returns the zero identity for a directory that has none.
func readIdentity(dir string) (id identity, err error) {
	path := filepath.Join(dir, identityFile)
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return id, nil
	} else if err != nil {
		return id, err
	}
	err = json.Unmarshal(text, &id)
	if id.Format > memberFormat && (id.Format != mirrorFormat || id.Mirror == nil) {
		return id, fmt.Errorf("%s has format version %d, which only a newer gdprank reads: upgrade this node", path, id.Format)
	}
	if err != nil || len(id.ID) < 4 || len(id.ID) > gossip.MaxName || len(id.Name) > gossip.MaxName {
		return id, fmt.Errorf("%s is damaged: delete it, and start with --cluster and --seed; the figures are not in it. "+
			"For a mirror, delete the whole directory", path)
	}
	return id, nil
}

// saved returns the identity, whose slices and maps must not be changed.
func (d *directory) saved() identity { return *d.identity.Load() }

// update changes the identity, on disk first.
func (d *directory) update(change func(*identity)) error {
	d.updating.Lock()
	defer d.updating.Unlock()
	changed := d.saved()
	change(&changed)
	err := durable.WriteFile(filepath.Join(d.path, identityFile), func(file *os.File) error {
		encoder := json.NewEncoder(file)
		encoder.SetIndent("", "  ")
		return encoder.Encode(changed)
	})
	if err == nil {
		d.identity.Store(&changed)
	}
	return err
}

// lockForReading keeps nodes out of a directory without writing to it, since it may be on a read-only disk.
func lockForReading(dir string) (unlock func(), err error) {
	lock := flock.New(filepath.Join(dir, lockFile), flock.SetFlag(os.O_RDONLY))
	held, err := lock.TryRLock()
	switch {
	case errors.Is(err, fs.ErrNotExist): // no node has run here
	case err != nil:
		return nil, fmt.Errorf("lock the data directory: %w", err)
	case !held:
		return nil, fmt.Errorf("%s is in use: stop that node first, or take a gdprank backup of it", dir)
	}
	return func() { _ = lock.Close() }, nil
}

// lockEmpty locks a directory that is new or empty.
func lockEmpty(dir string) (*directory, error) {
	if err := checkEmpty(dir); err != nil {
		return nil, err
	}
	d, err := lockDirectory(dir)
	if err != nil {
		return nil, err
	}
	if err := checkEmpty(dir); err != nil { // a node may have run there meanwhile
		return nil, errors.Join(err, d.close())
	}
	return d, nil
}

func checkEmpty(dir string) error {
	entries, _ := os.ReadDir(dir) // one that cannot be read cannot be locked either
	for _, entry := range entries {
		if name := entry.Name(); name != lockFile && name != "lost+found" {
			return fmt.Errorf("%s is not empty, and gdprank never replaces data: name a new directory", dir)
		}
	}
	return nil
}
