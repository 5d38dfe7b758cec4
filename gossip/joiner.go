package gossip

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"gdprank/gossip/protocol"
)

const (
	rejoinEvery = time.Second
	// lostPerRound bounds the lost peers that one round tries, and so the traffic of a long split.
	lostPerRound = 3
	// firstRound is how long a start waits for its first joins, which a frozen peer would hold for stallTimeout.
	firstRound = 2 * dialTimeout
	// pauseAfterJoin is the pause after a seed was joined, for one that goes by another address in the member list.
	pauseAfterJoin = 5 * time.Second
	// settleTime is how long after a join the member list is traded with peers. When many join at once, memberlist's
	// gossip misses some, and in a large cluster its own exchange of lists comes only twice a minute.
	settleTime = 4 * time.Second
	// persistentHangUps is how many tries in a row, over some five seconds, must be hung up on before the log tells of it.
	persistentHangUps = 4
)

// The joiner tries the seeds and the lost peers for ever, because memberlist heals no split by itself.
// Stop does not wait for its goroutines: they touch neither the log nor the directory, and end with their connections.
type joiner struct {
	g        *Gossip
	triedOwn atomic.Bool // this node's own address has been dialled
	busy     sync.Map    // has the targets that are being tried

	mu       sync.Mutex
	seeds    map[string]outcome // of each seed's last try
	streaks  map[string]streak  // of the targets whose last try failed
	searched bool               // every seed and remembered peer has been tried once
}

// start tells the machine what is known without dialling, and begins the search.
func (j *joiner) start() {
	seeds, members := j.g.config.Seeds, j.g.members
	own := members.address()
	first := slices.Concat(seeds, someAddresses(members.goneAs(Failed), maxGone))
	j.update(func() {
		j.searched = len(first) == 0
		for _, seed := range seeds {
			j.seeds[seed] = outcome{own: seed == own}
		}
	})
	searched := func() { j.update(func() { j.searched = true }) }
	time.AfterFunc(firstRound, searched)
	go func() {
		j.tryAll(first)
		searched()
	}()
	// One that left may have come back while this node was down, and have been told that this node left.
	go j.tryAll(j.someLeft(maxGone))
	go j.run()
}

func (j *joiner) run() {
	g := j.g
	for g.pause(rejoinEvery) {
		go j.tryAll(slices.Concat(g.config.Seeds, someAddresses(g.members.goneAs(Failed), lostPerRound)))
		if g.members.alone() {
			for _, address := range j.someLeft(lostPerRound) {
				go j.try(address, j.lookForLeft)
			}
		}
		if g.members.sinceLastJoin() <= settleTime {
			for _, address := range someAddresses(g.members.live(), 1) {
				go func() { _, _ = g.dial(address, false) }()
			}
		}
	}
}

func (j *joiner) isSeed(target string) bool { return slices.Contains(j.g.config.Seeds, target) }

// someLeft returns the addresses of up to count peers that left, less the seeds, which are tried anyway.
func (j *joiner) someLeft(count int) []string {
	return slices.DeleteFunc(someAddresses(j.g.members.goneAs(Left), count), j.isSeed)
}

// tryAll tries seeds and lost peers side by side, and returns when each has an outcome.
func (j *joiner) tryAll(targets []string) {
	var tries sync.WaitGroup
	for _, target := range targets {
		attempt := j.reachLost
		if j.isSeed(target) {
			attempt = j.reachSeed
		}
		tries.Go(func() { j.try(target, attempt) })
	}
	tries.Wait()
}

// try makes one attempt, unless the target has one under way or is being left alone after the last.
func (j *joiner) try(target string, attempt func(target string) outcome) {
	if _, busy := j.busy.LoadOrStore(target, true); busy {
		return
	}
	result := attempt(target)
	pause := j.record(target, result)
	if result.joined {
		pause = pauseAfterJoin
	}
	time.AfterFunc(pause, func() { j.busy.Delete(target) })
}

// dialNewcomer dials an address at which an unknown directory is said to be alive. It logs no failure: when two
// clusters become one, a node may be heard of a moment before it hears of them.
func (j *joiner) dialNewcomer(address string) {
	<-j.g.created
	key := "newcomer " + address // so that it does not wait for a try of the same address as a seed
	if _, busy := j.busy.LoadOrStore(key, true); !busy {
		defer j.busy.Delete(key)
		_, _ = j.g.dial(address, false)
	}
}

// update changes what is known of the search, and tells the machine.
func (j *joiner) update(change func()) {
	j.mu.Lock()
	defer j.mu.Unlock()
	change()
	onlyOwn := true
	search := protocol.Search{Done: j.searched}
	for _, result := range j.seeds {
		onlyOwn = onlyOwn && result.own
		search.Seeds = append(search.Seeds, result.peers...)
	}
	search.Independent = onlyOwn || j.g.config.Remembered.wasMember()
	j.g.machine.Searched(search)
}

// missesASeed reports whether some seed other than this node was not reached at its last try.
func (j *joiner) missesASeed() bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, result := range j.seeds {
		if !result.own && len(result.peers) == 0 {
			return true
		}
	}
	return false
}

// isLockedOut reports whether a node with another key answers at a seed, or where a peer was before it left.
func (j *joiner) isLockedOut() bool {
	targets := slices.Concat(j.g.config.Seeds, j.someLeft(maxGone))
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.ContainsFunc(targets, func(target string) bool { return j.streaks[target].last == unreadableAnswer })
}

