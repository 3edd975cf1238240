package redact_test

import (
	"context"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/redact"
)

func withPattern(t *testing.T, source string) redact.Redactor {
	t.Helper()
	pattern, err := specpack.Compile(source)
	if err != nil {
		t.Fatal(err)
	}
	return redact.Redactor{Extra: []specpack.Pattern{pattern}}
}

func TestOnlyTheSecretIsMasked(t *testing.T) {
	for _, example := range []string{
		`{"password":"«{a14}»","port":5432}`, "Server=db;Password=«{a14}»;Encrypt=True", "postgres://app:«{a14}»@db:5432/shop",
		"Cookie: theme=dark; sid=«{a32}»; lang=en", `loaded\n«hf_{a34}»\nready`, "mysql -u root -p«{a14}» shop",
		"<password>«{a14}»</password>", "GET /a?token=«{h32}»&page=2", "é “x” Authorization: Bearer «{a40}» é",
	} {
		text := fill(example, rand.New(rand.NewPCG(1, 2)))
		if got, want := (redact.Redactor{}).Text(unmark.Replace(text)), marked.ReplaceAllString(text, redact.Mask); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAPacksPatternsAdd(t *testing.T) {
	r := withPattern(t, `(?<=licence )\d{6}`)
	got, kinds := r.Scan("é licence 830571, ghp_" + strings.Repeat("a1B2", 9))
	if want := "é licence [REDACTED], [REDACTED]"; got != want || len(kinds) != 2 {
		t.Errorf("got %q as %q, want %q", got, kinds, want)
	}
	if r.Fingerprint() == withPattern(t, `\d{7}`).Fingerprint() {
		t.Error("another pattern has the same fingerprint")
	}
}

func TestAPacksLoosePatternWarnsOnlyWhenSure(t *testing.T) {
	r := withPattern(t, `(?i)(secret|password)\s*[:=]\s*\S{8,}`)
	for text, want := range map[string]int{"DB_PASSWORD=postgres": 0, "password = form.password": 0, "password=x7Kq9vTz2Lw": 1} {
		if got, kinds := r.Scan(text); !strings.HasSuffix(got, redact.Mask) || len(kinds) != want {
			t.Errorf("%q became %q, with warnings of %q", text, got, kinds)
		}
	}
}

func TestTextThatCannotBeCheckedIsWithheld(t *testing.T) {
	got, kinds := withPattern(t, `^(?=a)(a+)+$`).Scan(strings.Repeat("a", 60) + "!")
	if got != redact.Mask || len(kinds) > 0 {
		t.Errorf("got %q as %q", got, kinds)
	}
}

func TestAnInterruptSkipsAPacksPatterns(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	r := withPattern(t, `\d{6}`).WithContext(ctx)
	if got := r.Text("hello"); got != "hello" {
		t.Errorf("before the interrupt: got %q", got)
	}
	cancel()
	if got := r.Text("hello"); got != redact.Mask {
		t.Errorf("after the interrupt: got %q", got)
	}
}

// repetitive text starts a rule again and again, and never lets it finish.
var repetitive = []string{
	"-----BEGIN PRIVATE" + " KEY-----\n", "password=", "token ", "key:", "sk-", "eyJ", "a://b:", "a:b@", "@", "a:b@c/", `\`, "%25",
	"curl -u ", "Cookie: a=", `password="`, "<password>", "aB3xQ9zK", "http://a/aB3xQ9zK7mW2pL5vT8nR4.", "discord",
}

// A rule that read the rest of the text at each repeat would take minutes here.
func TestRepetitiveTextIsReadOnce(t *testing.T) {
	text := strings.Repeat(repetitive[0], 1<<20/len(repetitive[0]))
	if got := (redact.Redactor{}).Text(text); got != text {
		t.Errorf("headers with no key became %.80q", got)
	}
}

func BenchmarkRepetitive(b *testing.B) {
	for _, unit := range repetitive {
		for name, size := range map[string]int{"64K": 64 << 10, "640K": 640 << 10} {
			text := strings.Repeat(unit, size/len(unit))
			b.Run(unit+name, func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					redact.Redactor{}.Text(text)
				}
			})
		}
	}
}

func FuzzLinesAreKept(f *testing.F) {
	for _, example := range readExamples(f, "masked") {
		f.Add(fill(example, rand.New(rand.NewPCG(1, 2))))
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got := (redact.Redactor{}).Text(text); strings.Count(got, "\n") != strings.Count(text, "\n") {
			t.Errorf("%q became %q", text, got)
		}
	})
}
