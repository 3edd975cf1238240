package extract

import (
	"cmp"
	"path"
	"strings"

	"github.com/docket/docket/triage/lazy"
	"github.com/docket/docket/triage/snip"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/phrase"
)

// firstLink returns the first URL in prose that fits, in lower case.
func (t *text) firstLink(fits func(url string) bool) card.Field {
	return t.firstLinkIn(func(_ sentence, url string) bool { return fits(url) })
}

func (t *text) firstLinkIn(fits func(s sentence, url string) bool) card.Field {
	for _, s := range t.prose() {
		for _, w := range s.Words {
			if w.Text == phrase.Link && fits(s, strings.ToLower(t.source[w.Start:w.End])) {
				return t.span(w.Start, w.End)
			}
		}
	}
	return card.Field{}
}

func isPlayground(url string) bool {
	return !leadsNowhere(url) && snip.Contains(url, "sandbox.", "stackblitz.", "fiddle.", "codepen.", "jsbin.", "godbolt.", "replit.", "repl.it/", "wandbox.",
		"ideone.", "plnkr.", "://play.", "/play/", "/play?", "/play#", "playground", "/repl/", "/repl#", "colab.research.", "snack.expo.")
}

// isProject reports whether a link leads to somebody's files: a repository on any code host, a gist or an archive.
func isProject(url string) bool {
	hosted := snip.Contains(url, "://git", "://gist.", "://code.", "://bitbucket.", "://codeberg.", "sr.ht/", "dev.azure.")
	files := snip.HasSuffix(url, ".zip", ".tar.gz", ".tgz") || hosted && !isDiscussion(url) && !snip.Contains(url, "/blob/", "/assets/", "/files/")
	return files && !isLog(url) && !leadsNowhere(url)
}

// isDiscussion reports whether a link leads to talk about code, or to its history.
func isDiscussion(url string) bool {
	return snip.Contains(url, "/issues/", "/pull/", "/merge_requests/", "/discussions/", "/commit/", "/compare/", "/releases", "/wiki", "stackoverflow.")
}

// nowhere matches an address that only its writer can open, one that is reserved for
// examples, a site's front page, a blank playground, and a path that is a placeholder.
var nowhere = lazy.Regexp(`(?i)^[<(\[]?(?:https?://)?(?:www\.)?(?:` +
	`(?:localhost|(?:127|0|10|192\.168|172\.\d+)(?:\.\d+){2,3}|(?:[\w.-]+\.)?example\.(?:com|org|net))(?:[:/]\S*)?` +
	`|(?:snack\.|play\.)?[\w-]+\.(?:com|org|net|io|dev|new|it|app|cn)(?:/|/new/?|/s/new|/s/|/edit/?|/pen/?)?|git(?:hub|lab)\.com/[\w-]+/?` +
	`|[\w.-]+\.\w+/(?:\S*/)?(?:your[\w-]*|user(?:name)?|owner|x{3,}|\.\.\.|todo|none|issues/new)(?:/[\w.-]*)?` +
	`)[>)\].,]?$|^file:|^https?://(?:[\w-]*|[\w.-]+\.(?:test|invalid|local|localhost|internal))(?:[:/]\S*)?$`)

func leadsNowhere(address string) bool {
	return snip.Contains(address, ".", "/", "localhost") && nowhere().MatchString(address)
}

// isHomePage reports whether a value is only the address of the project's own repository.
func isHomePage(value, product string) bool {
	value = strings.ToLower(strings.TrimSuffix(value, "/"))
	return strings.Count(value, "/") == 4 && path.Base(value) == strings.ToLower(product) && isProject(value)
}

// findLinkedReproducer finds a playground, or a link that is offered as a way to see the problem.
func findLinkedReproducer(t *text) card.Field {
	const fewWords = 6
	return t.firstLinkIn(func(s sentence, url string) bool {
		offered := s.cues.Has(reproduces|showsExample) || len(s.Words) <= fewWords || projectWords.In(s.Words) || strings.Contains(url, "repro")
		return isPlayground(url) || offered && isProject(url)
	})
}

func isLog(url string) bool {
	return snip.HasSuffix(url, ".log", "log.txt", "logs.txt", "logs.zip") || strings.Contains(url, "/actions/runs/")
}

func isRecording(url string) bool {
	return snip.HasSuffix(url, ".gif", ".mp4", ".mov", ".webm") || snip.Contains(url, "asciinema.org/a/", "loom.com/share/")
}

func isPicture(url string) bool {
	return isRecording(url) || snip.HasSuffix(url, ".png", ".jpg", ".jpeg", ".webp") || snip.Contains(url, "/assets/", "user-images.", "imgur.com/")
}

// docFile is the path of a file of documentation, within a sentence.
var docFile = lazy.Regexp(`(?i)[\w./-]*\w\.(?:mdx?|rst|adoc)\b|\b(?:readme|changelog)\b`)

// findLocation finds the page or file of the documentation that a report is about.
func findLocation(t *text) card.Field {
	file := t.firstSentence(func(s sentence) bool { return docFile().MatchString(t.source[s.Start:s.End]) })
	file.Value = docFile().FindString(file.Value)
	page := t.firstLink(func(url string) bool {
		return snip.Contains(url, "doc", "/wiki", "/guide", "/manual", "/reference", "/api/", "/tutorial", "readme", ".md", ".rst", ".html")
	})
	return cmp.Or(page, file, t.saying(namesPage))
}

// LinksToMore reports whether a text links to something that could tell more
// than it does. A picture does not count, nor a link that leads nowhere.
func LinksToMore(text, product string) bool {
	return exists(asWritten(text).firstLink(func(url string) bool { return !leadsNowhere(url) && !isHomePage(url, product) && !isPicture(url) }))
}
