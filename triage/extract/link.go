package extract

import (
	"path"
	"strings"

	"github.com/docket/docket/triage/lazy"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/phrase"
)

// firstLink returns the first URL in prose that fits, in lower case.
func (t *text) firstLink(fits func(url string) bool) (card.Field, bool) {
	for _, s := range t.prose() {
		for _, w := range s.Words {
			if w.Text == phrase.Link && fits(strings.ToLower(t.source[w.Start:w.End])) {
				return t.span(w.Start, w.End), true
			}
		}
	}
	return card.Field{}, false
}

func isPlayground(url string) bool {
	return !leadsNowhere(url) && containsAny(url, "sandbox.", "stackblitz.", "fiddle.", "codepen.", "jsbin.", "godbolt.", "replit.", "repl.it/", "wandbox.",
		"ideone.", "plnkr.", "://play.", "/play/", "/play?", "/play#", "playground", "/repl/", "/repl#", "colab.research.", "snack.expo.")
}

// isProject reports whether a link leads to somebody's files: a repository on any code host, a gist or an archive.
func isProject(url string) bool {
	hosted := containsAny(url, "://git", "://gist.", "://code.", "://bitbucket.", "://codeberg.", "sr.ht/", "dev.azure.")
	files := hasSuffix(url, ".zip", ".tar.gz", ".tgz") || hosted && !isDiscussion(url) && !containsAny(url, "/blob/", "/assets/", "/files/")
	return files && !isLog(url) && !leadsNowhere(url)
}

// isDiscussion reports whether a link leads to talk about code, or to its history.
func isDiscussion(url string) bool {
	return containsAny(url, "/issues/", "/pull/", "/merge_requests/", "/discussions/", "/commit/", "/compare/", "/releases", "/wiki", "stackoverflow.")
}

// nowhere matches an address that only its writer can open, one that is reserved for
// examples, a site's front page, a blank playground, and a path that is a placeholder.
var nowhere = lazy.Regexp(`(?i)^[<(\[]?(?:https?://)?(?:www\.)?(?:` +
	`(?:localhost|127\.0\.0\.1|0\.0\.0\.0|192\.168\.[\d.]+|(?:[\w.-]+\.)?example\.(?:com|org|net))(?:[:/]\S*)?` +
	`|(?:snack\.|play\.)?[\w-]+\.(?:com|org|net|io|dev|new|it|app|cn)(?:/|/new/?|/s/new|/s/|/edit/?|/pen/?)?|git(?:hub|lab)\.com/[\w-]+/?` +
	`|[\w.-]+\.\w+/(?:\S*/)?(?:your[\w-]*|user(?:name)?|owner|x{3,}|\.\.\.|todo|none)(?:/[\w.-]*)?` +
	`)[>)\].,]?$|^https?://(?:[\w-]*|[\w.-]+\.(?:test|invalid|local|localhost|internal))(?:[:/]\S*)?$`)

func leadsNowhere(address string) bool {
	return containsAny(address, ".", "/", "localhost") && nowhere().MatchString(address)
}

// isHomePage reports whether a value is only the address of the project's own repository.
func isHomePage(value, product string) bool {
	value = strings.ToLower(strings.TrimSuffix(value, "/"))
	return product != "" && isProject(value) && !strings.Contains(value, " ") && strings.Count(value, "/") == 4 && path.Base(value) == strings.ToLower(product)
}

// findLinkedReproducer finds a playground, or a link that is offered as a way to see the problem.
func findLinkedReproducer(t *text) (card.Field, bool) {
	const fewWords = 6
	for _, s := range t.prose() {
		for _, w := range s.Words {
			if w.Text != phrase.Link {
				continue
			}
			url := strings.ToLower(t.source[w.Start:w.End])
			offered := s.cues.Has(reproduces|showsExample) || len(s.Words) <= fewWords || projectWords.In(s.Words) || containsAny(path.Base(url), "repro", "-bug", "-issue", "mcve")
			if isPlayground(url) || offered && isProject(url) {
				return t.span(w.Start, w.End), true
			}
		}
	}
	return card.Field{}, false
}

func isLog(url string) bool {
	return hasSuffix(url, ".log", "log.txt", "logs.txt", "logs.zip") || strings.Contains(url, "/actions/runs/")
}

func isRecording(url string) bool {
	return hasSuffix(url, ".gif", ".mp4", ".mov", ".webm") || containsAny(url, "asciinema.org/a/", "loom.com/share/")
}

func isPicture(url string) bool {
	return isRecording(url) || hasSuffix(url, ".png", ".jpg", ".jpeg", ".webp") || containsAny(url, "/assets/", "user-images.", "imgur.com/")
}

func findScreenshot(t *text) (card.Field, bool) { return t.firstLink(isPicture) }

// findLocation finds the page or file of the documentation that a report is about.
func findLocation(t *text) (card.Field, bool) {
	if found, ok := t.firstLink(func(url string) bool {
		return containsAny(url, "doc", "/wiki", "/guide", "/manual", "/reference", "/api/", "/tutorial", "readme", ".md", ".rst", ".html")
	}); ok {
		return found, true
	}
	for _, s := range t.prose() {
		for i, w := range s.Words {
			if w.Text == "readme" || w.Text == "changelog" || hasSuffix(w.Text, ".md", ".mdx", ".rst", ".adoc") {
				found := t.inContext(s, i, i+1)
				found.Value = t.source[s.Start+strings.LastIndexAny(t.source[s.Start:w.Start], " \n`([\"'")+1 : w.End]
				return found, true
			}
		}
	}
	return t.saying(namesPage)
}
