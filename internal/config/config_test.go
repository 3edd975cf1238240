package config_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/docket/docket/internal/config"
)

func write(t *testing.T, name, text string) (dir string) {
	t.Helper()
	dir = t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return dir
}

func manual(t *testing.T) string {
	t.Helper()
	page, err := os.ReadFile("../../docs/configuration.md")
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

func TestTheManualsExampleLoads(t *testing.T) {
	example := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindStringSubmatch(manual(t))[1]
	file, err := config.Load(write(t, "Config.YML", "\ufeff"+strings.ReplaceAll(example, "\n", "\r\n")))
	if err != nil || len(file.Queues) != 1 || len(file.Replies) != 1 || file.Prices["my-model"].Output != 1.25 {
		t.Errorf("got %+v, %v", file, err)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"\nmodles: [a]":                            "line 2: field modles",
		"model: a\n---\nahead_cap: 0":              "second YAML document",
		"replies: [{body: x}]":                     "needs a name",
		"ahead_cap: -1":                            "0 or more",
		"queues: [{filter: x}]":                    "needs a name",
		"queues: [{name: Q, filter: 'score:big'}]": `queue "Q"`,
	} {
		if _, err := config.Load(write(t, "config.yaml", text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v", text, err)
		}
	}
}

func TestEnvFileFromPowerShell(t *testing.T) {
	t.Setenv("DOCKET_TEST_NEW", "")
	t.Setenv("DOCKET_TEST_SET", "ours")
	text, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("DOCKET_TEST_NEW=é\r\nDOCKET_TEST_SET=theirs\r\n")
	err := config.LoadEnvFile(filepath.Join(write(t, ".env", text), ".env"))
	if got := os.Getenv("DOCKET_TEST_NEW") + " " + os.Getenv("DOCKET_TEST_SET"); err != nil || got != "é ours" {
		t.Errorf("got %q, %v", got, err)
	}
}
