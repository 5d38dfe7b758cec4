// Package api is a node's HTTP interface: requests in, commands and views out. It knows nothing of storage or gossip.
package api

import (
	"cmp"
	"context"
	"crypto/tls"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/prometheus/client_golang/prometheus"

	"gdprank/node"
	"gdprank/node/api/access"
	"gdprank/node/api/bounds"
	"gdprank/node/wire"
)

// Config is how a node is served.
type Config struct {
	Tokens      access.Tokens // with none, only the local machine's own programs and pages are served
	PublicReads bool
	Origins     []string    // whose web pages may use the API; each has passed [access.CheckOrigin]
	TLS         *tls.Config // optional
	Version     string
	Logger      *slog.Logger
}

// A Server serves one node.
type Server struct {
	*access.Guard // its tokens may be changed while it serves

	node     *node.Node
	config   Config
	mux      *http.ServeMux
	limits   *bounds.Limits
	rankings *lru.Cache[view, *renderer] // of the views that were asked for lately
	stopping context.Context             // ends when the server begins to stop
	stop     context.CancelFunc

	// Streams that are ranked from memory do not wait behind those that read history.
	memoryPacer, historyPacer pacer

	registry  *prometheus.Registry
	requests  *prometheus.CounterVec
	durations *prometheus.HistogramVec
}

// New returns a server for the node.
func New(n *node.Node, config Config) *Server {
	s := &Server{
		node: n, config: config, mux: http.NewServeMux(), limits: bounds.NewLimits(),
		memoryPacer: make(pacer, 1), historyPacer: make(pacer, 1),
	}
	s.rankings, _ = lru.New[view, *renderer](maxCached) // fails only for a size of 0
	s.stopping, s.stop = context.WithCancel(context.Background())
	s.Guard = access.NewGuard(config.Tokens, config.PublicReads, config.Origins)
	s.registerMetrics()
	const get, post, put, del = http.MethodGet, http.MethodPost, http.MethodPut, http.MethodDelete
	s.route("/v1/ingestions", access.Readable, methods{post: s.postIngestion, get: s.listIngestions})
	s.route("/v1/ingestions/{id}", access.Readable, methods{put: s.putIngestion, del: s.deleteIngestion, get: s.getIngestion})
	s.route("/v1/ingestions/{id}/diff", access.Readable, methods{get: s.getDiff})
	s.route("/v1/ingestions/{id}/figures/{country}/{year}", access.Readable, methods{del: s.deleteFigure})
	s.route("/v1/batch", access.Readable, methods{post: s.postBatch})
	s.route("/v1/ranking", access.Readable, methods{get: s.getRanking})
	s.lastingRoute("/v1/ranking/stream", access.Readable, methods{get: s.streamRanking})
	s.route("/v1/years", access.Readable, methods{get: s.getYears})
	s.route("/v1/boards", access.Readable, methods{get: s.getBoards})
	s.route("/v1/sources", access.Readable, methods{get: s.getSources})
	s.route("/v1/groups", access.Readable, methods{get: getGroups})
	s.route("/v1/countries/{country}", access.Readable, methods{get: s.getCountry})
	s.lastingRoute("/v1/changes", access.Query, methods{get: s.getChanges, post: s.getChanges})
	s.lastingRoute("/v1/changes/stream", access.Readable, methods{get: s.streamChanges})
	s.lastingRoute(recordsPath, access.Query, methods{post: s.postRecords})
	s.lastingRoute("/v1/export", access.Readable, methods{get: s.getExport})
	s.lastingRoute("/v1/backup", access.Private, methods{get: s.getBackup})
	s.route("/v1/status", access.Readable, methods{get: s.getStatus})
	s.route("/metrics", access.Readable, methods{get: s.getMetrics})
	s.route("/openapi.json", access.Readable, methods{get: getSpecification})
	s.route("/healthz", access.Open, methods{get: s.getHealth})
	s.route("/readyz", access.Open, methods{get: s.getReadiness})
	s.route("/{$}", access.Open, methods{get: getDashboard})
	s.route("/static/{file...}", access.Open, methods{get: getDashboard})
	s.mount("/", access.Readable, notFound)
	return s
}

func notFound(_ http.ResponseWriter, r *http.Request) error {
	return problem(http.StatusNotFound, "there is nothing at %q; /openapi.json lists the routes", clip(r.URL.Path))
}

func (s *Server) route(pattern string, kind access.Route, handlers methods) {
	s.mount(pattern, kind, handlers.serve)
}

// lastingRoute is for replies that may go on for long, and must therefore end if their token is revoked.
func (s *Server) lastingRoute(pattern string, kind access.Route, handlers methods) {
	s.mount(pattern, kind, s.UntilRevoked(kind, handlers.serve))
}

func (s *Server) mount(pattern string, kind access.Route, handle access.Handler) {
	name := strings.TrimSuffix(pattern, "{$}")
	if pattern == "/" {
		name = "other"
	}
	duration := s.durations.WithLabelValues(name)
	serve := func(inner http.ResponseWriter, r *http.Request) {
		start, w := time.Now(), &recorder{inner, http.StatusOK}
		err := cmp.Or(s.refuseOnMirror(r, kind), s.Admit(r, kind), s.checkCluster(r))
		if since := s.node.OutOfTouch(); !since.IsZero() {
			w.Header().Set(wire.OutOfTouchHeader, since.Format(time.RFC3339))
		}
		if err == nil {
			err = handle(w, r)
		}
		if err != nil {
			s.writeProblem(w, r, err)
		}
		s.requests.WithLabelValues(name, strconv.Itoa(w.status)).Inc()
		duration.Observe(time.Since(start).Seconds())
	}
	s.mux.Handle(pattern, s.WithCORS(kind, http.HandlerFunc(serve)))
}

// checkCluster refuses a request that names another cluster.
func (s *Server) checkCluster(r *http.Request) error {
	if meant := r.Header[wire.ClusterHeader]; meant != nil && meant[0] != url.PathEscape(s.node.Cluster()) {
		return problem(http.StatusMisdirectedRequest, "the request is meant for the cluster %q, and this node is of %q",
			clip(meant[0]), s.node.Cluster())
	}
	return nil
}

// A recorder notes the status of a reply.
type recorder struct {
	http.ResponseWriter
	status int
}

func (r *recorder) WriteHeader(status int) {
	r.status = status
	r.ResponseWriter.WriteHeader(status)
}

func (r *recorder) Unwrap() http.ResponseWriter { return r.ResponseWriter }

// ServeHTTP implements [http.Handler].
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.mux.ServeHTTP(w, r) }

// Serve serves until ctx ends, and then finishes the requests under way.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	forget := context.AfterFunc(ctx, s.stop)
	defer forget()
	return bounds.Serve(ctx, listener, s, s.config.TLS, s.config.Logger)
}
