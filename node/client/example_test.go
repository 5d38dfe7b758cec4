package client_test

import (
	"context"
	"fmt"
	"log"
	"log/slog"
	"net/http/httptest"
	"net/netip"
	"os"
	"path/filepath"

	"gdprank/node"
	"gdprank/node/api"
	"gdprank/node/client"
)

func Example() {
	url, dir, stop := exampleNode()
	defer stop()

	ctx := context.Background()
	c, err := client.New(client.Config{Nodes: []string{url}, Outbox: client.Outbox(filepath.Join(dir, "outbox"))})
	if err != nil {
		log.Fatal(err)
	}
	// Finish whatever an earlier run left undone.
	if err := c.Flush(ctx, func(f client.Flushed) { log.Println(f.Entry.ID, f.Left, f.Err) }); err != nil {
		log.Fatal(err)
	}
	receipt, err := c.Send(ctx, client.Write{
		Body:    []byte(`[{"country": "Japan", "gdp": 4213}, {"country": "Germany", "gdp": 4456}]`),
		Options: client.Options{Year: "2023", Unit: "billion"},
	})
	if err != nil {
		log.Fatal(err)
	}
	ranking, err := c.Ranking(ctx, client.View{After: receipt.ID})
	if err != nil {
		log.Fatal(err)
	}
	for _, row := range ranking.Ranking {
		fmt.Println(row.Rank, row.Name, row.GDP)
	}
	// Output:
	// 1 Germany 4.456e+12
	// 2 Japan 4.213e+12
}

// exampleNode does what gdprank serve does.
func exampleNode() (url, dir string, stop func()) {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	quiet := slog.New(slog.DiscardHandler)
	n, err := node.Start(node.Config{Dir: filepath.Join(dir, "data"), Cluster: "example", Bind: netip.MustParseAddrPort("127.0.0.1:0"), Logger: quiet})
	if err != nil {
		log.Fatal(err)
	}
	server := httptest.NewServer(api.New(n, api.Config{Logger: quiet}))
	return server.URL, dir, func() {
		server.Close()
		_ = n.Close()
		_ = os.RemoveAll(dir)
	}
}
