package main

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"math"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"gdprank/cmd/gdprank/internal/render"
	"gdprank/cmd/gdprank/internal/serve"
	"gdprank/node/client"
	"gdprank/node/wire"
)

// defaultNode is where gdprank serve listens unless told otherwise.
const defaultNode = "http://127.0.0.1:7480"

// NodeFlags are the flags of every command that talks to a node.
type NodeFlags struct {
	Node      []string `env:"GDPRANK_NODE" default:"${node}" placeholder:"URL" help:"A node (${node}); repeat it, or separate with commas, for failover."`
	TokenFile string   `env:"GDPRANK_TOKEN_FILE" placeholder:"FILE" help:"File with the API's bearer token; or put the token in GDPRANK_TOKEN."`
	CAFile    string   `name:"ca-file" env:"GDPRANK_CA_FILE" placeholder:"FILE" help:"The certificate authorities to trust for HTTPS, as PEM."`
}

// AfterApply finds wrong usage. Unlike Validate, kong calls it on embedded flags too.
func (f *NodeFlags) AfterApply() (err error) {
	for i, node := range f.Node {
		if f.Node[i], err = client.NodeURL(node); err != nil {
			return fmt.Errorf("--node: %w", err)
		}
	}
	if len(f.Node) == 0 { // --node "$UNSET" must not fall back to the default node
		return errors.New("--node is empty")
	}
	return nil
}

// Connect completes a configuration from the flags.
func (f *NodeFlags) Connect(config client.Config) (_ *client.Client, err error) {
	config.Nodes = f.Node
	if config.OnReply == nil {
		var told atomic.Bool
		config.OnReply = func(since time.Time) {
			if cutOff := !since.IsZero(); told.Swap(cutOff) != cutOff && cutOff {
				render.Notice("%s", outOfTouch(since))
			}
		}
	}
	if config.Token, err = serve.FirstToken("token", f.TokenFile); err != nil {
		return nil, err
	}
	if f.CAFile != "" {
		pem, err := os.ReadFile(f.CAFile)
		if err != nil {
			return nil, fmt.Errorf("--ca-file: %w", err)
		}
		authorities := x509.NewCertPool()
		if !authorities.AppendCertsFromPEM(pem) {
			return nil, errors.New("--ca-file holds no certificate in PEM form")
		}
		transport := http.DefaultTransport.(*http.Transport).Clone()
		transport.TLSClientConfig = &tls.Config{RootCAs: authorities}
		config.Transport = transport
	}
	return client.New(config)
}

func outOfTouch(since time.Time) string {
	return "The node has been out of touch since " + render.LocalTime(since) + ", and may lack later writes."
}

// ProvideClient is called by kong for a command whose Run takes a client. Flags that embed these have their own.
func (f *NodeFlags) ProvideClient() (*client.Client, error) { return f.Connect(client.Config{}) }

// Command spells a command that talks to the same nodes in the same way, for the user to paste.
func (f *NodeFlags) Command(args ...string) string {
	if !slices.Equal(f.Node, []string{defaultNode}) || os.Getenv("GDPRANK_NODE") != "" {
		args = append(args, "--node", strings.Join(f.Node, ","))
	}
	if f.TokenFile != os.Getenv("GDPRANK_TOKEN_FILE") {
		args = append(args, "--token-file", f.TokenFile)
	}
	if f.CAFile != os.Getenv("GDPRANK_CA_FILE") {
		args = append(args, "--ca-file", f.CAFile)
	}
	return "gdprank " + render.Shell(args...)
}

// FilterFlags are the flags that say which figures a read counts.
type FilterFlags struct {
	Board     string   `placeholder:"BOARD" help:"The series, such as population (gdp); gdprank boards lists them."`
	Source    string   `placeholder:"NAME" help:"Count only one publisher, such as IMF, or one exact source; gdprank sources lists them."`
	Ingestion string   `placeholder:"ID" help:"Count only that ingestion."`
	AsOf      string   `placeholder:"DATE" help:"Count only what was published by then."`
	KnownAt   string   `placeholder:"TIME" help:"Count only what had been accepted, and not undone, by then."`
	Group     string   `placeholder:"NAME" help:"Count only the members of a group, such as G7 or Africa; gdprank groups lists them."`
	Countries []string `sep:"none" placeholder:"LIST" help:"Count only these countries; repeat it, or separate with commas."`
}

// Filter returns them as the client takes them.
func (f *FilterFlags) Filter() client.Filter {
	return client.Filter{
		Board: f.Board, Source: f.Source, Ingestion: f.Ingestion, AsOf: f.AsOf, KnownAt: f.KnownAt,
		Group: f.Group, Countries: strings.Join(f.Countries, ","),
	}
}

