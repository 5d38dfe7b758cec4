package main

import (
	"fmt"
	"runtime/debug"
)

// release is set by scripts/release.sh.
var release string

func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}

type versionCommand struct{}

func (*versionCommand) Run() error {
	_, err := fmt.Println("gdprank", version())
	return err
}
