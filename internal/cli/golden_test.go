package cli_test

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the golden cards")

// cardAsText is a jq program that prints what a maintainer reads of a card.
const cardAsText = `
"=== \(.number) \(.title)",
"\(.category) (sure: \(.category_sure)), \(.severity), \(.decision), round \(.round): \(.reasoning)",
"score \(.completeness.score)/\(.completeness.threshold), missing \(.completeness.missing)",
(.completeness.fields | to_entries[] | "field \(.key): \(.value.value | .[:80] | tojson)"),
(.similar_issues[:3][] | "similar #\(.number) \(.relevance): \(.why)"),
(.suspected_files[:3][] | "file \(.path) \(.confidence): \(.why)"),
"suggested \(.suggested_labels) \(.suggested_owners), secrets \(.secrets), warnings \(.warnings)",
(.draft // empty | "draft \(.purpose) +\(.add_labels) -\(.remove_labels) @\(.assignees)", .body),
"moves \([.moves[].name])",
"brief:", .brief`

// TestGoldenCards pins the demo's cards, so that no change to a rule, a phrase or a weight goes unseen.
func TestGoldenCards(t *testing.T) {
	cmd := exec.Command("docket", "triage", "--demo", "--all", "--no-model", "--jq", cardAsText)
	cmd.Env = append(os.Environ(), "DOCKET_HOME="+t.TempDir(), "GORACE=atexit_sleep_ms=0")
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	got, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %s", err, &stderr)
	}
	path := filepath.Join("testdata", "golden", "demo.txt")
	if *update {
		if err := os.WriteFile(path, got, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if difference := firstDifference(string(got), string(want)); difference != "" {
		t.Errorf("%s\nIf that is meant, run with -update and read the diff of %s.", difference, path)
	}
}

func firstDifference(got, want string) string {
	cardStart := regexp.MustCompile(`(?m)^=== `)
	gotCards, wantCards := cardStart.Split(got, -1), cardStart.Split(want, -1)
	for i := range min(len(gotCards), len(wantCards)) {
		if gotCards[i] != wantCards[i] {
			return fmt.Sprintf("got:\n%s\n\nwant:\n%s", strings.TrimSpace(gotCards[i]), strings.TrimSpace(wantCards[i]))
		}
	}
	if len(gotCards) != len(wantCards) {
		return fmt.Sprintf("got %d cards, want %d", len(gotCards)-1, len(wantCards)-1)
	}
	return ""
}