// Detailed reports whether a table gets its extra columns. In a pipe, a read with no filter or only --as-of keeps to
// the fixed columns that scripts rely on.
func (f *FilterFlags) Detailed(p *render.Page) bool {
	return p.Attached || f.Filter() != client.Filter{AsOf: f.AsOf}
}

// rowCount is a number of rows, or all of them.
type rowCount int

// UnmarshalText reads the flag.
func (r *rowCount) UnmarshalText(text []byte) error {
	if string(text) == "all" {
		*r = math.MaxInt
		return nil
	}
	n, err := strconv.Atoi(string(text))
	if err != nil || n < 1 {
		return fmt.Errorf("%q is not a number of rows, or all", text)
	}
	*r = rowCount(n)
	return nil
}

// nonEmpty is the text of a flag that narrows an undo, so that --country "$UNSET" is refused and does not undo it all.
type nonEmpty string

// UnmarshalText reads the flag.
func (s *nonEmpty) UnmarshalText(text []byte) error {
	if len(text) == 0 {
		return errors.New("it must not be empty")
	}
	*s = nonEmpty(text)
	return nil
}

// OutboxFlags are the flags of every command that uses the outbox.
type OutboxFlags struct {
	NodeFlags
	Outbox   string        `env:"GDPRANK_OUTBOX" placeholder:"DIR" help:"Where sends wait until they are confirmed (in your state directory)."`
	RetryFor time.Duration `env:"GDPRANK_RETRY_FOR" default:"1m" placeholder:"TIME" help:"How long to retry before leaving a send in the outbox (${default})."`
}

// ReplicaFlags ask for a write to be on several disks.
type ReplicaFlags struct {
	Replicas int           `default:"1" placeholder:"N" help:"Succeed only once this many nodes have it on disk (${default})."`
	Wait     time.Duration `default:"5s" placeholder:"TIME" help:"How long a node waits for those replicas (${default})."`
}

// AfterApply finds wrong usage.
func (f *ReplicaFlags) AfterApply() error {
	if f.Replicas < 1 || f.Wait <= 0 {
		return errors.New("--replicas and --wait must be above 0")
	}
	return nil
}

// Options returns the options of a write that ask for them.
func (f *ReplicaFlags) Options() client.Options {
	if f.Replicas == 1 {
		return client.Options{}
	}
	return client.Options{Replicas: f.Replicas, Wait: f.Wait}
}

// Directory returns the outbox that the flags name, or the default one.
func (f *OutboxFlags) Directory() (client.Outbox, error) {
	if f.Outbox != "" {
		return client.Outbox(f.Outbox), nil
	}
	outbox, err := client.DefaultOutbox()
	if err != nil {
		return "", fmt.Errorf("there is no place for the outbox (%w): name one with --outbox", err)
	}
	return outbox, nil
}

// ProvideClient returns a client that uses the outbox, and says why it retries.
func (f *OutboxFlags) ProvideClient() (*client.Client, error) {
	outbox, err := f.Directory()
	if err != nil {
		return nil, err
	}
	patience := max(f.RetryFor, time.Nanosecond) // --retry-for 0 means one try of each node, but the client reads 0 as its default
	return f.Connect(client.Config{Outbox: outbox, Patience: patience, ReadPatience: patience, OnRetry: retryNotices()})
}

// retryNotices returns a function that prints why a try failed, unless the try before failed in the same way.
func retryNotices() func(error) {
	var last string
	return func(cause error) {
		if cause.Error() != last {
			last = cause.Error()
			render.Notice("Retrying: %s", last)
		}
	}
}

// OutboxCommand spells a command about the same outbox, for the user to paste.
func (f *OutboxFlags) OutboxCommand(args ...string) string {
	args = append([]string{"outbox"}, args...)
	if f.Outbox != os.Getenv("GDPRANK_OUTBOX") {
		args = append(args, "--outbox", f.Outbox)
	}
	return f.Command(args...)
}

// ExplainSend says what became of a send that failed, and what to do about it.
func (f *OutboxFlags) ExplainSend(board string, err error) render.Message {
	m := render.ExplainOn(board, err)
	unconfirmed, ok := errors.AsType[*client.UnconfirmedError](err)
	if !ok {
		return m
	}
	entry := unconfirmed.Entry
	var state string
	switch {
	case entry.Retract && !entry.Deadline.IsZero():
		state = "It missed its deadline, and may count until its retraction, which waits in the outbox, is sent."
	case client.Replicas(err) > 0:
		state = "It stays in the outbox until enough nodes confirm it."
	case unconfirmed.Unanswered && render.Refusal(err) != nil:
		state = render.EarlierTry + " It waits in the outbox."
	case unconfirmed.Unanswered:
		state = "It may have been stored, and waits in the outbox; sent again from there, it counts once."
	case entry.Tried():
		state = "It waits in the outbox."
	default:
		state = "Nothing was sent, and it waits in the outbox."
	}
	if !entry.Retract && !entry.Deadline.IsZero() {
		state += fmt.Sprintf(" After %s, a flush undoes it instead.", render.LocalTime(entry.Deadline))
	}
	m = append(m, state)
	if remedies := f.Remedies(entry, err); remedies != nil {
		return append(m, remedies...)
	}
	return append(m, "Finish it:  "+f.OutboxCommand("--flush"), "Or drop it: "+f.OutboxCommand("--drop", entry.ID))
}

