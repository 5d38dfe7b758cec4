package main

import (
	"encoding/pem"
	"flag"
	"io"
	"log"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"gdprank/node"
	"gdprank/node/api"
	"gdprank/node/api/access"
)

// A frontedNode is a real node behind an HTTP port that can fail, and come back, without changing its number.
type frontedNode struct {
	*httptest.Server
	node *node.Node
	api  http.Handler
	mode atomic.Value // up; down; deaf, which loses each reply but a greeting's; or cut, which halves it
}

func newFrontedNode(config node.Config, token string) (*frontedNode, error) {
	config.Bind, config.Logger = netip.MustParseAddrPort("127.0.0.1:0"), slog.New(slog.DiscardHandler)
	n, err := node.Start(config)
	if err != nil {
		return nil, err
	}
	tokens := access.Tokens{Write: strings.Fields(token)}
	f := &frontedNode{node: n, api: api.New(n, api.Config{Tokens: tokens, Version: "test", Logger: config.Logger})}
	f.mode.Store("up")
	f.Server = httptest.NewUnstartedServer(f)
	f.Config.ErrorLog = log.New(io.Discard, "", 0)
	return f, nil
}

func (f *frontedNode) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	mode := f.mode.Load()
	if mode == "up" || mode != "down" && r.URL.Path == "/healthz" {
		f.api.ServeHTTP(w, r)
		return
	}
	reply := httptest.NewRecorder()
	if mode != "down" {
		f.api.ServeHTTP(reply, r)
	}
	if mode != "cut" {
		panic(http.ErrAbortHandler)
	}
	_, _ = w.Write(reply.Body.Bytes()[:reply.Body.Len()/2])
}

func (f *frontedNode) stop() {
	f.CloseClientConnections()
	f.Close()
	_ = f.node.Close()
}

// TestScripts runs the stories in testdata, which have three more commands:
//
//	node NAME [-cluster C] [-seed A,B]  [-token T] [-tls]    start a node, and set $NAME to its URL
//	mode NAME up|down|deaf|cut                               change how its HTTP port behaves
//	capture VARIABLE REGEXP                                  keep the first group's match in the last output
func TestScripts(t *testing.T) {
	type nodes map[string]*frontedNode
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Values["nodes"] = nodes{}
			env.Setenv("GDPRANK_OUTBOX", filepath.Join(env.WorkDir, "outbox"))
			env.Setenv("GDPRANK_NODE", "") // never the default, which may be a real node
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"node": func(ts *testscript.TestScript, _ bool, args []string) {
				flags, started := flag.NewFlagSet("node", flag.ContinueOnError), ts.Value("nodes").(nodes)
				cluster, seed := flags.String("cluster", "gdprank", ""), flags.String("seed", "", "")
				token, secure := flags.String("token", "", ""), flags.Bool("tls", false, "")
				ts.Check(flags.Parse(args[1:]))
				config := node.Config{Dir: ts.MkAbs("data-" + args[0]), Name: args[0], Cluster: *cluster}
				for name := range strings.SplitSeq(*seed, ",") {
					if name != "" {
						config.Seeds = append(config.Seeds, started[name].node.Address())
					}
				}
				f, err := newFrontedNode(config, *token)
				if ts.Check(err); *secure {
					f.StartTLS()
					ts.Check(os.WriteFile(ts.MkAbs("ca.pem"), pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: f.Certificate().Raw}), 0o600))
				} else {
					f.Start()
				}
				ts.Defer(f.stop)
				if started[args[0]] = f; len(started) == 1 {
					ts.Setenv("GDPRANK_NODE", f.URL)
				}
				ts.Setenv(args[0], f.URL)
			},
			"mode": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Value("nodes").(nodes)[args[0]].mode.Store(args[1])
			},
			"capture": func(ts *testscript.TestScript, _ bool, args []string) {
				match := regexp.MustCompile(args[1]).FindStringSubmatch(ts.ReadFile("stdout") + ts.ReadFile("stderr"))
				if match == nil {
					ts.Fatalf("no match for %s", args[1])
				}
				ts.Setenv(args[0], match[1])
			},
		},
	})
}