// seedFailures names each seed but this node itself, with what its last try met.
func (j *joiner) seedFailures() (failures []string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, seed := range j.g.config.Seeds {
		result := j.seeds[seed]
		switch {
		case result.own:
		case result.err == nil:
			failures = append(failures, seed+" has not answered yet")
		default:
			failures = append(failures, fmt.Sprintf("%s: %s", seed, cmp.Or(j.streaks[seed].diagnosis(), causeOf(result.err))))
		}
	}
	return failures
}

// record adds an outcome to the target's streak, and returns how long to leave the target alone.
// It logs why the target cannot be joined, once for each reason.
func (j *joiner) record(target string, result outcome) (backoff time.Duration) {
	j.mu.Lock()
	s := j.streaks[target]
	s.add(failureOf(result.err))
	reason := j.reasonFor(target, s)
	isNew := reason != "" && reason != s.logged
	if isNew {
		s.logged = reason
	}
	if s.last == noFailure {
		delete(j.streaks, target)
	} else {
		j.streaks[target] = s
	}
	j.mu.Unlock()

	if isNew && j.g.ctx.Err() == nil {
		j.g.config.Logger.Warn(reason, "address", target, "cluster", j.g.config.Cluster, "cause", causeOf(result.err))
		if s.last == unknownDirectory {
			_, _ = j.g.peek(result.failedAt, joinState{address: j.g.members.address(), refuses: true}) // so that it logs why too
		}
	}
	return s.backoff()
}

// reasonFor returns what the log should say of a target, if anything.
func (j *joiner) reasonFor(target string, s streak) string {
	switch {
	case s.last == unknownDirectory:
		return logUnknownDirectory
	case j.isSeed(target) && (s.last == noConnection || s.last == stalled): // a lost peer has had its line already
		return "cannot reach a seed; taking writes meanwhile, and trying again"
	}
	return s.diagnosis()
}

var errOwn = errors.New("this node itself is there")

// An outcome is how one try of a target went. The zero value stands for a try that has yet to end.
type outcome struct {
	own    bool     // the target is this node, and no other
	peers  []string // the addresses by which the nodes that it stands for go in the member list
	joined bool     // a seed was joined just now

	err      error  // why no peer was reached
	failedAt string // the address that gave err
}

// dial joins the node at an address if it may, and returns the address by which that node goes.
func (g *Gossip) dial(address string, seed bool) (string, error) {
	var found peekResult
	var err error
	if seed || !g.keyed() {
		if found, err = g.peek(address, joinState{}); err != nil {
			return "", err
		}
	}
	if found.state.run == g.self {
		return "", errOwn
	}
	if !g.mayJoin(address, seed, found) {
		return "", errUnknownDirectory
	}
	_, err = g.list.Join([]string{address})
	return cmp.Or(found.state.address, address), err
}

func (j *joiner) reachLost(address string) outcome {
	if address == j.g.members.address() || j.g.members.aliveAt(address) {
		return outcome{}
	}
	if _, err := j.g.dial(address, false); err != nil && !errors.Is(err, errOwn) {
		return outcome{err: err, failedAt: address}
	}
	return outcome{}
}

// lookForLeft finds out what answers where a peer was before it left, and joins nobody.
func (j *joiner) lookForLeft(address string) outcome {
	_, err := j.g.peek(address, joinState{})
	return outcome{err: err, failedAt: address}
}

func (j *joiner) reachSeed(seed string) outcome {
	var result outcome
	if addresses, err := j.resolve(seed); err != nil {
		result.err = unreachable{err}
	} else {
		result = j.reachAll(addresses)
	}
	j.update(func() { j.seeds[seed] = result })
	return result
}

// resolve looks a seed up anew. A name may stand for several nodes, this one among them.
func (j *joiner) resolve(seed string) (addresses []string, _ error) {
	host, port, err := net.SplitHostPort(seed)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(j.g.ctx, dialTimeout)
	defer cancel()
	hosts, err := lookupHost(ctx, host)
	for _, host := range hosts {
		addresses = append(addresses, net.JoinHostPort(host, port))
	}
	return addresses, err
}

// lookupHost is a variable so that tests can give a name to several nodes.
var lookupHost = net.DefaultResolver.LookupHost

// reachAll joins each of a seed's addresses that is not a live member yet.
func (j *joiner) reachAll(addresses []string) (result outcome) {
	var own string
	var failures []outcome
	for _, address := range addresses {
		peer, joined, err := j.reachOne(address)
		switch {
		case errors.Is(err, errOwn):
			own = address
		case err != nil:
			failures = append(failures, outcome{err: err, failedAt: address})
		default:
			result.peers = append(result.peers, peer)
			result.joined = result.joined || joined
			j.g.members.noteSeedReached(address)
		}
	}
	if len(result.peers) > 0 {
		return result
	}
	for _, failed := range failures {
		// A name such as localhost stands for this node in one family of addresses, and for nobody in the other.
		if own != "" && isIPv6(failed.failedAt) != isIPv6(own) {
			continue
		}
		// An answer says more than silence.
		if result.err == nil || failureOf(failed.err) != noConnection {
			result = failed
		}
	}
	result.own = result.err == nil
	return result
}

func (j *joiner) reachOne(address string) (peer string, joined bool, err error) {
	switch {
	case address == j.g.members.address():
		if !j.triedOwn.Swap(true) {
			_, _ = j.g.dial(address, true) // another node is there if --advertise is wrong, and both should warn of it
		}
		return "", false, errOwn
	case j.g.members.aliveAt(address):
		return address, false, nil
	}
	peer, err = j.g.dial(address, true)
	return peer, err == nil, err
}

func isIPv6(address string) bool { return strings.HasPrefix(address, "[") }
