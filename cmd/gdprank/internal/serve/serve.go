// Package serve runs a node behind its HTTP port, as the flags of gdprank serve describe it, and reads its secrets.
package serve

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"sync/atomic"
	"syscall"
	"time"
	"unicode"
	"unicode/utf8"

	"gdprank/gossip"
	"gdprank/node"
	"gdprank/node/api"
	"gdprank/node/api/access"
	"gdprank/node/wire"
)

// Flags say how a node runs.
type Flags struct {
	Data            string     `env:"GDPRANK_DATA" default:"./gdprank-data" placeholder:"DIR" help:"Data directory (${default})."`
	HTTP            string     `env:"GDPRANK_HTTP" default:"127.0.0.1:7480" placeholder:"HOST:PORT" help:"Address of the API and the dashboard (${default})."`
	Gossip          string     `env:"GDPRANK_GOSSIP" placeholder:"HOST:PORT" help:"Address for peer traffic, TCP and UDP (127.0.0.1:7946)."`
	Seed            []string   `env:"GDPRANK_SEED" placeholder:"HOST:PORT" help:"A peer's gossip address; repeat it, or separate with commas."`
	Advertise       string     `env:"GDPRANK_ADVERTISE" placeholder:"HOST:PORT" help:"The address that peers should use, if not the gossip address."`
	Name            string     `env:"GDPRANK_NAME" help:"A label for people; made up once if not given."`
	Cluster         string     `env:"GDPRANK_CLUSTER" default:"gdprank" placeholder:"NAME" help:"Cluster name (${default}). A node joins only nodes with the same."`
	KeyFile         string     `env:"GDPRANK_KEY_FILE" placeholder:"FILE" help:"File with the cluster key; or put the key in GDPRANK_KEY."`
	Mirror          []string   `env:"GDPRANK_MIRROR" placeholder:"URL" help:"Be a read-only mirror of this node, and no member; repeat it, or separate with commas."`
	MirrorBoard     []string   `env:"GDPRANK_MIRROR_BOARD" placeholder:"BOARD" help:"Mirror only this board; repeat it, or separate with commas."`
	MirrorTokenFile string     `env:"GDPRANK_MIRROR_TOKEN_FILE" placeholder:"FILE" help:"File with a read token of the mirrored nodes; or put it in GDPRANK_MIRROR_TOKEN."`
	TokenFile       string     `env:"GDPRANK_TOKEN_FILE" placeholder:"FILE" help:"File with the API's bearer tokens, one to a line; or put one in GDPRANK_TOKEN."`
	ReadTokenFile   string     `env:"GDPRANK_READ_TOKEN_FILE" placeholder:"FILE" help:"File with tokens for reads and metrics only; or put one in GDPRANK_READ_TOKEN."`
	PublicReads     bool       `env:"GDPRANK_PUBLIC_READS" help:"Serve reads, but not the backup, without the token."`
	AllowOrigin     []string   `env:"GDPRANK_ALLOW_ORIGIN" placeholder:"ORIGIN" help:"Let web pages of this origin use the API, or with * let any page read; repeat it, or separate with commas."`
	TLSCert         string     `env:"GDPRANK_TLS_CERT" and:"tls" placeholder:"FILE" help:"Certificate chain for HTTPS, as PEM."`
	TLSKey          string     `env:"GDPRANK_TLS_KEY" and:"tls" placeholder:"FILE" help:"Its private key, as PEM."`
	LogLevel        slog.Level `env:"GDPRANK_LOG_LEVEL" default:"info" placeholder:"LEVEL" help:"debug, info (the default), warn or error."`
	LogFormat       string     `env:"GDPRANK_LOG_FORMAT" default:"text" enum:"text,json" placeholder:"FORMAT" help:"text (the default) or json."`
	HealthCheck     bool       `help:"Start nothing: exit 0 if the node at --http is ready, and 1 if not."`

	certificate atomic.Pointer[tls.Certificate] // the one that new connections get
	mirrorToken atomic.Pointer[string]
}

const defaultGossip = "127.0.0.1:7946"

