package main

import (
	"errors"
	"fmt"
	"os"
	"time"

	"gdprank/node/client"
)

// senderFlags are the flags of every command that uses the outbox.
type senderFlags struct {
	nodeFlags
	Outbox   string        `env:"GDPRANK_OUTBOX" placeholder:"DIR" help:"Where sends wait until they are confirmed (in your state directory)."`
	RetryFor time.Duration `env:"GDPRANK_RETRY_FOR" default:"1m" placeholder:"TIME" help:"How long to retry before leaving a send in the outbox (${default})."`
}

// replicaFlags ask for a write to be on several disks.
type replicaFlags struct {
	Replicas int           `default:"1" placeholder:"N" help:"Succeed only once this many nodes have it on disk (${default})."`
	Wait     time.Duration `default:"5s" placeholder:"TIME" help:"How long a node waits for those replicas (${default})."`
}

func (f replicaFlags) check() error {
	if f.Replicas < 1 || f.Wait <= 0 {
		return errors.New("--replicas and --wait must be above 0")
	}
	return nil
}

func (f replicaFlags) options() client.Options {
	if f.Replicas == 1 {
		return client.Options{}
	}
	return client.Options{Replicas: f.Replicas, Wait: f.Wait}
}

func (f *senderFlags) outbox() (client.Outbox, error) {
	if f.Outbox != "" {
		return client.Outbox(f.Outbox), nil
	}
	outbox, err := client.DefaultOutbox()
	if err != nil {
		return "", fmt.Errorf("there is no place for the outbox (%w): name one with --outbox", err)
	}
	return outbox, nil
}

// sender returns a client that uses the outbox, and says why it retries.
func (f *senderFlags) sender() (*client.Client, error) {
	outbox, err := f.outbox()
	if err != nil {
		return nil, err
	}
	patience := max(f.RetryFor, time.Nanosecond) // 0 means one round here, and the default there
	return f.connect(client.Config{Outbox: outbox, Patience: patience, ReadPatience: patience, OnRetry: retryNotices()})
}

// retryNotices tells each cause once, however many tries it fails.
func retryNotices() func(error) {
	var last string
	return func(cause error) {
		if cause.Error() != last {
			last = cause.Error()
			notice("Retrying: %s", last)
		}
	}
}

func (f *senderFlags) outboxCommand(words ...string) string {
	words = append([]string{"outbox"}, words...)
	if f.Outbox != os.Getenv("GDPRANK_OUTBOX") {
		words = append(words, "--outbox", f.Outbox)
	}
	return f.command(words...)
}

// explainSend says what became of a send that failed, and what to do about it.
func (f *senderFlags) explainSend(err error) error {
	unconfirmed, ok := errors.AsType[*client.UnconfirmedError](err)
	if !ok {
		return explain(err)
	}
	entry, cause := unconfirmed.Entry, explainCause(unconfirmed.Entry, unconfirmed.Err)
	var fate string
	switch {
	case entry.Retract && !entry.Deadline.IsZero():
		fate = "It missed its deadline, and may count until its retraction, which waits in the outbox, is sent."
	case client.Replicas(err) > 0:
		fate = "It stays in the outbox until enough nodes confirm it."
	case entry.Tried():
		fate = "It may have been stored, and waits in the outbox; sent again from there, it counts once."
	default:
		fate = "Nothing was sent, and it waits in the outbox."
	}
	if !entry.Retract && !entry.Deadline.IsZero() {
		fate += fmt.Sprintf(" After %s, a flush undoes it instead.", localTime(entry.Deadline))
	}
	return errors.Join(cause, hint("%s", fate), hint("Finish it:  %s", f.outboxCommand("--flush")),
		hint("Or drop it: %s", f.outboxCommand("--drop", entry.ID)))
}

// explainCause explains why a send is still in the outbox.
func explainCause(entry client.Entry, cause error) error {
	if replicas := client.Replicas(cause); replicas > 0 {
		return fmt.Errorf("%s%s stands and keeps spreading, but is on only %d of the %d disks asked for",
			when(entry.Retract, "the retraction of "), entry.ID, replicas, entry.Options.Replicas)
	}
	if unavailable, ok := errors.AsType[*client.UnavailableError](cause); ok {
		return fmt.Errorf("no node confirmed it (%w)", unavailable)
	}
	return explain(cause)
}

// remind tells of sends that wait, since one that is flushed later counts as the later write.
func (f *senderFlags) remind() {
	outbox, _ := f.outbox()
	entries, _ := outbox.List()
	waiting := 0
	for _, entry := range entries {
		if !outbox.Busy(entry) {
			waiting++
		}
	}
	if waiting > 0 {
		notice("The outbox still holds %s: see %s", count(waiting, "earlier send"), f.outboxCommand())
	}
}
