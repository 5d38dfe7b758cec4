package intake

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"flag"
	"io"
	"testing"
)

// must returns a value, and panics on an error.
func must[T any](value T, err error) T {
	mustSucceed(err)
	return value
}

// mustSucceed panics on an error.
func mustSucceed(err error) {
	if err != nil {
		panic(err)
	}
}

// gzipped packs a text.
func gzipped(text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	must(io.WriteString(w, text))
	mustSucceed(w.Close())
	return b.String()
}

// zipped packs pairs of a name and a text.
func zipped(files ...string) string {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for i := 0; i < len(files); i += 2 {
		must(io.WriteString(must(w.Create(files[i])), files[i+1]))
	}
	mustSucceed(w.Close())
	return b.String()
}

// seed makes rapid repeat itself, unless the command line gives it a seed.
func seed(t *testing.T) {
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		if err := flag.Set("rapid.seed", "1"); err != nil {
			t.Fatal(err)
		}
	}
}