// Remedies lists the commands that mend, force or drop a send whose figures a node refuses, since another flush would
// be refused too. For any other cause it returns nil.
func (f *OutboxFlags) Remedies(entry client.Entry, cause error) []string {
	problem := render.Refusal(cause)
	if problem == nil || entry.Undoes() {
		return nil
	}
	force := f.OutboxCommand("--flush", "--force", "--only", entry.ID)
	drop := f.OutboxCommand("--drop", entry.ID)
	switch problem.Status {
	case http.StatusPreconditionFailed:
		return []string{"To keep what is held: " + drop, "To replace it:        " + force}
	case http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnsupportedMediaType, http.StatusUnprocessableEntity:
	default:
		return nil
	}
	again := f.Command(append([]string{"import", "-"}, render.Flags(entry.Options.Query())...)...)
	remedies := []string{"To mend it, change this: " + f.OutboxCommand("--show", entry.ID) + " | " + again, "Then drop it: " + drop}
	if slices.Contains(problem.Needs, "force") {
		remedies = append(remedies, "Or store it as it is: "+force)
	}
	return remedies
}

// Remind prints a notice if earlier sends still wait in the outbox.
func (f *OutboxFlags) Remind() {
	outbox, _ := f.Directory()
	entries, _ := outbox.List()
	waiting := 0
	for _, entry := range entries {
		if !outbox.Busy(entry) {
			waiting++
		}
	}
	if waiting > 0 {
		render.Notice("The outbox still holds %s: see %s", render.Count(waiting, "earlier send"), f.OutboxCommand())
	}
}

// WriteFlags are the flags that put and import share.
type WriteFlags struct {
	Board    string        `placeholder:"BOARD" help:"The series, such as population (gdp); gdprank boards lists them. For import, all loads each that a file holds."`
	Note     *string       `placeholder:"TEXT" help:"A remark for gdprank log; for a file, its name by default."`
	Year     string        `placeholder:"YEAR" help:"The year of figures that state none."`
	Unit     string        `placeholder:"UNIT" help:"The scale of bare numbers: dollars, thousand, million, billion or trillion."`
	Source   string        `placeholder:"TEXT" help:"The source of figures that state none."`
	AsOf     string        `placeholder:"DATE" help:"When the figures were published: 2024-10-24, 2024-10 or an RFC 3339 time."`
	DryRun   bool          `help:"Show what would be stored, and store nothing."`
	Force    bool          `help:"Store figures that disagree with those that the node holds, or a release that was retracted or has only a new date."`
	Deadline time.Duration `placeholder:"TIME" help:"Retry for this long, and then undo the send unless it is confirmed."`
	ReplicaFlags
	OutboxFlags
	render.JSONFlag
}

// AfterApply finds wrong usage.
func (f *WriteFlags) AfterApply() error {
	if f.Deadline < 0 {
		return errors.New("--deadline must be above 0")
	}
	return nil
}

// ProvideClient returns the client for these writes. That of a dry run has no outbox.
func (f *WriteFlags) ProvideClient() (*client.Client, error) {
	if f.DryRun {
		return f.NodeFlags.ProvideClient()
	}
	return f.OutboxFlags.ProvideClient()
}

// Complete copies the flags into a write, except for the board, which the caller sets.
func (f *WriteFlags) Complete(w client.Write) client.Write {
	replicas := f.Options()
	w.Replicas, w.Wait = replicas.Replicas, replicas.Wait
	w.Year, w.Unit, w.Source, w.AsOf = f.Year, f.Unit, f.Source, f.AsOf
	w.Force = f.Force
	if f.Note != nil {
		w.Note = *f.Note
	}
	if f.Deadline > 0 {
		w.Deadline = time.Now().Add(f.Deadline)
	}
	return w
}

// Send completes a write and sends it, or with --dry-run only tries it.
func (f *WriteFlags) Send(ctx context.Context, c *client.Client, w client.Write) (wire.Receipt, error) {
	if f.DryRun {
		return c.DryRun(ctx, f.Complete(w))
	}
	return c.Send(ctx, f.Complete(w))
}
