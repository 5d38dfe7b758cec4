package index

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(disk Disk) *Index {
	x := New(disk)
	must(0, x.Load())
	return x
}

func contents(v *View) map[string]string {
	all := map[string]string{}
	for entry := range v.All("k") {
		all[entry.Key] = entry.Value
	}
	return all
}

// change makes random changes to an index and to a map alike.
func change(r *rand.Rand, x *Index, want map[string]string, count, keys, valueSize int) {
	batch := x.NewBatch()
	defer batch.Close()
	deleting := r.IntN(4) // so that some rounds empty whole blocks
	for range count {
		key := fmt.Sprint("k", r.IntN(keys))
		if r.IntN(3) < deleting {
			batch.Put(key, "")
			delete(want, key)
		} else {
			want[key] = fmt.Sprint(r.Uint32(), strings.Repeat("v", r.IntN(valueSize)))
			batch.Put(key, want[key])
		}
	}
	x.Commit(batch)
}

func TestAnIndexIsAnOrderedMapAndAViewHoldsStill(t *testing.T) {
	for seed := range uint64(30) {
		r, disk := rand.New(rand.NewPCG(seed, 0)), new(MemoryDisk)
		x, want := open(disk), map[string]string{}
		for range 20 {
			before, view := maps.Clone(want), x.View()
			change(r, x, want, r.IntN(300), 200, 1+r.IntN(2500))
			x.Freeze()
			saved := maps.Clone(want)
			change(r, x, want, r.IntN(20), 200, 100)
			if r.IntN(2) == 0 && !maps.Equal(contents(x.View()), want) {
				t.Fatalf("seed %d: the entries are wrong before a save", seed)
			}
			must(0, errors.Join(x.Save(), x.Check(t.Context())))
			now, key := x.View(), fmt.Sprint("k", r.IntN(200))
			if value, _ := now.Get(key); value != want[key] || !maps.Equal(contents(now), want) {
				t.Fatalf("seed %d: the entries are wrong after a save", seed)
			}
			less := slices.DeleteFunc(slices.Sorted(maps.Keys(want)), func(k string) bool { return k >= key })
			if entry, found := now.Before("k", key); found != (len(less) > 0) || found && entry.Key != less[len(less)-1] {
				t.Fatalf("seed %d: before %s comes %s", seed, key, entry.Key)
			}
			if !maps.Equal(contents(view), before) || !maps.Equal(contents(open(disk).View()), saved) {
				t.Fatalf("seed %d: an earlier view has changed, or the disk is not what was frozen", seed)
			}
		}
	}
}

func TestASaveOfSeveralTransactionsIsAllOrNothing(t *testing.T) {
	disk := new(MemoryDisk)
	x, want := open(disk), map[string]string{}
	fill := func(letter string) {
		batch := x.NewBatch()
		for i := range 5000 { // a block each
			want[fmt.Sprint("k", i)] = strings.Repeat(letter, 1000)
			batch.Put(fmt.Sprint("k", i), want[fmt.Sprint("k", i)])
		}
		x.Commit(batch)
		x.Freeze()
	}
	fill("a")
	must(0, x.Save())
	before := maps.Clone(want)
	fill("b")
	var crashes []*MemoryDisk
	disk.Fail = func() error {
		crashes = append(crashes, disk.Copy())
		if len(crashes) == 3 {
			return errors.New("the disk is full")
		}
		return nil
	}
	if x.Save() == nil || x.Save() != nil {
		t.Fatal("the first save should fail in its third transaction, and the second succeed")
	}
	for i, crashed := range append(crashes, disk) {
		restarted, expected := open(crashed), want
		if i == 0 {
			expected = before
		}
		restarted.Freeze()
		must(0, restarted.Save())
		if !maps.Equal(contents(restarted.View()), expected) || !maps.Equal(contents(open(crashed).View()), expected) {
			t.Errorf("a crash before transaction %d leaves a mixture", i+1)
		}
	}
}

