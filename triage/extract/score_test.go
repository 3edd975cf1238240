package extract

import (
	"slices"
	"testing"
	"testing/fstest"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/card"
)

func packWith(t *testing.T, validators string) *specpack.Pack {
	t.Helper()
	pack, err := specpack.Load(specpack.Sources{Pack: fstest.MapFS{"validators.yaml": {Data: []byte(validators)}}})
	if err != nil {
		t.Fatal(err)
	}
	return pack
}

func TestScore(t *testing.T) {
	list := specpack.Checklist{Fields: []specpack.Field{
		{Name: "a", Weight: 5}, {Name: "b", Weight: 20}, {Name: "c", Weight: 10, Optional: true}, {Name: "d", Weight: 5},
	}}
	type fields = map[string]card.Field
	valid, invalid := card.Field{Value: "x"}, card.Field{Value: "x", Invalid: true}
	tests := []struct {
		name    string
		fields  fields
		waived  []string
		score   int
		missing []string
	}{
		{"nothing", nil, nil, 0, []string{"b", "a", "d"}},
		{"12.5 rounds down", fields{"a": valid}, nil, 12, []string{"b", "d"}},
		{"37.5 rounds up", fields{"a": valid, "c": valid}, nil, 38, []string{"b", "d"}},
		{"an invalid field earns a whole third", fields{"b": invalid}, nil, 15, []string{"b", "a", "d"}},
		{"unless it is optional", fields{"c": invalid}, nil, 0, []string{"b", "a", "d"}},
		{"optional fields weigh", fields{"a": valid, "b": valid, "d": valid}, nil, 75, nil},
		{"waived", fields{"b": invalid}, []string{"B", "d"}, 62, []string{"a"}},
	}
	for _, tt := range tests {
		got, _ := Score(Report{}, list, &specpack.Pack{}, tt.fields, tt.waived)
		if got.Score != tt.score || !slices.Equal(got.Missing, tt.missing) || got.Missing == nil {
			t.Errorf("%s: got %d, missing %q", tt.name, got.Score, got.Missing)
		}
	}
	if got, _ := Score(Report{}, specpack.Checklist{Fields: []specpack.Field{{Name: "a", Optional: true}}}, &specpack.Pack{}, nil, nil); got.Score != 100 {
		t.Errorf("with no weight: got %d", got.Score)
	}
}

func TestBonuses(t *testing.T) {
	pack := packWith(t, "validators: [{name: Region, pattern: 'eu-\\d', points: 30}]")
	for body, want := range map[string]int{"In EU-1.": 75, "At home.": 0, "<!-- such as eu-1 -->": 0} {
		if got, _ := Score(Report{Body: body}, checklist("a"), pack, nil, nil); got.Score != want {
			t.Errorf("%q: got %d, want %d", body, got.Score, want)
		}
	}
}

func TestAccept(t *testing.T) {
	pack := packWith(t, `{junk_patterns: ['^tbd$'], format_validators: {version: '^\d+\.\d+\.\d+$'}}`)
	for value, want := range map[string]string{
		"9.6.7": "valid", "npm 9.6.7": "valid", "(v9.6.7),": "valid", "9.6": "invalid", "latest": "invalid",
		"tbd": "junk", "`tbd`": "junk", "_No response_": "junk", "```sh\n```": "junk", " ": "junk",
	} {
		got := "valid"
		if f, ok := Accept(specpack.Field{Name: "tool_version"}, card.Field{Value: value}, pack); !ok {
			got = "junk"
		} else if f.Invalid {
			got = "invalid"
		}
		if got != want {
			t.Errorf("%q is %s, want %s", value, got, want)
		}
	}
}

func TestContradictionsOnlyWarn(t *testing.T) {
	for _, tt := range []struct {
		condition string
		a, b      string
		warnings  int
	}{
		{"version_mismatch", "node 20.1", "v17", 1},
		{"version_mismatch", "18", "20.9", 0},
		{"version_mismatch", "latest", "20", 0},
		{"windows_with_bash_native", "Windows 11", "Git Bash", 1},
		{"windows_with_bash_native", "Windows 11", "bash in WSL", 0},
	} {
		pack := &specpack.Pack{Contradictions: []specpack.Contradiction{{Field1: "a", Field2: "b", Condition: tt.condition}}}
		got, warnings := Score(Report{}, checklist("a", "b"), pack, map[string]card.Field{"a": {Value: tt.a}, "b": {Value: tt.b}}, nil)
		if len(warnings) != tt.warnings || got.Score != 100 {
			t.Errorf("%q and %q: got %d, %q", tt.a, tt.b, got.Score, warnings)
		}
	}
}
