// Command gdprank runs a node and talks to one. Each subcommand has a file.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"github.com/agnivade/levenshtein"
	"github.com/alecthomas/kong"

	"gdprank/cmd/gdprank/internal/render"
)

type commands struct {
	Demo  demoCommand  `cmd:"" group:"Run:" help:"Start a small cluster with sample figures, and print its ranking."`
	Serve serveCommand `cmd:"" group:"Run:" help:"Run a node."`

	Put     putCommand     `cmd:"" group:"Write:" help:"Send one figure."`
	Import  importCommand  `cmd:"" group:"Write:" help:"Send files of figures, from disk or from a URL."`
	Pull    pullCommand    `cmd:"" group:"Write:" help:"Fetch the latest figures of the World Bank or the IMF."`
	Retract retractCommand `cmd:"" group:"Write:" help:"Undo an ingestion, or some of its figures, for good."`
	Outbox  outboxCommand  `cmd:"" group:"Write:" help:"List, or finish, the sends that an earlier run left undone."`

	Top     topCommand     `cmd:"" group:"Read:" help:"Print the ranking."`
	Country countryCommand `cmd:"" group:"Read:" help:"Print one country over the years, or several side by side."`
	Log     logCommand     `cmd:"" group:"Read:" help:"List the ingestions, newest first."`
	Diff    diffCommand    `cmd:"" group:"Read:" help:"Show what a release revised, added and dropped."`
	Export  exportCommand  `cmd:"" group:"Read:" help:"Write each country and year's winning figure as CSV."`
	Changes changesCommand `cmd:"" group:"Read:" help:"Print every ingestion and undo as JSON Lines, for a program to follow."`
	Boards  boardsCommand  `cmd:"" group:"Read:" help:"List the series that are ranked."`
	Sources sourcesCommand `cmd:"" group:"Read:" help:"List the publishers and sources of a series."`
	Groups  groupsCommand  `cmd:"" group:"Read:" help:"List the groups of countries."`

	Status  statusCommand  `cmd:"" group:"Operate:" help:"Show the members, and whether they agree."`
	Backup  backupCommand  `cmd:"" group:"Operate:" help:"Copy a live node to a file."`
	Restore restoreCommand `cmd:"" group:"Operate:" help:"Make a new data directory from a backup."`
	Verify  verifyCommand  `cmd:"" group:"Operate:" help:"Check the data directory of a stopped node."`
	Salvage salvageCommand `cmd:"" group:"Operate:" help:"Make a new data directory from what is sound in a damaged one."`
	Keygen  keygenCommand  `cmd:"" group:"Operate:" help:"Print a new secret, fit for a cluster key or a token."`
	Version versionCommand `cmd:"" group:"Operate:" help:"Print the version."`
}

func newParser() *kong.Kong {
	return kong.Must(new(commands), kong.Name("gdprank"), kong.Description("A peer-to-peer ranking of countries by GDP."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}), kong.Vars{"node": defaultNode})
}

func main() {
	os.Exit(run(os.Args[1:]))
}

// run returns the exit code: 0 on success, 1 on failure, 2 on wrong usage.
func run(args []string) int {
	switch {
	case len(args) == 0:
		args = []string{"--help"}
	case args[0] == "help":
		args = append(args[1:], "--help")
	case args[0] == "--version":
		args = []string{"version"}
	}
	parser := newParser()
	unknown := unknownVariables(parser.Model, os.Environ())
	command, err := parser.Parse(keepNegatives(args))
	if err != nil || command.Command() != "serve" { // serve writes them to its log
		for _, warning := range unknown {
			render.Notice("gdprank: warning: %s", warning)
		}
	}
	if err != nil {
		help := "gdprank"
		if wrong, ok := errors.AsType[*kong.ParseError](err); ok && wrong.Context != nil && wrong.Context.Selected() != nil {
			help += " " + wrong.Context.Selected().Name
		}
		render.Explain(err).Add("Run %s --help for usage.", help).Print()
		return 2
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	command.BindTo(ctx, (*context.Context)(nil))
	if err := command.Run(unknown); err != nil {
		render.Explain(err).Print()
		return 1
	}
	return 0
}

// interruptible gives up on work that takes no context when ctx ends, unless that is done too. The process is then
// about to exit, which ends the work.
func interruptible[T any](ctx context.Context, work func() (T, error)) (none T, _ error) {
	var result T
	var err error
	done := make(chan struct{})
	go func() {
		result, err = work()
		close(done)
	}()
	select {
	case <-done:
	case <-ctx.Done():
	}
	select {
	case <-done:
		return result, err
	default:
		return none, ctx.Err()
	}
}

const variablePrefix = "GDPRANK_"

// variableWarnings has a sentence for each GDPRANK_ variable that no command reads.
type variableWarnings []string

// serviceLink matches what Kubernetes puts into every pod for a Service whose name starts with gdprank.
var serviceLink = regexp.MustCompile(`^\w+(_SERVICE_(HOST|PORT\w*)=|_PORT_\d+_(TCP|UDP)\w*=|_PORT=(tcp|udp)://)`)

// unknownVariables checks an environment of NAME=VALUE settings. It quotes no value, since that may be a secret.
func unknownVariables(model *kong.Application, environment []string) (warnings variableWarnings) {
	known := []string{"GDPRANK_KEY", "GDPRANK_TOKEN", "GDPRANK_READ_TOKEN", "GDPRANK_MIRROR_TOKEN", "GDPRANK_IMF_KEY"}
	_ = kong.Visit(model, func(part kong.Visitable, next kong.Next) error {
		if flag, ok := part.(*kong.Flag); ok {
			known = append(known, flag.Envs...)
		}
		return next(nil)
	})
	for _, setting := range environment {
		name, _, _ := strings.Cut(setting, "=")
		if !strings.HasPrefix(name, variablePrefix) || slices.Contains(known, name) || serviceLink.MatchString(setting) {
			continue
		}
		advice := "gdprank COMMAND --help names the variables"
		if meant := likeliestVariable(strings.ToUpper(name), known); meant != "" {
			advice = "did you mean " + meant + "?"
		}
		warnings = append(warnings, fmt.Sprintf("%s is not a variable of gdprank, and is ignored; %s", name, advice))
	}
	return warnings
}

// likeliestVariable returns the nearest of the names that are like this one, or "" if none is.
func likeliestVariable(name string, known []string) (best string) {
	name = strings.TrimPrefix(name, variablePrefix)
	least := 0
	for _, variable := range known {
		other := strings.TrimPrefix(variable, variablePrefix)
		distance := levenshtein.ComputeDistance(name, other)
		alike := distance <= len(name)/2 || strings.Contains(name, other) || len(name) > 2 && strings.Contains(other, name)
		if alike && (best == "" || distance < least) {
			best, least = variable, distance
		}
	}
	return best
}
