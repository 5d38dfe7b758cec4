package client

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"golang.org/x/sync/errgroup"

	"gdprank/node/client/internal/remote"
	"gdprank/node/wire"
)

// withdrawalsAtOnce lets a node store many withdrawals with each flush of its disk.
const withdrawalsAtOnce = 32

// A Register names one figure of an ingestion.
type Register struct {
	Country string `json:"country"` // a name or a code
	Year    string `json:"year"`    // or "none", for a yearless figure
}

// Withdraw undoes some figures of an ingestion for good, and is safe to repeat. They are one entry in the outbox, but
// each is withdrawn by itself: if one is refused, others may be withdrawn, and their replies come with the error.
// It takes the options that Retract does.
func (c *Client) Withdraw(ctx context.Context, id string, figures []Register, o Options) ([]wire.Withdrawal, error) {
	if err := checkID(id); err != nil || len(figures) == 0 {
		return nil, err
	}
	for _, figure := range figures {
		if !isSegment(figure.Country) || !isSegment(figure.Year) {
			return nil, fmt.Errorf("%q and %q are not a country and a year", figure.Country, figure.Year)
		}
	}
	s := c.newSend(Entry{name: wire.NewID(), ID: id, Withdraw: slices.Clone(figures), Options: o.ofUndo()})
	err := c.begin(ctx, s)
	return s.confirmedWithdrawals(), err
}

func (s *send) confirmedWithdrawals() (confirmed []wire.Withdrawal) {
	for _, reply := range s.withdrawals {
		if reply.ID == s.ID {
			confirmed = append(confirmed, reply)
		}
	}
	return confirmed
}

// withdraw sends the withdrawals that no earlier try of this process has had confirmed.
func (t try) withdraw(ctx context.Context) error {
	s := t.send
	if s.withdrawals == nil {
		s.withdrawals = make([]wire.Withdrawal, len(s.Withdraw))
	}
	requests, ctx := errgroup.WithContext(ctx)
	requests.SetLimit(withdrawalsAtOnce)
	for i, figure := range s.Withdraw {
		reply := &s.withdrawals[i]
		if reply.ID == s.ID {
			continue
		}
		requests.Go(func() error {
			err := t.request(ctx, &remote.Request{
				Method: http.MethodDelete, Path: ingestionPath + s.ID + "/figures/" + url.PathEscape(figure.Country) + "/" + url.PathEscape(figure.Year),
				Query: s.Options.Query(), Slack: s.Options.slack(nil), Take: remote.DecodeInto(reply),
			})
			if err == nil && reply.ID != s.ID {
				return remote.ErrWrongID
			}
			return err
		})
	}
	return requests.Wait()
}
