package gdp

import "testing"

func TestDefuse(t *testing.T) {
	for text, want := range map[string]string{"=1+1": "'=1+1", "@x": "'@x", "\t=1": "'\t=1", "'a": "''a", "IMF": "IMF", "": ""} {
		if got := Defuse(text); got != want {
			t.Errorf("Defuse(%q) = %q, want %q", text, got, want)
		}
	}
}
