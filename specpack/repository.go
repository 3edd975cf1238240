package specpack

import (
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/docket/docket/triage/lazy"
	"github.com/docket/docket/triage/snip"
)

const templatesDir = ".github/ISSUE_TEMPLATE"

// Where GitHub looks, in its order.
var (
	plainTemplates   = []string{".github/ISSUE_TEMPLATE.md", ".github/issue_template.md"}
	securityPolicies = []string{".github/SECURITY.md", "SECURITY.md", "docs/SECURITY.md"}
)

// InheritedPaths returns the paths that a repository takes from its owner's
// ".github" repository: the templates and the security policy, if it has none of its own.
func InheritedPaths(repo fs.FS) (paths []string) {
	own := folder{fsys: repo, problems: new(Problems)}
	if !hasTemplates(own) {
		paths = append([]string{templatesDir}, plainTemplates...)
	}
	if firstThere(own, securityPolicies) == "" {
		paths = append(paths, securityPolicies...)
	}
	return paths
}

func hasTemplates(repo folder) bool {
	return firstThere(repo, append([]string{templatesDir}, plainTemplates...)) != ""
}

// readRepository fills in the pack's contacts, and returns the issue templates.
// These files are not the pack's, so nothing wrong with them is fatal.
func (p *Pack) readRepository(src Sources, problems *Problems) []template {
	if src.Repo == nil {
		return nil
	}
	var found Problems
	repo := folder{fsys: src.Repo, problems: &found}
	policies := repo
	if src.Inherited != nil && firstThere(policies, securityPolicies) == "" {
		policies.fsys = src.Inherited
	}
	if src.Inherited != nil && !hasTemplates(repo) {
		repo.fsys = src.Inherited
	}
	var templates []template
	if dir, ok := repo.sub(templatesDir); ok {
		for _, name := range dir.list(".") {
			stem, ext := splitExt(name)
			if strings.EqualFold(stem, "config") && isYAML(ext) {
				p.readContacts(dir, name)
			} else if t, ok := readTemplate(dir, name); ok {
				templates = append(templates, t)
			}
		}
	}
	if name := firstThere(repo, plainTemplates); name != "" {
		if t, ok := readTemplate(repo, name); ok {
			templates = append(templates, t)
		}
	}
	p.Support = supportAddress(p.Contacts, templates)
	p.SecurityPolicy = firstThere(policies, securityPolicies)
	if p.SecurityPolicy != "" && p.SecurityContact == "" {
		policy, _ := policies.read(p.SecurityPolicy)
		p.SecurityContact = reportingAddress(policy)
	}
	for _, problem := range found {
		if problem.Fatal {
			*problems = append(*problems, Problem{File: problem.File, Line: problem.Line, Message: problem.Message + " (skipped)"})
		}
	}
	return templates
}

func firstThere(repo folder, names []string) string {
	for _, name := range names {
		if _, _, err := repo.resolve(name); err == nil {
			return name
		}
	}
	return ""
}

func readTemplate(dir folder, name string) (template, bool) {
	stem, ext := splitExt(path.Base(name))
	if !isYAML(ext) && ext != ".md" || isPaperwork(name) {
		return template{}, false
	}
	text, ok := dir.read(name)
	if !ok {
		return template{}, false
	}
	t := template{file: stem}
	if isYAML(ext) {
		ok = t.readForm(dir.at(name), text)
	} else {
		ok = t.readMarkdown(dir.at(name), text)
	}
	t.purpose = t.guessPurpose()
	return t, ok
}

func (p *Pack) readContacts(dir folder, name string) {
	text, ok := dir.read(name)
	if !ok {
		return
	}
	config, ok := parseYAML(dir.at(name), text)
	if !ok {
		return
	}
	config.pick(keys{"contact_links": func(links value) {
		for _, link := range links.items() {
			var c Contact
			link.pick(keys{"name": to(&c.Name, value.oneLine), "url": to(&c.URL, value.text), "about": to(&c.About, value.oneLine)})
			switch {
			case !isLink(c.URL):
				link.fail("the contact link has no http, https or mailto address")
			case PurposeOf(c.Name) != Security && !strings.Contains(c.URL, "/security/"):
				p.Contacts = append(p.Contacts, c)
			case p.SecurityContact == "":
				p.SecurityContact = strings.TrimPrefix(c.URL, "mailto:")
			}
		}
	}})
}

func isLink(address string) bool {
	u, err := url.Parse(address)
	return err == nil && slices.Contains([]string{"http", "https", "mailto"}, u.Scheme) && !strings.ContainsAny(address, " <>")
}

var addresses = lazy.Regexp(`https?://[^\s<>()\[\]"'*` + "`" + `]+|[\w.+-]+@[\w-]+(\.[\w-]+)+`)

// reportingAddress finds where a security policy wants reports: a private
// advisory, an e-mail address or a reporting site. Other links are more often
// background reading, and the policy itself is then the better pointer.
func reportingAddress(policy string) string {
	found := addresses().FindAllString(policy, -1)
	isMail := func(a string) bool { return !strings.Contains(a, "://") }
	holds := func(a string, parts ...string) bool { return snip.Contains(strings.ToLower(a), parts...) }
	for _, fits := range []func(string) bool{
		func(a string) bool { return holds(a, "/security/advisories/new") },
		func(a string) bool { return isMail(a) && holds(a, "secur", "vuln", "psirt") && !holds(a, "announce") },
		func(a string) bool { return holds(a, "hackerone.com/", "bugcrowd.com/", "tidelift.com/security") },
		func(a string) bool { return isMail(a) && len(found) == 1 },
	} {
		i := slices.IndexFunc(found, fits)
		if i >= 0 {
			return strings.TrimRight(found[i], ".,;:!")
		}
	}
	return ""
}
