// Package vet checks words that a model or an outside agent proposes to post
// under a maintainer's name. Commands, options, packages, hosts, links and
// phone numbers must come from the repository's files or its maintainers, never
// from a stranger or from nowhere. Whatever else is cited must be in the evidence.
package vet

import (
	"context"
	"slices"
	"strings"
	"unicode"
)

// Check names a rule that proposed words must keep.
type Check string

// The checks.
const (
	Markup     Check = "markup"   // no HTML, image, marker, slash command, closing keyword or control character
	Mentions   Check = "mentions" // nobody is notified
	Secrets    Check = "secrets"  // are neither asked for nor repeated
	Links      Check = "links"    // links, hosts, mail addresses and phone numbers are the project's
	Commands   Check = "commands" // so are commands, flags, settings and packages
	References Check = "issues"   // are in the evidence
	Paths      Check = "paths"    // exist, or are in the evidence
	Commits    Check = "commits"  // are in the evidence
	Versions   Check = "versions" // likewise
	Promises   Check = "promises" // no fix or date is promised
)

// Checks lists the checks, the gravest first.
func Checks() []Check {
	return []Check{Markup, Mentions, Secrets, Links, Commands, References, Paths, Commits, Versions, Promises}
}

// Flag is one breach of a check.
type Flag struct {
	Check Check
	Words string // the link or command in question; empty for the other checks
}

// String says what is wrong, so that the writer can mend it.
func (f Flag) String() string {
	if f.Words != "" {
		return "neither the repository nor a maintainer is the source of " + f.Words
	}
	return map[Check]string{
		Markup:     "it has HTML, an image, a heading, a slash command or words that close an issue",
		Mentions:   "it mentions somebody",
		Secrets:    "it holds or asks for a secret",
		References: "it names an issue that is not in the evidence",
		Paths:      "it names a path that is not in the code or the evidence",
		Commits:    "it names a commit that is not in the evidence",
		Versions:   "it names a version that is not in the evidence",
		Promises:   "it promises a fix or a date",
	}[f.Check]
}

// Text returns what is wrong with a piece of Markdown, the gravest first.
// Words with a flag must not be posted.
func Text(ctx context.Context, text string, from *Sources) []Flag {
	c := checker{ctx: ctx, Sources: from}
	doc := parse(text)
	c.markup(text, doc)
	c.flagIf(from.Redact(text) != text || asksForSecret(doc.all(), from.ToReporter), Secrets)
	c.flagIf(book.Says(doc.prose).Has(promises), Promises)
	c.addresses(doc)
	c.commands(doc)
	c.citations(doc)
	slices.SortStableFunc(c.flags, func(a, b Flag) int { return slices.Index(Checks(), a.Check) - slices.Index(Checks(), b.Check) })
	return c.flags
}

// mostFlags is how many breaches of one check are reported.
const mostFlags = 5

// checker collects the flags of one text.
type checker struct {
	*Sources
	ctx   context.Context
	flags []Flag
}

func (c *checker) flag(check Check, words string) {
	covers := func(earlier Flag) bool { return earlier.Check == check && strings.Contains(earlier.Words, words) }
	if c.count(check) < mostFlags && !slices.ContainsFunc(c.flags, covers) {
		c.flags = append(c.flags, Flag{check, words})
	}
}

func (c *checker) count(check Check) (n int) {
	for _, f := range c.flags {
		if f.Check == check {
			n++
		}
	}
	return n
}

func (c *checker) flagIf(broken bool, check Check) {
	if broken {
		c.flag(check, "")
	}
}

// require flags words that do not come from the project.
func (c *checker) require(check Check, words string) {
	if !c.fromProject(words) {
		c.flag(check, words)
	}
}

func (c *checker) markup(text string, doc document) {
	p := patterns()
	c.flagIf(doc.hasMarkup || strings.ContainsFunc(text, Invisible) || p.Marker.MatchString(text) || p.Action.MatchString(doc.prose), Markup)
	c.flagIf(p.Mention.MatchString(doc.prose), Mentions) // GitHub acts on nothing in code
	for _, name := range captures(p.Mention, doc.all()) {
		c.flagIf(!c.fromProject(name), Mentions) // other bots do
	}
	for _, name := range captures(p.Slash, doc.prose) {
		c.flagIf(!c.fromProject(name), Markup)
	}
}

// Invisible is true of what can drive a terminal or hide words from a reader.
// Line ends, tabs and the joiners that some scripts need are not.
func Invisible(r rune) bool {
	return (unicode.IsControl(r) || unicode.Is(unicode.Cf, r)) && !strings.ContainsRune("\n\t\u200c\u200d", r)
}

// asksForSecret allows a secret to be named in a warning against sharing it. In
// words to the reporter any other mention fails, since verbs differ by language.
func asksForSecret(text string, toReporter bool) bool {
	p := patterns()
	text = p.Warning.ReplaceAllString(text, " ")
	said := book.Says(text)
	return said.Has(asksForEnvironment) || p.Secret.MatchString(text) && (toReporter || said.Has(requests))
}
