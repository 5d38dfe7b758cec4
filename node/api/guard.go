package api

import (
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"gdprank/node/wire"
)

// An access says who may GET a route on a node that has a token. Every other method needs the token.
type access int

const (
	open    access = iota // anyone
	reading               // anyone, with public reads
	private               // only a holder of the token
)

var crossOrigin http.CrossOriginProtection

func (s *Server) admit(r *http.Request, level access) error {
	if s.config.Token == "" {
		// With no token, being on this machine is the credential, and a browser must not lend it to a web page.
		if !localHost(r.Host) {
			return problem(http.StatusForbidden, "the host %q is foreign: without a token, a node answers only to localhost "+
				"and loopback addresses; start it with --token-file to serve other names", clip(r.Host))
		}
		if crossOrigin.Check(r) != nil {
			return problem(http.StatusForbidden, "a web page from another origin may not write")
		}
	} else if !s.holdsToken(r) {
		read := r.Method == http.MethodGet || r.Method == http.MethodHead
		if public := level == open || level == reading && s.config.PublicReads; !read || !public {
			return problem(http.StatusUnauthorized, "this needs the node's token, in the header Authorization: Bearer TOKEN")
		}
	}
	if meant := r.Header[wire.ClusterHeader]; meant != nil && meant[0] != url.PathEscape(s.node.Cluster()) {
		return problem(http.StatusMisdirectedRequest, "the request is meant for the cluster %q, and this node is of %q",
			clip(meant[0]), s.node.Cluster())
	}
	return nil
}

func (s *Server) holdsToken(r *http.Request) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare([]byte(strings.TrimSpace(token)), []byte(s.config.Token)) == 1
}

// localHost reports whether a Host header names this machine in a way that no foreign DNS server controls.
func localHost(header string) bool {
	host := (&url.URL{Host: header}).Hostname()
	if host == "" || strings.EqualFold(strings.TrimSuffix(host, "."), "localhost") {
		return true
	}
	address, err := netip.ParseAddr(host)
	return err == nil && address.IsLoopback()
}
