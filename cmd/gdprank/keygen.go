package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
)

type keygenCommand struct {
	Out string `placeholder:"FILE" help:"Write it to a new file that only you can read, instead of printing it."`
}

func (*keygenCommand) Help() string {
	return `Examples:

  gdprank keygen --out key
  export GDPRANK_TOKEN=$(gdprank keygen)`
}

func (c *keygenCommand) Run() (err error) {
	out := os.Stdout
	if c.Out != "" {
		if out, err = os.OpenFile(c.Out, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600); err != nil {
			return err
		}
	}
	secret := make([]byte, 32)
	_, _ = rand.Read(secret) // never fails
	_, err = fmt.Fprintf(out, "%x\n", secret)
	return errors.Join(err, out.Close())
}
