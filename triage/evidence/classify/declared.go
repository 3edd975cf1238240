package classify

import (
	"cmp"
	"slices"
	"strings"

	"github.com/docket/docket/triage/lazy"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/extract"
	"github.com/docket/docket/triage/markdown"
	"github.com/docket/docket/triage/phrase"
	"github.com/docket/docket/triage/snip"
	"github.com/docket/docket/triage/thread"
)

// byLabels returns the positions of the categories that labels point to. A label
// that only one route has outweighs any that are shared.
func byLabels(labels []string, pack *specpack.Pack) (categories []int, sole bool) {
	var alone, shared []int
	for _, label := range labels {
		if thread.Has(pack.UntriagedLabels, label) || strings.EqualFold(pack.NeedsInfoLabel, label) {
			continue
		}
		var having []int
		for i, c := range pack.Categories {
			if thread.Has(c.Route.Labels, label) {
				having = append(having, i)
			}
		}
		shared = append(shared, having...)
		if len(having) == 1 {
			alone = append(alone, having...)
		}
	}
	if len(alone) > 0 {
		shared = alone
	}
	slices.Sort(shared)
	return slices.Compact(shared), len(alone) > 0
}

// declared finds the category that the issue's type, the reporter's choice of a kind or the form names.
func declared(issue thread.Issue, pack *specpack.Pack) (choice, bool) {
	sections := extract.Sections(issue.Body)
	for _, source := range []struct{ name, why string }{
		{issue.Type, byItsType},
		{cmp.Or(tickedKind(issue.Body), statedKind(sections)), "by the Issue type field"},
		{formUsed(issue.Title, sections, pack), "by the form used"},
	} {
		if category, ok := named(source.name, pack); ok {
			return choice{category, true, true, source.why}, true
		}
	}
	return choice{}, false
}

// named finds the category of a name, or else the first that means the same.
func named(name string, pack *specpack.Pack) (int, bool) {
	if specpack.Key(name) == "" {
		return 0, false
	}
	i := slices.IndexFunc(pack.Categories, func(c specpack.Category) bool { return c.Is(name) })
	wanted := purposeOf(name)
	if i < 0 && wanted != subject {
		i = slices.IndexFunc(pack.Categories, func(c specpack.Category) bool { return purposeOf(c.Name) == wanted })
	}
	return i, i >= 0
}

var (
	// option matches a check box, and takes its mark and its text up to any explanation.
	option = lazy.Regexp(`(?m)^[ \t>*+-]*[\[(] *([xX*✓✔√]?) *[\])] *([^\n(<=–—]{3,60}?)(?: *[(<=–—].*|[:.,] .*| - .*|\s*)$`)
	tag    = lazy.Regexp(`</?[a-z]+>|[*_` + "`" + `]`)
)

// tickedKind returns the one kind of issue that is ticked, in a list of kinds or on its own.
func tickedKind(body string) (kind string) {
	const opening, longestAlone = 6000, 2 // bytes, and words
	if !strings.ContainsAny(body, "[(") {
		return ""
	}
	var offered, ticked phrase.Cues
	for _, m := range option().FindAllStringSubmatch(snip.Head(body, opening), -1) {
		purpose := purposeOf(m[2])
		if purpose == subject || book.Says(m[2]).Has(attests) {
			continue
		}
		offered |= purpose
		if m[1] != "" {
			ticked, kind = ticked|purpose, m[2]
		}
	}
	alone := offered == ticked
	// A list of "Docs", "Installation" and "Performance" is one of areas.
	if ticked != purposeOf(kind) || !offered.Has(broad) || alone && len(words(kind)) > longestAlone {
		return ""
	}
	return kind
}

// statedKind returns the reporter's answer to "Issue type", if it is one answer.
func statedKind(sections []extract.Section) string {
	const longest, firstLines = 40, 10
	answer := func(label, text string) string {
		text, _, _ = strings.Cut(text, "\n\n")
		text = strings.TrimSpace(tag().ReplaceAllString(text, " "))
		cues := book.Cues(words(label))
		namesKind := cues.Has(kindLabel) || cues.Has(eitherKind) && !purposeOf(text).Has(problems)
		if !namesKind || len(text) > longest || strings.ContainsAny(text, "\n/|") || strings.Contains(text, "[ ]") {
			return ""
		}
		return text
	}
	var answers []string
	for _, s := range sections {
		answers = append(answers, answer(s.Heading, s.Text))
	}
	if len(sections) > 0 {
		for _, line := range strings.SplitN(markdown.Only(sections[0].Text, markdown.Prose), "\n", firstLines) {
			label, text, ok := strings.Cut(line, ":")
			if ok && len(label) <= longest {
				answers = append(answers, answer(tag().ReplaceAllString(label, " "), text))
			}
		}
	}
	return cmp.Or(answers...)
}

// formUsed returns the category of the template whose headings the body has. It
// is "" if none fits well, or if two of different categories fit alike.
func formUsed(title string, sections []extract.Section, pack *specpack.Pack) (category string) {
	has := map[string]bool{}
	for _, s := range sections {
		has[specpack.Key(s.Heading)] = true
	}
	best := 0
	for _, t := range pack.Templates {
		found := 0
		for _, heading := range t.Headings {
			if has[specpack.Key(heading)] {
				found++
			}
		}
		missing := len(t.Headings) - found
		prefix := specpack.Key(t.Title)
		if prefix != "" && strings.HasPrefix(specpack.Key(title), prefix) {
			found++
		}
		fit := 2*found - missing
		switch {
		case found < 2 || found < 2*missing:
		case fit > best:
			best, category = fit, t.Category
		case fit == best && t.Category != category:
			category = ""
		}
	}
	return category
}
