package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"gdprank/node/wire"
)

func (p *process) awaitListening(address string) {
	p.await(time.Minute, func() error {
		conn, err := net.Dial("tcp", address)
		if err != nil {
			return err
		}
		return conn.Close()
	})
}

// floor starts the handler that does nothing, and returns its address.
func (r *rig) floor() string {
	address := freeAddress()
	r.spawn(must(os.Executable()), "-floor", address).awaitListening(address)
	return address
}

func (r *rig) printRedisVersion() {
	version, _, _ := strings.Cut(output(r.command("redis-server", "--version")), " sha=")
	fmt.Printf("%s, appendfsync always\n\n", version)
}

// A redis is a Redis server that flushes each write before it answers.
type redis struct {
	address         string
	added, scripted atomic.Int64 // acknowledged ZADDs, and runs of sameJob
}

func (r *rig) redis() *redis {
	address := freeAddress()
	host, port, _ := net.SplitHostPort(address)
	r.spawn("redis-server", "--bind", host, "--port", port, "--dir", must(os.MkdirTemp(r.dir, "")),
		"--appendonly", "yes", "--appendfsync", "always", "--save", "").awaitListening(address)
	return &redis{address: address}
}

// appendCommand adds a command in Redis's protocol. It avoids fmt, since the load shares the machine with the server.
func appendCommand(request []byte, words ...string) []byte {
	request = append(strconv.AppendInt(append(request, '*'), int64(len(words)), 10), "\r\n"...)
	for _, word := range words {
		request = append(strconv.AppendInt(append(request, '$'), int64(len(word)), 10), "\r\n"...)
		request = append(append(request, word...), "\r\n"...)
	}
	return request
}

// call makes one command, and returns the strings and numbers of its reply.
func (s *redis) call(words ...string) (reply []string) {
	conn := must(net.Dial("tcp", s.address))
	defer func() { _ = conn.Close() }()
	must(conn.Write(appendCommand(nil, words...)))
	check(readRedis(bufio.NewReader(conn), 1, func(word []byte) { reply = append(reply, string(word)) }))
	return reply
}

// pipelines sends commands, so many at a time on each connection. It counts them in acknowledged, unless that is nil.
func (s *redis) pipelines(connections, depth int, acknowledged *atomic.Int64, appendOne func([]byte) []byte) load {
	appendRequest := func(request []byte) []byte {
		for range depth {
			request = appendOne(request)
		}
		return request
	}
	readReply := func(r *bufio.Reader) error { return readRedis(r, depth, func([]byte) {}) }
	return load{connections, depth, acknowledged, overSocket(s.address, appendRequest, readReply)}
}

// zadds each add one to the score of one of so many members. The sum of the scores then counts the writes.
func (s *redis) zadds(connections, depth, members int) load {
	var commands [][]byte
	for i := range members {
		commands = append(commands, appendCommand(nil, "ZADD", "gdp", "INCR", "1", fmt.Sprint("country-", i)))
	}
	return s.pipelines(connections, depth, &s.added, func(request []byte) []byte { return append(request, commands[rand.N(members)]...) })
}

// sameJob does what a node does with a write: it takes an id only once, keeps the figure in a history, and ranks it.
// Its keys are the id, the history and the year's ranking, and its arguments the country, the year and the value.
const sameJob = `
if not redis.call('SET', KEYS[1], 1, 'NX') then return 0 end
redis.call('XADD', KEYS[2], '*', 'id', KEYS[1], 'country', ARGV[1], 'year', ARGV[2], 'gdp', ARGV[3])
redis.call('ZADD', KEYS[3], ARGV[3], ARGV[1])
return 1`

// scripts run sameJob, each with a new id and the kind of figure that a node gets.
func (s *redis) scripts(connections, depth int) load {
	sha := s.call("SCRIPT", "LOAD", sameJob)[0]
	return s.pipelines(connections, depth, &s.scripted, func(request []byte) []byte {
		country, year := anyCountryAndYear()
		yearText, gdp := strconv.Itoa(year), strconv.FormatInt(int64(value(country, year)), 10)
		return appendCommand(request, "EVALSHA", sha, "3", wire.NewID(), "history", "gdp:"+yearText, countries[country].String(), yearText, gdp)
	})
}

// holdsAll checks that every acknowledged write is there.
func (s *redis) holdsAll() {
	var sum int64
	for _, word := range s.call("ZRANGE", "gdp", "0", "-1", "WITHSCORES") {
		score, _ := strconv.ParseInt(word, 10, 64) // 0 for a member's name
		sum += score
	}
	entries := must(strconv.ParseInt(s.call("XLEN", "history")[0], 10, 64))
	if sum != s.added.Load() || entries != s.scripted.Load() {
		check(fmt.Errorf("of %d ZADDs and %d scripts, Redis holds %d and %d", s.added.Load(), s.scripted.Load(), sum, entries))
	}
}

// readRedis reads some replies, and passes each string and number in them to take.
func readRedis(r *bufio.Reader, replies int, take func([]byte)) error {
	for ; replies > 0; replies-- {
		line, err := r.ReadSlice('\n')
		if err != nil {
			return err
		}
		switch line[0] {
		case '-':
			return fmt.Errorf("the reply was %q", line)
		case ':':
			take(line[1 : len(line)-2])
		case '*':
			more, _ := strconv.Atoi(string(bytes.TrimSpace(line[1:])))
			replies += more
		case '$':
			if line, err = r.ReadSlice('\n'); err != nil {
				return err
			}
			take(line[:len(line)-2])
		}
	}
	return nil
}

// etcd builds and starts three members. It returns a run of puts, which checks by itself that they are all there.
func (r *rig) etcd() func(context.Context, time.Duration) result {
	program, source := r.program("etcd"), output(r.command("go", "list", "-f", "{{.Dir}}", "gdprank/scripts/bench"))
	output(r.command("go", "build", "-C", filepath.Join(source, "etcd"), "-o", program))
	fmt.Printf("etcd %s, through its gRPC client\n\n", output(r.command(program, "version")))
	var clients, peers, named []string
	for i := range 3 {
		clients, peers = append(clients, freeAddress()), append(peers, "http://"+freeAddress())
		named = append(named, fmt.Sprint(i, "=", peers[i]))
	}
	for i, client := range clients {
		r.spawn(program, "member", "--name", fmt.Sprint(i), "--log-level", "error", "--initial-cluster", strings.Join(named, ","),
			"--listen-peer-urls", peers[i], "--initial-advertise-peer-urls", peers[i],
			"--listen-client-urls", "http://"+client, "--advertise-client-urls", "http://"+client).awaitListening(client)
	}
	return func(_ context.Context, length time.Duration) (got result) {
		args := append([]string{"load", fmt.Sprint(inFlight), length.String()}, clients...)
		check(json.Unmarshal([]byte(output(r.command(program, args...))), &got))
		return got
	}
}
