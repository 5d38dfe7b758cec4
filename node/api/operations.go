package api

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/hex"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"gdprank/node/web"
	"gdprank/node/wire"
)

func (s *Server) getStatus(c *call) error {
	ask := c.Flag("ask")
	if err := c.Err(); err != nil {
		return err
	}
	if ask {
		s.node.ProbePeers(c.ctx)
	}
	status := s.node.Status()
	reply := wire.Status{
		Name: s.node.Name(), Cluster: s.node.Cluster(), Version: s.config.Version, Digest: hex.EncodeToString(status.Digest[:]),
		Ingestions: status.Ingestions, Observations: status.Observations, Retractions: status.Retractions,
		Unapplied: status.Unapplied, DistinctFigures: status.DistinctFigures, Warnings: append([]string{}, status.Warnings...),
		Withdrawals: status.Withdrawals, Figures: status.Figures, Members: []wire.Member{}, OutOfTouch: s.node.OutOfTouch(),
	}
	if mirrors := s.node.Mirrors(); len(mirrors.URLs) > 0 {
		reply.Mirror = &wire.Mirror{Upstreams: mirrors.URLs, Boards: mirrors.Boards}
	}
	for _, m := range status.Members {
		member, agreement := wire.Member{Name: m.Name, Address: m.Address, State: m.State, Self: m.Self, Version: m.Version}, m.Agreement
		if agreement.Answered || m.Self {
			member.Agrees, member.Behind, member.Ahead = new(agreement.Behind+agreement.Ahead == 0), agreement.Behind, agreement.Ahead
		}
		if agreement.Timed || m.Self {
			member.ClockOffset = new(agreement.Offset.Round(time.Millisecond).Seconds())
		}
		reply.Members = append(reply.Members, member)
	}
	return c.writeJSON(http.StatusOK, reply)
}

type health struct {
	Status string `json:"status"`
}

func (s *Server) getHealth(c *call) error {
	c.setHeader(wire.ClusterHeader, url.PathEscape(s.node.Cluster()))
	return c.writeJSON(http.StatusOK, health{"serving"})
}

func (s *Server) getReadiness(c *call) error {
	if err := s.node.Ready(); err != nil {
		return problem(http.StatusServiceUnavailable, "%v", err)
	}
	return c.writeJSON(http.StatusOK, health{"ready"})
}

func (s *Server) getBackup(c *call) error {
	if err := cmp.Or(c.hold(&s.limits.Backups, 1), s.readable()); err != nil {
		return err
	}
	c.setHeader("Content-Type", "application/octet-stream")
	c.setHeader("Content-Disposition", `attachment; filename="gdprank.backup"`)
	if s.node.Backup(c.w) != nil {
		panic(http.ErrAbortHandler) // so that the client cannot take a part for the whole
	}
	return nil
}

func (s *Server) registerMetrics() {
	s.requests = prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "gdprank_http_requests_total", Help: "Requests answered.",
	}, []string{"route", "code"})
	s.durations = prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name: "gdprank_http_request_duration_seconds", Help: "Time to answer a request.", Buckets: prometheus.ExponentialBuckets(0.00025, 4, 9),
	}, []string{"route"})
	s.registry = prometheus.NewRegistry()
	s.registry.MustRegister(s.node, s.requests, s.durations, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
}

func (s *Server) getMetrics(c *call) error {
	promhttp.HandlerFor(s.registry, promhttp.HandlerOpts{}).ServeHTTP(c.w, c.r)
	return nil
}

//go:embed openapi.json
var specification []byte

func getSpecification(c *call) error {
	return c.write(jsonType, specification)
}

func getDashboard(c *call) error {
	name := c.r.PathValue("file")
	if c.r.URL.Path == "/" {
		name = "index.html"
	}
	content, err := fs.ReadFile(web.Files(), name)
	if err != nil {
		return problem(http.StatusNotFound, "the dashboard has no file %q", clip(name))
	}
	c.setHeader("Content-Security-Policy", web.Policy)
	c.setHeader("X-Content-Type-Options", "nosniff")
	c.setHeader("Referrer-Policy", "no-referrer")
	c.setHeader("Etag", fmt.Sprintf(`"%.12x"`, sha256.Sum256(content)))
	c.setHeader("Cache-Control", "no-cache")
	http.ServeContent(c.w, c.r, name, time.Time{}, bytes.NewReader(content))
	return nil
}
