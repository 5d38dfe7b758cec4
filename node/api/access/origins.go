package access

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/rs/cors"

	"gdprank/node/wire"
)

// anyOrigin lets every web page read.
const anyOrigin = "*"

// preflightSeconds is for how long a browser may keep the answer to a preflight.
const preflightSeconds = 600

// exposed are the headers of a reply that a page may see, beside those that it always can.
var exposed = []string{
	"ETag", "Location", "Retry-After", "Allow", "WWW-Authenticate", "Content-Disposition", wire.ClusterHeader, wire.KnownAtHeader,
	wire.OutOfTouchHeader,
	wire.HoldsLaterHeader,
}

var (
	// plainHost is a name in ASCII or an address, with or without a port.
	plainHost    = regexp.MustCompile(`^([a-z0-9_.-]+|\[[0-9a-f:]+\])(:[1-9][0-9]{0,4})?$`)
	defaultPorts = map[string]string{"http": ":80", "https": ":443"}
)

// CheckOrigin refuses anything but * and an origin as a browser spells it, since no request would ever match it.
func CheckOrigin(origin string) error {
	const form = "SCHEME://HOST or SCHEME://HOST:PORT, such as https://desk.example, or * alone"
	if origin == anyOrigin {
		return nil
	}
	if strings.Contains(origin, "@") { // not quoted, as it may hold a password
		return errors.New("an origin has no user or password: write " + form)
	}
	u, err := url.Parse(strings.ToLower(origin))
	if err != nil || u.Scheme == "" || !plainHost.MatchString(u.Host) {
		return fmt.Errorf("%q is not an origin: write %s", origin, form)
	}
	spelled := u.Scheme + "://" + strings.TrimSuffix(u.Host, defaultPorts[u.Scheme])
	if !strings.EqualFold(origin, spelled) {
		return fmt.Errorf("%q is not an origin as a browser sends it: write %s", origin, spelled)
	}
	return nil
}

// origins are the answers to CORS.
type origins struct {
	named    *cors.Cors // nil if no origin is allowed at all
	everyone *cors.Cors // for reads; nil without anyOrigin
}

func newOrigins(allowed []string) (o origins) {
	if len(allowed) == 0 {
		return o
	}
	options := cors.Options{
		AllowedMethods: []string{http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodDelete},
		AllowedHeaders: []string{"*"}, // a node has no cookies, so no header gives a page more than it knows itself
		ExposedHeaders: exposed,
		MaxAge:         preflightSeconds,
	}
	if slices.Contains(allowed, anyOrigin) {
		options.AllowedOrigins = []string{anyOrigin}
		o.everyone = cors.New(options)
	}
	options.AllowedOrigins = nil
	options.AllowOriginFunc = func(origin string) bool {
		return origin != anyOrigin && slices.ContainsFunc(allowed, func(name string) bool { return strings.EqualFold(name, origin) })
	}
	o.named = cors.New(options)
	return o
}

// WithCORS answers preflights, which need no token, and adds the headers of CORS to all that next sends, refusals
// included. If no origin is allowed, it returns next itself. So that no cache gives one origin the reply that was
// meant for another, next must add to the header Vary, and never set it.
func (g *Guard) WithCORS(route Route, next http.Handler) http.Handler {
	if g.origins.named == nil {
		return next
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		method := r.Method
		if method == http.MethodOptions {
			method = r.Header.Get("Access-Control-Request-Method")
		}
		policy := g.origins.named
		if g.origins.everyone != nil && route.needs(method) != writeRight {
			policy = g.origins.everyone
		}
		policy.ServeHTTP(w, r, next.ServeHTTP)
	})
}
