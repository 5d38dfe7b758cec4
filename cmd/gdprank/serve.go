package main

import (
	"context"

	"gdprank/cmd/gdprank/internal/serve"
)

type serveCommand struct{ serve.Flags }

func (*serveCommand) Help() string {
	return `SIGHUP reloads the tokens and the certificate.

Examples:

  gdprank serve
  gdprank serve --data two --http 127.0.0.1:7481 --gossip 127.0.0.1:7947 --seed 127.0.0.1:7946
  gdprank serve --http 0.0.0.0:7480 --token-file token --gossip 192.0.2.1:7946 --key-file key
  gdprank serve --mirror https://one:7480 --mirror https://two:7480 --mirror-token-file read-token`
}

func (c *serveCommand) Run(ctx context.Context, unknown variableWarnings) error {
	return c.Serve(ctx, version(), unknown)
}
