package specpack

import "testing"

func TestBareTitle(t *testing.T) {
	pack := &Pack{Templates: []Template{{Title: "[Crash]: <what happened>"}, {Title: "🐞 Fault: "}, {Title: "Describe it"}}}
	for title, want := range map[string]string{
		"[DevTools Bug] Cannot add a node": "Cannot add a node",
		"[Bug]: --flag is ignored":         "--flag is ignored",
		"Feature request: TOML":            "TOML",
		"[Crash]: on exit":                 "on exit",
		"🐞 Fault: on exit":                 "on exit",
		"[linux] race on exit":             "[linux] race on exit",
		"lsp: no hover":                    "lsp: no hover",
		"Describe it better in the docs":   "Describe it better in the docs",
		"[Bug]":                            "[Bug]",
	} {
		if got := pack.BareTitle(title); got != want {
			t.Errorf("%q became %q, want %q", title, got, want)
		}
	}
}
