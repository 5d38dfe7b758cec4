package api

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"gdprank/node/wire"
)

func TestEachRouteTakesJustTheOptionsOfTheOpenAPIDocument(t *testing.T) {
	t.Parallel()
	p, listed := start(t), regexp.MustCompile(`the options are: (.*)\)`)
	fill := strings.NewReplacer("{id}", "some", "{country}", "KEN", "{year}", "2020")
	for path, item := range document.Paths.Map() {
		if !strings.HasPrefix(path, "/v1/") {
			continue
		}
		for method, operation := range item.Operations() {
			var want []string
			for _, parameter := range slices.Concat(item.Parameters, operation.Parameters) {
				if parameter.Value.In == "query" {
					want = append(want, parameter.Value.Name)
				}
			}
			if want == nil {
				want = []string{"none"}
			}
			refusal := as[wire.Problem](p.expect(400, method+" "+fill.Replace(path)+"?unknown", ""))
			got := strings.Split(listed.FindStringSubmatch(refusal.Detail)[1], ", ")
			slices.Sort(want)
			if slices.Sort(got); !slices.Equal(got, want) {
				t.Errorf("%s %s takes %v, and the document says %v", method, path, got, want)
			}
		}
	}
}
