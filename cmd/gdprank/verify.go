package main

import (
	"fmt"

	"gdprank/node"
)

type verifyCommand struct {
	Data string `env:"GDPRANK_DATA" default:"./gdprank-data" placeholder:"DIR" help:"Data directory (${default})."`
}

func (c *verifyCommand) Run() error {
	counts, digest, err := node.Verify(c.Data)
	if err != nil {
		return err
	}
	_, err = fmt.Printf("%s is sound: %d ingestions, %d observations, %d retractions, digest %x\n",
		c.Data, counts.Ingestions, counts.Observations, counts.Retractions, digest)
	return err
}
