package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sync/errgroup"

	"gdprank/node"
	"gdprank/node/api"
	"gdprank/node/wire"
)

// sample is 25 economies from 1990 to 2023, below sampleHead lines of title and header.
//
//go:embed sample.csv
var sample string

const (
	sampleHead   = 4
	maxDemoNodes = 25
)

type demoCommand struct {
	Nodes int  `default:"3" placeholder:"N" help:"How many nodes to start (${default})."`
	Once  bool `help:"Exit after printing the ranking."`
}

// Validate finds wrong usage.
func (c *demoCommand) Validate() error {
	if c.Nodes < 1 || c.Nodes > maxDemoNodes {
		return fmt.Errorf("--nodes must be from 1 to %d", maxDemoNodes)
	}
	return nil
}

func (c *demoCommand) Run(ctx context.Context) (err error) {
	dir, err := os.MkdirTemp("", "gdprank-demo-")
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	servers, ctx := errgroup.WithContext(ctx)
	defer func() {
		stop()
		err = errors.Join(err, servers.Wait(), os.RemoveAll(dir))
	}()

	// A cluster name, a key and ports of its own keep the demo apart from real nodes.
	loopback := netip.MustParseAddrPort("127.0.0.1:0")
	logger := slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelError}))
	config := node.Config{Cluster: "demo-" + wire.NewID(), Keys: []string{wire.NewID() + wire.NewID()}, Bind: loopback, Logger: logger}
	var urls []string
	for i := range c.Nodes {
		config.Name = fmt.Sprint("node-", i+1)
		config.Dir = filepath.Join(dir, config.Name)
		running, err := startNode(loopback, config, api.Config{Version: version(), Logger: logger})
		if err != nil {
			return err
		}
		servers.Go(func() error { return running.serve(ctx) })
		if urls = append(urls, running.url); i == 0 {
			config.Seeds = []string{running.node.Address()}
		}
	}
	if err := sendShares(ctx, urls); err != nil {
		return err
	}
	if err := printAgreedRanking(ctx, urls); err != nil || c.Once {
		return err
	}
	fmt.Fprintf(os.Stderr, "\nOpen %s for the dashboard, or try:\n\n  curl %s/v1/ingestions -d '{\"country\": \"Tuvalu\", \"gdp\": \"30 trillion\"}'\n"+
		"  curl '%s/v1/ranking?format=csv'\n\nCtrl-C stops the nodes and deletes their data.\n", urls[0], urls[0], urls[len(urls)-1])
	<-ctx.Done()
	return nil
}

// sendShares deals the sample's countries out to the nodes, and waits until each share is on every disk.
func sendShares(ctx context.Context, urls []string) error {
	lines := strings.SplitAfter(strings.TrimSpace(sample), "\n")
	for i, url := range urls {
		share := strings.Join(lines[:sampleHead], "")
		for row := sampleHead + i; row < len(lines); row += len(urls) {
			share += lines[row]
		}
		reply, err := demoRequest(ctx, http.MethodPost, fmt.Sprintf("%s/v1/ingestions?replicas=%d&wait=1m", url, len(urls)), share)
		if err != nil {
			return err
		}
		var receipt wire.Receipt
		if err := json.Unmarshal(reply, &receipt); err != nil {
			return err
		}
		fmt.Fprintf(os.Stderr, "node-%d at %s took %d figures\n", i+1, url, receipt.Accepted)
	}
	return nil
}

func printAgreedRanking(ctx context.Context, urls []string) error {
	var first []byte
	for _, url := range urls {
		reply, err := demoRequest(ctx, http.MethodGet, url+"/v1/ranking", "")
		if err != nil {
			return err
		}
		if first == nil {
			first = reply
		} else if string(reply) != string(first) {
			return fmt.Errorf("%s and %s disagree", urls[0], url)
		}
	}
	var ranking wire.Ranking
	if err := json.Unmarshal(first, &ranking); err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "Every node gives the same ranking:\n\n")
	for _, row := range ranking.Ranking {
		fmt.Printf("%2d  %-16s $%5.2f T\n", row.Rank, row.Name, row.GDP/1e12)
	}
	return nil
}

func demoRequest(ctx context.Context, method, url, body string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, url, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	reply, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode >= 300 {
		err = fmt.Errorf("%s: %s", url, reply)
	}
	return reply, err
}