// Validate finds wrong usage.
func (f *Flags) Validate() error {
	for flag, name := range map[string]string{"--name": f.Name, "--cluster": f.Cluster} {
		if len(name) > gossip.MaxName || !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) || name == "" && flag == "--cluster" {
			return fmt.Errorf("%s %q must be 1 to %d bytes of plain text", flag, name, gossip.MaxName)
		}
	}
	for i, seed := range f.Seed {
		f.Seed[i] = strings.TrimSpace(seed)
		if err := checkAddress("--seed", f.Seed[i]); err != nil {
			return err
		}
	}
	for i, origin := range f.AllowOrigin {
		f.AllowOrigin[i] = strings.TrimSpace(origin)
		if err := access.CheckOrigin(f.AllowOrigin[i]); err != nil {
			return fmt.Errorf("--allow-origin: %w", err)
		}
	}
	if f.Advertise != "" {
		if err := checkAddress("--advertise", f.Advertise); err != nil {
			return err
		}
	}
	return errors.Join(checkAddress("--http", f.HTTP), checkAddress("--gossip", cmp.Or(f.Gossip, defaultGossip)), f.validateMirror())
}

// Serve runs the node until ctx ends, or only checks its health.
func (f *Flags) Serve(ctx context.Context, version string, warnings []string) error {
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP) // this early, so that a SIGHUP during start-up does not kill the process
	options := &slog.HandlerOptions{Level: f.LogLevel}
	logger := slog.New(slog.NewTextHandler(os.Stderr, options))
	if f.LogFormat == "json" {
		logger = slog.New(slog.NewJSONHandler(os.Stderr, options))
	}
	for _, warning := range warnings {
		logger.Warn(warning)
	}
	address, err := resolve("--http", f.HTTP)
	if err != nil {
		return err
	}
	if f.HealthCheck {
		return f.checkHealth(address)
	}
	nodeConfig, err := f.nodeConfig(logger)
	if err != nil {
		return err
	}
	apiConfig, err := f.apiConfig(address, version, logger)
	if err != nil {
		return err
	}
	if os.Getenv("GOGC") == "" {
		paceCollector()
	}
	for {
		running, err := StartNode(address, nodeConfig, apiConfig)
		if err != nil {
			return err
		}
		logger.Info("serving", "url", running.URL, "gossip", running.Node.Address(), "name", running.Node.Name(), "cluster", f.Cluster, "data", f.Data)
		err = f.serveAndReload(ctx, running, hangups, logger)
		if ctx.Err() != nil || !running.Node.MayHeal(err) {
			return err
		}
		nodeConfig.Damage, address, apiConfig.Tokens = err, running.address, running.api.Tokens()
	}
}

func (f *Flags) serveAndReload(ctx context.Context, running *Server, hangups <-chan os.Signal, logger *slog.Logger) error {
	served := make(chan error)
	go func() { served <- running.Serve(ctx) }()
	for {
		select {
		case <-hangups:
			f.reload(running.api, logger)
		case err := <-served:
			return err
		}
	}
}

// paceCollector lets the heap grow by 80 MiB and half of the live data, where Go's default is to twice the live data.
// That means fewer collections on a small node, which makes batches a fifth faster and tables a third, and less memory
// on a large one. Go takes only a percentage, so that is worked out anew after each collection.
func paceCollector() {
	const allowance, leastLive = 80 << 20, 4 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(50 + int(100*allowance/max(live[0].Value.Uint64(), leastLive)))
	runtime.AddCleanup(new([32]byte), func(struct{}) { paceCollector() }, struct{}{})
}

func (f *Flags) nodeConfig(logger *slog.Logger) (config node.Config, err error) {
	config = node.Config{Dir: f.Data, Name: f.Name, Cluster: f.Cluster, Seeds: f.Seed, Logger: logger}
	if len(f.Mirror) > 0 {
		config.Mirror, err = f.mirrorSettings()
		return config, err
	}
	if config.Keys, err = clusterKeys(f.KeyFile); err != nil {
		return config, err
	}
	if config.Bind, err = resolve("--gossip", cmp.Or(f.Gossip, defaultGossip)); err != nil {
		return config, err
	}
	if f.Advertise != "" {
		if config.Advertise, err = resolve("--advertise", f.Advertise); err != nil {
			return config, err
		}
		if config.Advertise.Addr().IsUnspecified() || config.Advertise.Port() == 0 {
			return config, fmt.Errorf("--advertise %s is no address that a peer can dial", f.Advertise)
		}
	}
	for _, address := range []netip.AddrPort{config.Bind, config.Advertise} {
		if address.IsValid() && !address.Addr().IsLoopback() && len(config.Keys) == 0 {
			return config, fmt.Errorf("gossip on %s is open to other machines, so it needs a cluster key: %s, and give every node the same", address, howToMake("key"))
		}
	}
	if config.Bind.Addr() == netip.IPv6Unspecified() && f.Advertise == "" {
		return config, fmt.Errorf("--gossip %s needs --advertise, to say which address peers should use", f.Gossip)
	}
	return config, nil
}

