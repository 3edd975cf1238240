package suspect

import (
	"slices"
	"strings"
	"testing"
)

func TestSearch(t *testing.T) {
	ix := kiln(t).open(t)
	tests := []struct {
		text string
		docs bool
		want Match
	}{
		{"ParseSchedule", false, Match{"schedule/parse.go", 11, "func ParseSchedule(text string) ([]Segment, error) {"}},
		{"cannot precede the first ramp", false, Match{"schedule/parse.go", 13, `return nil, errors.New("hold time cannot precede the first ramp segment")`}},
		{"damper.unwrap(", false, Match{"firmware/src/vent.rs", 3, "self.damper.unwrap();"}},
		{"calibrate thermocouple", true, Match{"README.md", 5, "## Calibrating the thermocouple"}},
	}
	for _, tt := range tests {
		if got := ix.Search(t.Context(), tt.text, tt.docs, 1); !slices.Equal(got, []Match{tt.want}) {
			t.Errorf("%q: got %v, want %v", tt.text, got, tt.want)
		}
	}
	for _, text := range []string{"", ".*", "porcelain", "boiling water", strings.Repeat("x", 1<<20)} {
		if got := ix.Search(t.Context(), text, false, 5); len(got) > 0 {
			t.Errorf("%.20q finds %v", text, got)
		}
	}
}
