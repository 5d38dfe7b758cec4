// Command gdprank runs a node and talks to one. It holds flags and printing, in a file per subcommand.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"
)

type commands struct {
	Demo    demoCommand    `cmd:"" help:"Start a small cluster with sample figures, and print its ranking."`
	Serve   serveCommand   `cmd:"" help:"Run a node."`
	Restore restoreCommand `cmd:"" help:"Make a new data directory from a backup."`
	Verify  verifyCommand  `cmd:"" help:"Check the data directory of a stopped node."`
	Keygen  keygenCommand  `cmd:"" help:"Print a new secret, fit for a cluster key or a token."`
	Version versionCommand `cmd:"" help:"Print the version."`
}

func main() { os.Exit(run(os.Args[1:])) }

// run returns the exit code: 0 on success, 1 on failure, 2 on wrong usage.
func run(args []string) int {
	parser := kong.Must(new(commands), kong.Name("gdprank"), kong.Description("A peer-to-peer ranking of countries by GDP."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}))
	if len(args) == 0 {
		args = []string{"--help"}
	}
	command, err := parser.Parse(args)
	if err != nil {
		fmt.Fprintf(os.Stderr, "gdprank: %v\nRun gdprank --help for usage.\n", err)
		return 2
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	command.BindTo(ctx, (*context.Context)(nil))
	if err := command.Run(); err != nil {
		fmt.Fprintf(os.Stderr, "gdprank: %v\n", err)
		return 1
	}
	return 0
}
