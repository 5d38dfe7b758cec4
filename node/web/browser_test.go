package web_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"gdprank/node/api"
)

var (
	// browser is the one Chromium of all tests, started by the first that needs it.
	browser      context.Context
	startBrowser sync.Once
	browserErr   error
	stopBrowser  = func() {}
)

func TestMain(m *testing.M) {
	m.Run()
	stopBrowser()
	stopping.Wait()
}

func needBrowser(t *testing.T) {
	t.Helper()
	var path string
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, _ = exec.LookPath(name); path != "" {
			break
		}
	}
	if path == "" && os.Getenv("GDPRANK_REQUIRE_BROWSER") == "1" {
		t.Fatal("no Chromium on the PATH, and GDPRANK_REQUIRE_BROWSER=1")
	} else if path == "" {
		t.Skip("no Chromium on the PATH, so the dashboard is not tested")
	}
	startBrowser.Do(func() {
		allocator, stop := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
			chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WindowSize(1100, 900), chromedp.StartTimeout(2*patience),
			chromedp.Flag("no-sandbox", os.Geteuid() == 0), // Chromium has no sandbox for root
			chromedp.Flag("disable-background-networking", true), chromedp.Flag("disable-component-update", true),
			chromedp.Flag("disable-sync", true), chromedp.Flag("disable-quic", true),
			chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		)...)
		browser, _ = chromedp.NewContext(allocator) // it ends with the allocator
		stopBrowser, browserErr = stop, chromedp.Do(browser)
	})
	if browserErr != nil {
		t.Fatal(browserErr)
	}
}

// A page is a tab. Its test fails if the console shows an error, such as a breach of the Content-Security-Policy.
type page struct {
	t   *testing.T
	ctx context.Context
	// failures are the failed requests that the test provokes, each as a part of the console's message.
	failures []string
}

// setUp starts three nodes and opens a blank tab.
func setUp(t *testing.T, config api.Config) (*page, []*member) {
	t.Helper()
	needBrowser(t)
	members := startCluster(t, 3, config)
	return newPage(t), members
}

// setUpAlone is setUp for a test that needs only one node.
func setUpAlone(t *testing.T, config api.Config) (*page, *member) {
	t.Helper()
	needBrowser(t)
	alone := startCluster(t, 1, config)[0]
	return newPage(t), alone
}

// newPage opens a blank tab, whose motion is reduced so that a click finds its target at rest. Start its nodes first:
// the tab then closes before they stop, and logs no lost connection.
func newPage(t *testing.T) *page {
	t.Helper()
	ctx, closeTab := chromedp.NewContext(browser, chromedp.WithNewWindow(false))
	p := &page{t: t, ctx: ctx}
	var errors []chromedp.ConsoleMessage
	var listening sync.WaitGroup
	console := chromedp.Console(ctx)
	listening.Go(func() {
		for message, err := range console {
			if err == nil && (message.Type == chromedp.ConsoleError || message.Type == chromedp.ConsoleWarning || message.IsException()) {
				errors = append(errors, message)
			}
		}
	})
	t.Cleanup(func() {
		closeTab()
		listening.Wait()
		for _, message := range errors {
			provoked := func(failure string) bool { return strings.Contains(message.Text, failure) }
			if message.Source != "network" || !slices.ContainsFunc(p.failures, provoked) {
				t.Errorf("console: %s (%s)", message, message.URL)
			}
		}
	})
	p.prefer("prefers-reduced-motion", "reduce")
	return p
}

func (p *page) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	if err := chromedp.Do(ctx, steps...); err != nil {
		p.t.Fatal(err)
	}
}

func (p *page) prefer(feature, value string) {
	p.t.Helper()
	media := emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: feature, Value: value}}}
	if _, err := chromedp.Call(p.ctx, emulation.SetEmulatedMedia, media); err != nil {
		p.t.Fatal(err)
	}
}

func (p *page) open(url string) { p.t.Helper(); p.do(chromedp.Navigate(url)) }

func (p *page) press(keys string) { p.t.Helper(); p.do(chromedp.KeyEvent(keys)) }

func (p *page) run(script string) { p.t.Helper(); p.do(chromedp.Evaluate[chromedp.Void](script)) }

// value returns a JavaScript expression as text, or else why it has none: the page may be loading.
func (p *page) value(expression string) string {
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	got, err := chromedp.Run(ctx, chromedp.Evaluate[string]("String("+expression+")"))
	if err != nil {
		return err.Error()
	}
	return got
}