func TestABlockThatIsChangedOrMissingIsNoticed(t *testing.T) {
	r, disk := rand.New(rand.NewPCG(3, 0)), new(MemoryDisk)
	x, want := open(disk), map[string]string{}
	for len(want) < 100 {
		change(r, x, want, 100, 200, 200)
	}
	x.Freeze()
	must(0, x.Save())
	reader := must(disk.Read())
	for key, block, _ := reader.Seek(""); key != "\xff\xff"; key, block, _ = reader.Seek(key + "\x00") {
		flipped := []byte(block)
		flipped[r.IntN(len(flipped))] ^= 1
		for name, damage := range map[string]func(Writer) error{
			"changed": func(w Writer) error { return w.Put(key, flipped) },
			"missing": func(w Writer) error { return w.Delete(key) },
			"moved":   func(w Writer) error { return errors.Join(w.Delete(key), w.Put(key+"0", []byte(block))) },
		} {
			copied := disk.Copy()
			must(0, copied.Write(damage))
			damaged := New(copied)
			err := damaged.Load()
			view := damaged.View()
			contents(view)
			if !errors.Is(errors.Join(err, view.Err()), ErrDamaged) {
				t.Errorf("the block %q is %s, and that gave %v", key, name, view.Err())
			}
		}
	}
}

func TestABlockThatHasGoneBackIsNoticedByACheck(t *testing.T) {
	disk := new(MemoryDisk)
	x, earlier := open(disk), ""
	for _, value := range []string{"old", "new"} {
		_, earlier, _ = must(disk.Read()).Seek("k")
		batch := x.NewBatch()
		batch.Put("k", value)
		x.Commit(batch)
		x.Freeze()
		must(0, x.Save())
	}
	must(0, disk.Write(func(w Writer) error { return w.Put("\xff", []byte(earlier)) }))
	if value, _ := x.View().Get("k"); value != "old" || !errors.Is(x.Check(t.Context()), ErrDamaged) {
		t.Errorf("it holds %q, and a check gives %v", value, x.Check(t.Context()))
	}
}

func TestABatchReadsItsOwnChangesInEachKeyspaceAndADroppedOneLeavesNone(t *testing.T) {
	for seed := range uint64(30) {
		r := rand.New(rand.NewPCG(seed, 1))
		x, committed, next := open(new(MemoryDisk)), map[string]string{}, 0
		for range 100 {
			batch, want := x.NewBatch(), maps.Clone(committed)
			for range r.IntN(12) {
				next++
				keys := []string{fmt.Sprint("k", r.IntN(40)), fmt.Sprint("a", r.IntN(40)), fmt.Sprintf("z%05d", next-r.IntN(2)*r.IntN(9))}
				key := keys[r.IntN(len(keys))]
				want[key] = []string{"", fmt.Sprint(next), "v"}[r.IntN(3)]
				batch.Put(key, want[key])
				for _, key := range keys {
					if value, _ := batch.Get(key); value != want[key] {
						t.Fatalf("seed %d: %s is %q, want %q", seed, key, value, want[key])
					}
				}
				if r.IntN(3) > 0 { // a search by order always flushes the pending changes, so most changes have none
					continue
				}
				if last, _ := batch.Before(key[:1], key+"\x00"); (last.Key == key) != (want[key] != "") {
					t.Fatalf("seed %d: the last up to %s is %s", seed, key, last.Key)
				}
			}
			if r.IntN(4) > 0 {
				x.Commit(batch)
				committed = want
			}
			batch.Close()
			if r.IntN(30) == 0 {
				x.Freeze()
				must(0, x.Save())
			}
		}
		for key, want := range committed {
			if value, _ := x.View().Get(key); value != want {
				t.Fatalf("seed %d: in the end %s is %q, want %q", seed, key, value, want)
			}
		}
	}
}
