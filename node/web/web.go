// Package web holds the dashboard's files, which are embedded in the binary.
//
// The files in static are plain ES modules with JSDoc types and no build step, so build the binary again to see a
// change. They run under [Policy], which allows no inline script or style, and no parsing of strings as markup.
// main.js connects these folders:
//
//   - page: the view and its address, units, words and elements. Start at view.js.
//   - ranking: the bars, table, menus, slider and sharing. chart.js works out what they say.
//   - country: one country or group, or a few, over the years.
//   - write: files, single figures and their receipts. sender.js gives each write its id, and sees it settled.
//   - ingestions: the list, a diff, undoing and withdrawing.
//   - connection: requests, the token, the stream, the cluster, and the node's messages in the page's words.
//   - style: the style sheets.
//
// To check a change:
//
//	npm --prefix node/web ci && npm --prefix node/web run check   # eslint and tsc
//	go test ./node/web                                            # browsers against real nodes
//
// The tests run in Chromium, and those of the slider, Back and downloads in Firefox too. They skip without their browser,
// unless GDPRANK_REQUIRE_BROWSER=1.
package web

import (
	"embed"
	"io/fs"
)

// Policy is the Content-Security-Policy under which the dashboard runs.
const Policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

//go:embed static
var embedded embed.FS

// Files returns index.html, which is served at /, and the files and folders beside it, which are served under /static/.
func Files() fs.FS {
	files, _ := fs.Sub(embedded, "static") // fails only for a malformed name
	return files
}
