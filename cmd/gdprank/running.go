package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"

	"gdprank/node"
	"gdprank/node/api"
)

// A runningNode is a started node whose HTTP port is open, and which serve must be called on.
type runningNode struct {
	node     *node.Node
	server   *api.Server
	listener net.Listener
	url      string
}

// startNode opens the HTTP port first, so that a port in use is found before the node joins anyone.
func startNode(address netip.AddrPort, nodeConfig node.Config, apiConfig api.Config) (*runningNode, error) {
	listener, err := net.Listen("tcp", address.String())
	if failed, ok := errors.AsType[*net.OpError](err); ok {
		return nil, fmt.Errorf("cannot listen for HTTP on %s: %w; choose another address with --http", address, failed.Err)
	} else if err != nil {
		return nil, err
	}
	n, err := node.Start(nodeConfig)
	if err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	scheme := "http://"
	if apiConfig.TLS != nil {
		scheme = "https://"
	}
	bound := netip.AddrPortFrom(address.Addr(), listener.Addr().(*net.TCPAddr).AddrPort().Port())
	return &runningNode{n, api.New(n, apiConfig), listener, scheme + bound.String()}, nil
}

// serve runs until ctx ends and the node has left, or until the node can no longer trust its disk.
func (r *runningNode) serve(ctx context.Context) error {
	served := make(chan error, 1)
	go func() { served <- r.server.Serve(ctx, r.listener) }()
	select {
	case err := <-served:
		return errors.Join(err, r.node.Close())
	case err := <-r.node.Fatal():
		return err
	}
}
