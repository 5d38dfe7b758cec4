package api

import (
	"net"
	"net/http"
	"runtime"
	"testing"

	"gdprank/node"
)

func TestANodeThatMayServeNoReadsServesNoneFromItsCache(t *testing.T) {
	silent := must(net.Listen("tcp", "127.0.0.1:0"))
	defer func() { must(0, silent.Close()) }()
	var config node.Config
	start(t, func(c *node.Config, _ *Config) { config = *c }).stop() // for its settings
	config.Dir, config.Seeds = t.TempDir(), []string{silent.Addr().String()}
	seed := must(node.Start(config)) // which reaches no seed of its own, so that its peer cannot catch up

	p := start(t, func(c *node.Config, _ *Config) { c.Seeds = []string{seed.Address()} })
	before := p.send("GET /v1/ranking", "").StatusCode
	must(0, seed.Close())
	for p.server.node.Unreadable() == nil {
		runtime.Gosched()
	}
	if after := p.send("GET /v1/ranking", "").StatusCode; before != http.StatusOK || after != http.StatusServiceUnavailable {
		t.Errorf("the ranking gave %d with its seed, and %d without", before, after)
	}
}