func (f *Flags) apiConfig(address netip.AddrPort, version string, logger *slog.Logger) (config api.Config, err error) {
	config = api.Config{PublicReads: f.PublicReads, Origins: f.AllowOrigin, Version: version, Logger: logger}
	if config.Tokens, err = f.tokens(); err != nil {
		return config, err
	}
	if !address.Addr().IsLoopback() && config.Tokens.None() {
		return config, fmt.Errorf("HTTP on %s is open to other machines, so it needs a token: %s", address, howToMake("token"))
	}
	if f.TLSCert != "" {
		if err := f.loadCertificate(); err != nil {
			return config, err
		}
		config.TLS = &tls.Config{GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return f.certificate.Load(), nil }}
	}
	return config, nil
}

func checkAddress(flag, address string) error {
	_, port, err := net.SplitHostPort(address)
	if _, badPort := netip.ParseAddrPort("0.0.0.0:" + port); err != nil || badPort != nil || strings.Contains(address, "/") {
		return fmt.Errorf("%s %q must be HOST:PORT, such as 127.0.0.1:7946", flag, address)
	}
	return nil
}

// resolve turns a flag into the one address that is then both checked and bound.
func resolve(flag, address string) (netip.AddrPort, error) {
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return netip.AddrPort{}, fmt.Errorf("%s: %w", flag, err)
	}
	if resolved.IP == nil {
		resolved.IP = net.IPv4zero
	}
	return netip.AddrPortFrom(resolved.AddrPort().Addr().Unmap(), resolved.AddrPort().Port()), nil
}

// A Server is a started node with an open HTTP port. The caller must call Serve, which closes both.
type Server struct {
	Node     *node.Node
	api      *api.Server
	listener net.Listener
	address  netip.AddrPort
	URL      string
}

// StartNode opens the HTTP port first, so that a port in use is found before the node joins anyone.
func StartNode(address netip.AddrPort, nodeConfig node.Config, apiConfig api.Config) (*Server, error) {
	listener, err := net.Listen("tcp", address.String())
	if err != nil {
		return nil, fmt.Errorf("cannot listen for HTTP on %s: %w; choose another address with --http", address, errors.Unwrap(err))
	}
	nodeConfig.Version = apiConfig.Version
	n, err := node.Start(nodeConfig)
	if err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	scheme := "http://"
	if apiConfig.TLS != nil {
		scheme = "https://"
	}
	bound := netip.AddrPortFrom(address.Addr(), listener.Addr().(*net.TCPAddr).AddrPort().Port())
	return &Server{n, api.New(n, apiConfig), listener, bound, scheme + bound.String()}, nil
}

// Serve runs until ctx ends and the node has left, or until the node can no longer trust its disk. In that case it
// closes the node only if that may heal. If not, the process must exit.
func (s *Server) Serve(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	served := make(chan error, 1)
	go func() { served <- s.api.Serve(ctx, s.listener) }()
	select {
	case err := <-served:
		return errors.Join(err, s.Node.Close())
	case err := <-s.Node.Fatal():
		if s.Node.MayHeal(err) {
			stop()
			if stopErr := errors.Join(<-served, s.Node.Close()); stopErr != nil {
				return fmt.Errorf("%s; the next start heals it, but this run cannot end: %w", err.Error(), stopErr)
			}
		}
		return err
	}
}

const healthTimeout = 3 * time.Second

// checkHealth asks the node that these flags describe whether it is ready. It is for an image with no shell or curl.
func (f *Flags) checkHealth(address netip.AddrPort) error {
	if address.Addr().IsUnspecified() {
		address = netip.AddrPortFrom(netip.MustParseAddr("127.0.0.1"), address.Port())
	}
	scheme := "http://"
	if f.TLSCert != "" {
		scheme = "https://"
	}
	// The certificate is for the name that clients use, not for this address, and the request holds no secret.
	direct := http.Client{Timeout: healthTimeout, Transport: &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}}
	reply, err := direct.Get(scheme + address.String() + "/readyz")
	if err != nil {
		return fmt.Errorf("no answer from %s: %w", address, errors.Unwrap(err))
	}
	defer func() { _ = reply.Body.Close() }()
	if reply.StatusCode != http.StatusOK {
		var problem wire.Problem
		_ = json.NewDecoder(io.LimitReader(reply.Body, 1<<20)).Decode(&problem)
		return fmt.Errorf("not ready: %s", cmp.Or(problem.Detail, reply.Status))
	}
	_, err = fmt.Println("ready")
	return err
}
