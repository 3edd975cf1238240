package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/docket/docket/internal/termsafe"
	"github.com/docket/docket/triage/card"
)

// printCard prints a card as JSON, or its strong findings and its draft for people.
func (o *output) printCard(c card.Card, nameRepo bool) error {
	if o.structured() {
		return emit(o, c)
	}
	var b strings.Builder
	line := func(label, format string, args ...any) {
		fmt.Fprintf(&b, "  %-9s %s\n", label, termsafe.Line(fmt.Sprintf(format, args...)))
	}
	if nameRepo {
		b.WriteString(c.Repo)
	}
	fmt.Fprintf(&b, "#%d %s\n", c.Number, termsafe.Line(c.Title))
	unsure := ""
	if !c.CategorySure {
		unsure = " (unsure)"
	}
	line("category", "%s%s, %s severity", c.Category, unsure, c.Severity)
	line("decision", "%s: %s", c.Decision, c.Reasoning)
	missing := c.Completeness.Missing
	if len(missing) > 0 {
		line("missing", "%s", strings.Join(missing, ", "))
	}
	for _, name := range slices.Sorted(maps.Keys(c.Completeness.Fields)) {
		line("given", "%s: %s", name, clip(strings.Join(strings.Fields(c.Completeness.Fields[name].Value), " "), 70))
	}
	for _, s := range c.Similar {
		if s.Relevance != card.Weak {
			line(string(s.Relevance), "%s %s (%s): %s", s.Name(), s.Title, s.State, s.Why)
		}
	}
	for _, f := range c.Files {
		if f.Confidence != card.Low {
			line("suspect", "%s (%s): %s", f.Path, f.Confidence, f.Why)
		}
	}
	if c.Model != "" {
		line("model", "%s: %s", c.Model, usage(c.Usage))
	}
	if c.Draft != nil {
		line("draft", "%s", c.Draft.Summary())
		b.WriteString(quoted(c.Draft.Body))
	}
	o.print("%s", b.String())
	return nil
}

// quoted sets a comment off, so that no line of it can pass for docket's own
// output, or for a command to the Actions runner.
func quoted(comment string) string {
	var b strings.Builder
	for line := range strings.Lines(comment) {
		b.WriteString(strings.TrimRight("  | "+line, " \n") + "\n")
	}
	return b.String()
}

func usage(u card.Usage) string {
	return fmt.Sprintf("%s, %d tokens in, %d out, %s", card.Count(u.ModelCalls, "call"), u.InputTokens, u.OutputTokens, u.Price())
}

func stepLine(s card.Step) string {
	name := strings.TrimSpace(s.Name + " " + s.Args)
	if s.Parent != 0 {
		name = "  " + name
	}
	return termsafe.Line(fmt.Sprintf("%s %-10s %s (%s)", s.Status.Mark(), name, s.Result, s.Took.Round(100*time.Microsecond)))
}
