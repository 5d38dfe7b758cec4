package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestMain puts the test binary on the PATH as gdprank.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"gdprank": main}) }
