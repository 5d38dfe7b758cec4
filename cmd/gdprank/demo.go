package main

import (
	"context"
	"crypto/rand"
	"embed"
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"os"
	"path/filepath"
	"reflect"
	"time"

	"golang.org/x/sync/errgroup"

	"gdprank/cmd/gdprank/internal/render"
	"gdprank/cmd/gdprank/internal/serve"
	"gdprank/node"
	"gdprank/node/api"
	"gdprank/node/client"
	"gdprank/node/wire"
)

//go:embed sample*.csv
var sampleFiles embed.FS

// samples are the World Bank's figures for 25 economies: two releases of GDP, and their growth. The older release goes
// first, so that the newer one's diff shows what it revised.
var samples = []struct{ file, board string }{
	{"sample-2016.csv", "gdp"},
	{"sample.csv", "gdp"},
	{"sample-growth.csv", "gdp-growth"},
}

const maxDemoNodes = 25

type demoCommand struct {
	Nodes int  `default:"3" placeholder:"N" help:"How many nodes to start (${default})."`
	Once  bool `help:"Exit after printing the ranking."`
	render.JSONFlag
}

func (*demoCommand) Help() string {
	return `The nodes are real, but have loopback ports, a key and a temporary directory of their own.

Examples:

  gdprank demo
  gdprank demo --nodes 5 --once`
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
	config := node.Config{Cluster: "demo-" + wire.NewID(), Keys: []string{rand.Text()}, Bind: loopback, Logger: logger}
	var urls []string
	var nodes []*client.Client
	for i := range c.Nodes {
		config.Name = fmt.Sprint("node-", i+1)
		config.Dir = filepath.Join(dir, config.Name)
		running, err := serve.StartNode(loopback, config, api.Config{Version: version(), Logger: logger})
		if err != nil {
			return err
		}
		servers.Go(func() error { return running.Serve(ctx) })
		sender, err := client.New(client.Config{Nodes: []string{running.URL}})
		if err != nil {
			return err
		}
		urls = append(urls, running.URL)
		nodes = append(nodes, sender)
		if i == 0 {
			config.Seeds = []string{running.Node.Address()}
		}
	}
	if err := sendSamples(ctx, urls, nodes); err != nil {
		return err
	}
	if err := c.printAgreedRanking(ctx, nodes); err != nil || c.Once {
		return err
	}
	fmt.Fprintf(os.Stderr, "\nOpen %s for the dashboard, or try:\n\n  curl %s/v1/ingestions -d '{\"country\": \"Tuvalu\", \"gdp\": \"30 trillion\"}'\n"+
		"  gdprank top --node %s\n\nCtrl-C stops the nodes and deletes their data.\n", urls[0], urls[0], urls[len(urls)-1])
	<-ctx.Done()
	return nil
}

// sendSamples gives each sample to the next node in turn, and waits until it is on every disk.
func sendSamples(ctx context.Context, urls []string, nodes []*client.Client) error {
	for turn, sample := range samples {
		body, err := sampleFiles.ReadFile(sample.file)
		if err != nil {
			return err
		}
		i := turn % len(nodes)
		options := client.Options{Board: sample.board, Note: sample.file, Replicas: len(nodes), Wait: time.Minute}
		receipt, err := nodes[i].Send(ctx, client.Write{Body: body, Options: options})
		if err != nil {
			return err
		}
		render.Notice("node-%d at %s took %s", i+1, urls[i], render.Count(receipt.Accepted, "figure"))
	}
	return nil
}

func (c *demoCommand) printAgreedRanking(ctx context.Context, nodes []*client.Client) error {
	var agreed wire.Ranking
	for i, node := range nodes {
		ranking, err := node.Ranking(ctx, client.View{})
		if err != nil {
			return err
		}
		if i > 0 && !reflect.DeepEqual(ranking, agreed) {
			return fmt.Errorf("node-%d and node-%d disagree", i, i+1)
		}
		agreed = ranking
	}
	fmt.Fprintf(os.Stderr, "Every node gives the same ranking:\n\n")
	return c.Answer(agreed, func(p *render.Page) { render.Ranking(p, agreed, false) })
}
