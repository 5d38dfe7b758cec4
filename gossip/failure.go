package gossip

import (
	"errors"
	"strings"
	"time"
)

// What the log and the status say of a target that answers, and cannot be joined.
const (
	refusesToJoin = "a node answers but refuses to join: its --cluster name or its key differs from this node's, " +
		"or the address is not a gossip port"
	keepsHangingUp = "a node hangs up on every try to join: its --cluster name or its key may differ from this node's, " +
		"or it is overloaded, or the address is not a gossip port"
)

// A failure is how a try of a target failed.
type failure int

const (
	noFailure        failure = iota
	noConnection             // the name or the dial failed
	stalled                  // it took the connection, and did not answer in time
	hungUp                   // it closed the connection, as a node of another cluster does, and one that is overloaded
	unreadableAnswer         // it has another key, or is no gossip port
	unknownDirectory
)

// failureOf goes by the text, since memberlist flattens errors to that.
func failureOf(err error) failure {
	has := func(text string) bool { return strings.Contains(err.Error(), text) }
	switch {
	case err == nil:
		return noFailure
	case errors.Is(err, errUnknownDirectory):
		return unknownDirectory
	case has(unreachableMark):
		return noConnection
	case has("timeout"):
		return stalled
	case has("encrypt"), has("decrypt"), has("invalid msgType"):
		return unreadableAnswer
	}
	return hungUp
}

// A streak is the failures of one target since it was last reached.
type streak struct {
	last     failure
	repeats  int    // how many tries in a row ended as the last did
	setbacks int    // how many tries in a row stalled or were hung up on
	logged   string // the last reason that was logged, so that it is logged once
}

func (s *streak) add(f failure) {
	if f != s.last {
		s.last, s.repeats = f, 0
	}
	s.repeats++
	if f == stalled || f == hungUp {
		s.setbacks++
	} else {
		s.setbacks = 0
	}
}

// backoff is how long to spare a target that may be overloaded: not at all after one setback, and then 1 s to 8 s.
func (s streak) backoff() time.Duration {
	if s.setbacks < 2 {
		return 0
	}
	return rejoinEvery << min(s.setbacks-2, 3)
}

// diagnosis blames the target's settings if that is known or has become likely. Otherwise it is empty.
func (s streak) diagnosis() string {
	switch {
	case s.last == unreadableAnswer:
		return refusesToJoin
	case s.last == hungUp && s.repeats >= persistentHangUps:
		return keepsHangingUp
	}
	return ""
}
