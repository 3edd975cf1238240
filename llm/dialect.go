package llm

import (
	"path"
	"slices"
	"strings"
)

// caching is how a request asks for its prefix to be cached.
type caching int

const (
	cacheUnasked     caching = iota // the provider caches by itself, or not at all
	cacheByGateway                  // Vercel places Claude's breakpoints
	cacheBreakpoints                // we place them
)

// api says which requests need the Responses API.
type api int

const (
	chatOnly api = iota
	responsesForTools
	responsesOnly
)

// dialect is what one model at one endpoint needs of a request.
type dialect struct {
	api                api
	caching            caching
	temperature        float32 // 0 is not sent: most current models reject any
	effort, toolEffort string  // reasoning effort without tools, and with them
	outputLimit        int     // counts reasoning tokens too
	oldLimitName       bool    // max_tokens, which is all that Ollama reads
	toolsExcludeSchema bool
	ignoresSchema      bool // so every answer is a tool call
	capLists           bool
}

func dialectOf(model string, e endpoint) dialect {
	name := strings.ToLower(path.Base(model))
	family := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(name, p) })
	}
	d := dialect{outputLimit: 8192}
	const steady = 0.2 // not 0, which go-openai drops, leaving Ollama at 1
	switch {
	case family("gpt-5.6", "gpt-6-sol", "gpt-6-luna"):
		d.effort, d.toolEffort = "low", "none"
	case family("gpt-6"):
		d.effort, d.toolEffort, d.api = "low", "low", responsesForTools
	case family("gpt-5") && (strings.Contains(name, "-pro") || strings.Contains(name, "-codex")):
		d.api = responsesOnly
	case name == "gpt-5" || family("gpt-5-mini", "gpt-5-nano"):
		d.effort, d.toolEffort = "low", "low"
	case family("gpt-5", "o1", "o3", "o4"): // 5.4 and 5.5 refuse tools beside any effort
	case family("gpt-4", "gpt-3"):
		d.temperature, d.outputLimit = steady, 4096
	case family("claude") && e.gateway():
		d.caching = cacheByGateway
	case family("claude"):
		d.caching, d.oldLimitName = cacheBreakpoints, !e.azure
		d.ignoresSchema = !strings.Contains(model, "/") // at Anthropic's own endpoint, where a name has no provider
	case family("gemini"):
		d.toolsExcludeSchema = true
	case e.selfHosted():
		d.temperature, d.outputLimit, d.oldLimitName, d.capLists = steady, 4096, true, true
		d.toolsExcludeSchema = true // the grammar for a schema leaves no way to write a tool call
	}
	if model == DefaultModel && e.key == "" { // llama.cpp serves its one model under any name
		d.toolsExcludeSchema, d.capLists = true, true
	}
	if e.azure { // it counts the whole limit against the minute's quota, used or not
		d.outputLimit = 3072
	}
	if strings.Contains(model, "/") {
		d.api = chatOnly // a gateway picks the upstream API itself
	}
	return d
}

func (d dialect) needsResponses(r Request) bool {
	return d.api == responsesOnly || d.api == responsesForTools && len(r.Tools) > 0
}
