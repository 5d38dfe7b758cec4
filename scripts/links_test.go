package scripts

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	localLink = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
	heading   = regexp.MustCompile(`(?m)^#+ (.*)$`)
	testName  = regexp.MustCompile("`(Test\\w+)`")
	notInSlug = regexp.MustCompile(`[^a-z0-9_ -]`)
)

func anchorsOf(page string) (anchors []string) {
	for _, match := range heading.FindAllStringSubmatch(string(must(os.ReadFile(page))), -1) {
		anchors = append(anchors, strings.ReplaceAll(notInSlug.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return anchors
}

func TestTheManualsLinksLeadSomewhereAndToEveryPage(t *testing.T) {
	pages, linked := must(filepath.Glob("../docs/*.md")), map[string]bool{}
	for _, page := range append(must(filepath.Glob("../*.md")), pages...) {
		for _, link := range localLink.FindAllStringSubmatch(string(must(os.ReadFile(page))), -1) {
			target := page
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
				linked[target] = true
			}
			if _, err := os.Stat(target); err != nil || link[2] != "" && !slices.Contains(anchorsOf(target), link[2]) {
				t.Errorf("%s: %s leads nowhere", page, link[0])
			}
		}
	}
	for _, page := range pages {
		if !linked[page] {
			t.Errorf("nothing links to %s", page)
		}
	}
}

func TestEachTestThatTheManualNamesExists(t *testing.T) {
	var source strings.Builder
	must(0, filepath.WalkDir("..", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "node_modules" {
			return fs.SkipDir
		}
		if strings.HasSuffix(path, "_test.go") {
			source.Write(must(os.ReadFile(path)))
		}
		return err
	}))
	for _, page := range must(filepath.Glob("../docs/*.md")) {
		for _, name := range testName.FindAllStringSubmatch(string(must(os.ReadFile(page))), -1) {
			if !strings.Contains(source.String(), "func "+name[1]+"(") {
				t.Errorf("%s names %s, which does not exist", page, name[1])
			}
		}
	}
}
