package cli

import (
	"cmp"
	"maps"
	"net"
	"net/url"
	"os"
	"regexp"
	"slices"

	"github.com/docket/docket/triage/redact"
)

// privateWords gives, for each thing that a pasted report must not hold, what stands in its place.
type privateWords map[string]string

var publicHosts = []string{
	"localhost", "api.github.com", "api.openai.com", "api.anthropic.com", "openrouter.ai", "ai-gateway.vercel.sh", "generativelanguage.googleapis.com",
}

func privateWordsOfEnv() privateWords {
	home, _ := os.UserHomeDir() // with none, there is none to mask
	p := privateWords{home: "~"}
	p.addHost(os.Getenv("OPENAI_BASE_URL"))
	p.addHost(os.Getenv("AZURE_OPENAI_ENDPOINT"))
	return p
}

func (p privateWords) addHost(address string) {
	u, err := url.Parse(address)
	if err == nil && !slices.Contains(publicHosts, u.Hostname()) && !net.ParseIP(u.Hostname()).IsLoopback() {
		p[u.Hostname()] = "HOST"
	}
}

// networkAddress is how the system's errors name a server, a proxy or a resolver.
var networkAddress = regexp.MustCompile(`\b(?:\d{1,3}\.){3}\d{1,3}\b|\[[\da-f]*:[\da-f:]+\]`)

// mask also masks whatever looks like a secret. The clients keep their own keys out of their errors.
func (p privateWords) mask(text string) string {
	longestFirst := slices.SortedFunc(maps.Keys(p), func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	for _, word := range longestFirst {
		if len(word) > 1 { // a home of "/" says nothing
			text = regexp.MustCompile(`(?i)`+regexp.QuoteMeta(word)+`\b`).ReplaceAllLiteralString(text, p[word])
		}
	}
	text = networkAddress.ReplaceAllStringFunc(text, func(address string) string {
		if net.ParseIP(address).IsLoopback() {
			return address
		}
		return "ADDRESS"
	})
	return redact.Redactor{}.Text(text)
}
