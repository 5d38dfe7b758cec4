package access

import (
	"cmp"
	"context"
	"crypto/subtle"
	"errors"
	"net/http"
	"slices"
	"strings"

	"gdprank/node/wire"
)

// Tokens are the bearer tokens that a node takes. None of them is empty.
type Tokens struct {
	Write []string // may do everything
	Read  []string // may do all but write and take the backup
}

// None reports whether there is no token of either kind.
func (t Tokens) None() bool { return len(t.Write)+len(t.Read) == 0 }

// rightOf compares in constant time, so that a wrong token learns nothing of a right one.
func (t Tokens) rightOf(token string) right {
	matches := func(known string) bool { return subtle.ConstantTimeCompare([]byte(token), []byte(known)) == 1 }
	switch {
	case slices.ContainsFunc(t.Write, matches):
		return writeRight
	case slices.ContainsFunc(t.Read, matches):
		return readRight
	}
	return noRight
}

func bearer(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

// A tokenSet is the tokens that hold from one reload to the next.
type tokenSet struct {
	Tokens
	replaced chan struct{} // closed once a later set is in force
}

func newTokenSet(tokens Tokens) *tokenSet { return &tokenSet{tokens, make(chan struct{})} }

// Tokens returns those that are in force.
func (g *Guard) Tokens() Tokens { return g.tokens.Load().Tokens }

// SetTokens replaces the tokens, and ends the replies that [Guard.UntilRevoked] watches for those that are gone.
// It refuses to leave none, since that would open the node.
func (g *Guard) SetTokens(tokens Tokens) error {
	if tokens.None() {
		return errors.New("no token would be left")
	}
	old := g.tokens.Swap(newTokenSet(tokens))
	close(old.replaced)
	return nil
}

// A Handler writes a reply, or returns an error before it has written anything.
type Handler func(http.ResponseWriter, *http.Request) error

// UntilRevoked wraps the handler of an admitted request. If its token stops being enough, the request's context ends
// and its writes fail. A handler that has sent nothing then gives the refusal that a new request would get.
func (g *Guard) UntilRevoked(route Route, handle Handler) Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		if g.Tokens().None() {
			return handle(w, r)
		}
		ctx, cancel := context.WithCancelCause(r.Context())
		defer cancel(nil)
		token, needed := bearer(r), route.needs(r.Method)
		go func() { cancel(g.awaitRefusal(ctx, token, needed)) }()
		reply := &revocable{ResponseWriter: w, ctx: ctx}
		err := handle(reply, r.WithContext(ctx))
		if reply.cut {
			panic(http.ErrAbortHandler) // so that the client cannot take a part for the whole
		}
		if err != nil {
			return cmp.Or(reply.refusal(), err)
		}
		return nil
	}
}

// awaitRefusal returns the refusal of a token once there is one, or nil once ctx ends.
func (g *Guard) awaitRefusal(ctx context.Context, token string, needed right) error {
	for {
		tokens := g.tokens.Load()
		if err := g.checkToken(tokens, token, needed); err != nil {
			return err
		}
		select {
		case <-tokens.replaced:
		case <-ctx.Done():
			return nil
		}
	}
}

// A revocable is a reply that takes no more bytes once its token is revoked. Ending the context is not enough:
// a stream that always has more to send never looks at it.
type revocable struct {
	http.ResponseWriter
	ctx context.Context // its cause is the refusal, if the token is revoked
	cut bool            // a write was refused
}

// refusal is nil for as long as the token holds.
func (r *revocable) refusal() error {
	if refusal, ok := errors.AsType[*wire.Problem](context.Cause(r.ctx)); ok {
		return refusal
	}
	return nil
}

func (r *revocable) Write(b []byte) (int, error) {
	if err := r.refusal(); err != nil {
		r.cut = true
		return 0, err
	}
	return r.ResponseWriter.Write(b)
}

func (r *revocable) Unwrap() http.ResponseWriter { return r.ResponseWriter }
