package main

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"

	"gdprank/node/client"
)

const defaultNode = "http://127.0.0.1:7480"

// nodeFlags are the flags of every command that talks to a node.
type nodeFlags struct {
	Node      []string `env:"GDPRANK_NODE" default:"${node}" placeholder:"URL" help:"A node (${node}); repeat it, or separate with commas, for failover."`
	TokenFile string   `env:"GDPRANK_TOKEN_FILE" placeholder:"FILE" help:"File with the API's bearer token; or put the token in GDPRANK_TOKEN."`
	CAFile    string   `name:"ca-file" env:"GDPRANK_CA_FILE" placeholder:"FILE" help:"The certificate authorities to trust for HTTPS, as PEM."`
}

// AfterApply finds wrong usage. Unlike Validate, kong calls it on embedded flags too.
func (f *nodeFlags) AfterApply() (err error) {
	for i, node := range f.Node {
		if f.Node[i], err = client.NodeURL(node); err != nil {
			return fmt.Errorf("--node: %w", err)
		}
	}
	if len(f.Node) == 0 { // as from an unset variable, for which the default node would be the wrong one
		return errors.New("--node is empty")
	}
	return nil
}

// connect completes a configuration from the flags.
func (f *nodeFlags) connect(config client.Config) (_ *client.Client, err error) {
	config.Nodes = f.Node
	if config.Token, err = readToken(f.TokenFile); err != nil {
		return nil, err
	}
	if f.CAFile != "" {
		pem, err := os.ReadFile(f.CAFile)
		if err != nil {
			return nil, fmt.Errorf("--ca-file: %w", err)
		}
		authorities := x509.NewCertPool()
		if !authorities.AppendCertsFromPEM(pem) {
			return nil, errors.New("--ca-file holds no certificate in PEM form")
		}
		transport := http.DefaultTransport.(*http.Transport).Clone()
		transport.TLSClientConfig = &tls.Config{RootCAs: authorities}
		config.Transport = transport
	}
	return client.New(config)
}

// ask makes one read.
func ask[T any](ctx context.Context, f *nodeFlags, read func(*client.Client, context.Context) (T, error)) (result T, err error) {
	c, err := f.connect(client.Config{})
	if err != nil {
		return result, err
	}
	result, err = read(c, ctx)
	return result, explain(err)
}

// command spells a command that talks to the same nodes in the same way, for the user to paste.
func (f *nodeFlags) command(words ...string) string {
	if !slices.Equal(f.Node, []string{defaultNode}) || os.Getenv("GDPRANK_NODE") != "" {
		words = append(words, "--node", strings.Join(f.Node, ","))
	}
	if f.TokenFile != os.Getenv("GDPRANK_TOKEN_FILE") {
		words = append(words, "--token-file", f.TokenFile)
	}
	if f.CAFile != os.Getenv("GDPRANK_CA_FILE") {
		words = append(words, "--ca-file", f.CAFile)
	}
	command := "gdprank"
	for _, word := range words {
		command += " " + shellWord(word)
	}
	return command
}
