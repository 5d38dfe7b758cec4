package protocol

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"gdprank/crdt"
)

var update = flag.Bool("update", false, "rewrite the outcomes in testdata/*.txt")

// TestScenarios plays each story in testdata. A line that starts with > is a step, and the indented lines below it
// are what must follow from it. All else is narration. Nodes are named by one letter, which also names their origin.
//
//	node a [older=N] [seed=b]              start a node, with one record of each of N older origins
//	meet a b, part a b                     each learns that the other is alive, or gone
//	write a N [size=BYTES] [replicas=R]    a commits N records of its own
//	send a b, lose a b                     all that a owes b arrives, or does not
//	commit a                               a commits what has arrived
//	settle [quietly]                       all send and commit until nothing is left
//	wait D [arriving=a]                    time passes, perhaps while a slow stream reaches a
//	link BITS                              from now on, a message takes time at this many bits a second
//	handover a                             a starts to hand over
//	status                                 what each node holds, and how its waiting stands
func TestScenarios(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txt")
	if len(paths) == 0 {
		t.Fatal("there are no scenarios")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			want, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			s := &story{T: t, now: time.Unix(1e9, 0), records: map[crdt.Dot]crdt.Record{}}
			for line := range strings.Lines(string(want)) {
				if !strings.HasPrefix(line, "    ") {
					s.told.WriteString(line)
				}
				if step, found := strings.CutPrefix(line, "> "); found {
					s.play(strings.Fields(step))
				}
			}
			if *update {
				err = os.WriteFile(path, []byte(s.told.String()), 0o600)
			} else if s.told.String() != string(want) {
				t.Errorf("the story went otherwise; if this is right, run with -update:\n%s", s.told.String())
			}
			if err != nil {
				t.Fatal(err)
			}
		})
	}
}

type story struct {
	*testing.T
	told    strings.Builder
	quiet   bool
	now     time.Time
	bits    int
	actors  []*actor
	records map[crdt.Dot]crdt.Record
}

type actor struct {
	*Machine
	name    string
	id      ID
	written uint64
	waiter  *Waiter
	handed  <-chan struct{}
}

func (s *story) say(format string, args ...any) {
	if !s.quiet {
		fmt.Fprintf(&s.told, "    "+format+"\n", args...)
	}
}

func (s *story) actor(name string) *actor {
	i := slices.IndexFunc(s.actors, func(a *actor) bool { return a.name == name })
	if i < 0 {
		s.Fatalf("there is no node %q", name)
	}
	return s.actors[i]
}

func (s *story) play(words []string) {
	options := map[string]string{}
	for _, word := range words {
		key, value, _ := strings.Cut(word, "=")
		options[key] = value
	}
	switch words[0] {
	case "node":
		s.start(words[1], options)
	case "meet":
		a, b := s.actor(words[1]), s.actor(words[2])
		a.Join(Peer{ID: b.id, Address: b.name, Directory: b.name, Wake: func() {}, WakeSoon: func() {}})
		b.Join(Peer{ID: a.id, Address: a.name, Directory: a.name, Wake: func() {}, WakeSoon: func() {}})
	case "part":
		a, b := s.actor(words[1]), s.actor(words[2])
		a.Leave(b.id)
		b.Leave(a.id)
	case "write":
		s.write(s.actor(words[1]), number(words[2]), options)
	case "send", "lose":
		if !s.send(s.actor(words[1]), s.actor(words[2]), words[0] == "lose") {
			s.say("nothing")
		}
	case "commit":
		s.actor(words[1]).commit()
	case "settle":
		_, s.quiet = options["quietly"]
		s.settle()
		s.quiet = false
	case "wait":
		s.wait(words[1], options["arriving"])
	case "link":
		s.bits = number(words[1])
	case "handover":
		a := s.actor(words[1])
		a.handed = a.HandOver()
	case "status":
		for _, a := range s.actors {
			s.say("%s", a.status())
		}
	default:
		s.Fatalf("there is no step %q", words[0])
	}
}

// number returns 0 for an option that is not given.
func number(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}

func (s *story) start(name string, options map[string]string) {
	a := &actor{name: name, id: ID(name[0])}
	var held crdt.Vector
	for i := range number(options["older"]) {
		dot := crdt.Dot{Origin: crdt.Origin(1000 + i), Number: 1}
		s.records[dot] = record(dot.Origin, dot.Number)
		held.Raise(dot)
	}
	a.Machine = New(Config{
		Self: a.id, Directory: name, Log: s, Held: held, Rand: rand.New(rand.NewPCG(1, 1)),
		Clock: func() time.Time { return s.now }, Arrived: func() {},
	})
	seed, hasSeed := options["seed"]
	a.Searched(Search{Done: true, Independent: !hasSeed, Seeds: []string{seed}})
	s.actors = append(s.actors, a)
}

func (s *story) Read(first crdt.Dot, last uint64, budget int) (records []crdt.Record, _ error) {
	for dot := first; dot.Number <= last; dot.Number++ {
		budget -= len(s.records[dot].Encoded)
		if budget < 0 && len(records) > 0 {
			break
		}
		records = append(records, s.records[dot])
	}
	return records, nil
}

func (s *story) write(a *actor, count int, options map[string]string) {
	var records []crdt.Record
	var last crdt.Dot
	for range count {
		a.written++
		last = crdt.Dot{Origin: crdt.Origin(a.id), Number: a.written}
		s.records[last] = crdt.Seal(last, 1, make([]byte, max(number(options["size"]), 70)))
		records = append(records, s.records[last])
	}
	var waiters []*Waiter
	if replicas := number(options["replicas"]); replicas > 1 {
		a.waiter = NewWaiter(last, replicas)
		waiters = append(waiters, a.waiter)
	}
	a.Committed(records, last, waiters)
}

func (a *actor) commit() { a.Committed(a.Take(), crdt.Dot{}, nil) }

// send reports whether there was anything to send.
func (s *story) send(from, to *actor, lost bool) bool {
	messages, _ := from.Next(to.id)
	for _, out := range messages {
		encoded := out.Encode()
		message, err := Decode(encoded)
		if err != nil {
			s.Fatal(err)
		}
		s.say("%s %s %s  %s", from.name, arrow(out.Stream, lost), to.name, narrate(message))
		if s.bits > 0 {
			s.now = s.now.Add(8 * time.Second * time.Duration(len(encoded)) / time.Duration(s.bits))
		}
		if !lost {
			to.Receive(message)
		}
	}
	return len(messages) > 0
}

func (s *story) settle() {
	for busy := true; busy; {
		busy = false
		for _, from := range s.actors {
			for _, to := range s.actors {
				if s.send(from, to, false) {
					busy = true
					to.commit()
				}
			}
		}
	}
}

func (s *story) wait(span, arriving string) {
	d, err := time.ParseDuration(span)
	if err != nil {
		s.Fatal(err)
	}
	for range d / TickEvery {
		s.now = s.now.Add(TickEvery)
		if arriving != "" {
			s.actor(arriving).Arriving()
		}
		for _, a := range s.actors {
			a.Tick()
		}
	}
}
