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

func (c *keygenCommand) Run() error {
	secret := make([]byte, 32)
	_, _ = rand.Read(secret) // never fails
	if c.Out == "" {
		_, err := fmt.Printf("%x\n", secret)
		return err
	}
	file, err := os.OpenFile(c.Out, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(file, "%x\n", secret)
	return errors.Join(err, file.Close())
}