// has waits until a JavaScript expression has a value.
func (p *page) has(expression, want string) {
	p.t.Helper()
	await(p.t, expression, want, func() string { return p.value(expression) })
}

// shows waits until the visible elements of a selector have this text, joined by " | ".
func (p *page) shows(selector, want string) {
	p.t.Helper()
	p.has(fmt.Sprintf(`[...document.querySelectorAll(%q)].filter(e => e.checkVisibility({visibilityProperty: true}))
		.map(e => (e.innerText ?? e.textContent).replace(/\s+/g, " ").trim()).join(" | ")`, selector), want)
}

// mentions waits until a visible element's text includes a phrase.
func (p *page) mentions(selector, phrase string) {
	p.t.Helper()
	p.has(fmt.Sprintf(`(e => e.checkVisibility() && (e.innerText.includes(%q) || e.innerText))(document.querySelector(%q))`, phrase, selector), "true")
}

// click clicks an element once it is enabled and nothing covers it. It looks and clicks in one step, since a
// pointer would miss an element that a live update moves in between.
func (p *page) click(selector string) {
	p.t.Helper()
	p.has(fmt.Sprintf(`(e => {
		e.scrollIntoView({block: "center"});
		const box = e.getBoundingClientRect();
		if (e.disabled || !e.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2))) return false;
		e.focus();
		e.click();
		return true;
	})(document.querySelector(%q))`, selector), "true")
}

// point returns a place on an element, at a share of its width, for the real pointer. Wait first for all that is still
// to be drawn above the element, such as a menu, or it will move away.
func (p *page) point(selector string, share float64) (x, y float64) {
	p.t.Helper()
	place, err := chromedp.Run(p.ctx, chromedp.Evaluate[[2]float64](fmt.Sprintf(`(e => {
		e.scrollIntoView({block: "nearest"});
		const box = e.getBoundingClientRect();
		return [box.x + %g * box.width, box.y + box.height / 2];
	})(document.querySelector(%q))`, share, selector)))
	if err != nil {
		p.t.Fatal(err)
	}
	return place[0], place[1]
}

// inView waits until nothing hides the top of an element: neither an edge of the window nor another element.
func (p *page) inView(selector string) {
	p.t.Helper()
	p.has(fmt.Sprintf(`(e => {
		const box = e.getBoundingClientRect();
		return e.contains(document.elementFromPoint(box.x + box.width / 2, box.y + 8));
	})(document.querySelector(%q))`, selector), "true")
}

func (p *page) typeIn(selector, text string) {
	p.t.Helper()
	p.click(selector)
	p.press(text)
}

// confirmUndo answers the undo dialog, and closes it once it has said what came of that.
func (p *page) confirmUndo() {
	p.t.Helper()
	p.click("#retract")
	p.shows("#undo button", "Close")
	p.click("#keep")
}

// choose picks a file as the button "Choose a file" would.
func (p *page) choose(name, content string) {
	p.t.Helper()
	path := filepath.Join(p.t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		p.t.Fatal(err)
	}
	p.do(chromedp.SetUploadFiles(chromedp.CSS("#file"), []string{path}))
}

// pick chooses from a menu, once the menu offers the value.
func (p *page) pick(selector, value string) {
	p.t.Helper()
	p.has(fmt.Sprintf(`(menu => {
		if (!menu.checkVisibility() || ![...menu.options].some(option => option.value == %[1]q)) return false;
		menu.value = %[1]q;
		for (const type of ["input", "change"]) menu.dispatchEvent(new Event(type, {bubbles: true}));
		return true;
	})(document.querySelector(%[2]q))`, value, selector), "true")
}

// download clicks a button, and returns the file that the browser saves under a name.
func (p *page) download(selector, name string) string {
	p.t.Helper()
	folder := p.t.TempDir()
	allow := cdpbrowser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: folder}
	if _, err := chromedp.CallBrowser(p.ctx, cdpbrowser.SetDownloadBehavior, allow); err != nil {
		p.t.Fatal(err)
	}
	p.click(selector)
	var content []byte
	await(p.t, "the download of "+name, true, func() bool {
		content, _ = os.ReadFile(filepath.Join(folder, name))
		return len(content) > 0
	})
	return string(content)
}
