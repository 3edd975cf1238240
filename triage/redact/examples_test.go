package redact_test

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/docket/docket/triage/redact"
)

// draws is how many times each example is filled with random text.
var draws = 10

const (
	digits = "0123456789"
	lower  = "abcdefghijklmnopqrstuvwxyz"
	upper  = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

var (
	slot      = regexp.MustCompile(`\{[ahbuUld]\d+\}`)
	alphabets = map[byte]string{
		'a': lower + upper + digits, 'h': digits + "abcdef", 'b': lower + upper + digits + "+/",
		'u': lower + upper + digits + "-_", 'U': upper + "234567", 'l': lower + digits, 'd': digits,
	}
	specials = strings.NewReplacer("{NL}", "\n", "{ESC}", "\x1b", "{ZWSP}", "\u200b", "{EMPTY}", "")
)

// fill replaces each slot of an example with random text, so that the files hold no secret.
func fill(example string, random *rand.Rand) string {
	return slot.ReplaceAllStringFunc(specials.Replace(example), func(slot string) string {
		n, _ := strconv.Atoi(slot[2 : len(slot)-1])
		text := make([]byte, n)
		for i := range text {
			text[i] = alphabets[slot[1]][random.IntN(len(alphabets[slot[1]]))]
		}
		return string(text)
	})
}

func readExamples(t testing.TB, name string) []string {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name + ".txt")
	if err != nil {
		t.Fatal(err)
	}
	var examples []string
	for line := range strings.Lines(string(data)) {
		if line = strings.TrimRight(line, "\r\n"); line != "" && line[0] != '#' {
			examples = append(examples, line)
		}
	}
	return examples
}

// checkExamples fails an example if more than that share of its draws has a fault.
func checkExamples(t *testing.T, name string, tolerated float64, fault func(text string) string) {
	t.Helper()
	for _, example := range readExamples(t, name) {
		random := rand.New(rand.NewPCG(1, uint64(len(example))))
		var faults []string
		for range draws {
			if f := fault(fill(example, random)); f != "" {
				faults = append(faults, f)
			}
		}
		if float64(len(faults)) > tolerated*float64(draws) {
			t.Errorf("%s: in %d of %d draws, such as %.200q", example, len(faults), draws, faults[0])
		}
	}
}

var (
	marked = regexp.MustCompile(`(?s)«.*?»`)
	unmark = strings.NewReplacer("«", "", "»", "")
)

func TestSecretsAreMasked(t *testing.T) {
	for _, name := range []string{"sure", "masked"} {
		checkExamples(t, name, 0, func(text string) string {
			got := redact.Redactor{}.Text(unmark.Replace(text))
			for _, secret := range marked.FindAllString(text, -1) {
				secret = unmark.Replace(secret)
				for i := range max(1, len(secret)-7) {
					if part := secret[i:min(i+8, len(secret))]; strings.Contains(got, part) && !strings.Contains(marked.ReplaceAllString(text, ""), part) {
						return got
					}
				}
			}
			if strings.Count(got, "\n") != strings.Count(text, "\n") {
				return "lines lost: " + got
			}
			if again, kinds := (redact.Redactor{}).Scan(got); again != got || len(kinds) > 0 {
				return "masked again: " + again
			}
			return ""
		})
	}
}

// By chance a short random password can look like words, so a warning may be missed now and then.
func TestSureSecretsDrawAWarning(t *testing.T) {
	checkExamples(t, "sure", 0.1, func(text string) string {
		if _, kinds := (redact.Redactor{}).Scan(unmark.Replace(text)); len(kinds) != 1 {
			return fmt.Sprint(kinds, " in ", text)
		}
		return ""
	})
}

func TestDoubtfulTextDrawsNoWarning(t *testing.T) {
	checkExamples(t, "quiet", 0, func(text string) string {
		if got, kinds := (redact.Redactor{}).Scan(text); len(kinds) > 0 {
			return kinds[0] + " in " + got
		}
		return ""
	})
}

func TestOrdinaryTextIsLeftAlone(t *testing.T) {
	checkExamples(t, "kept", 0, func(text string) string {
		if got := (redact.Redactor{}).Text(text); got != text {
			return got
		}
		return ""
	})
}

func TestTheFingerprintFollowsTheExamples(t *testing.T) {
	examples := append(readExamples(t, "sure"), readExamples(t, "masked")...)
	version, _, _ := strings.Cut(redact.Redactor{}.Fingerprint(), "-")
	got := fmt.Sprintf("%s %.4x", version, sha256.Sum256([]byte(strings.Join(examples, "\n"))))
	if want := "3 63d17172"; got != want {
		t.Errorf("got %q, want %q: if the rules now mask more, raise rulesVersion; then update this test", got, want)
	}
}
