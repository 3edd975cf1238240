package suspect

import (
	"cmp"
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/docket/docket/triage/evidence/terms"
	"github.com/docket/docket/triage/markdown"
	"github.com/docket/docket/triage/snip"
	"github.com/docket/docket/triage/stack"
)

// Limits on a query, which keep a huge report as quick as a usual one.
const (
	maxQueryText = 32 << 10 // bytes
	maxWords     = 80
	maxPairs     = 400
	maxMentions  = 1000
	maxFrames    = 200
	maxCitations = 10
)

// A query is what an issue says that can point to a file.
type query struct {
	words     []*word // heaviest first
	pairs     []*word // of adjacent words; heaviest first
	byTerm    map[terms.Term]*word
	mentions  []*mention
	frames    []stack.Frame  // innermost first
	citations []string       // issue numbers and commit ids
	phrases   [][]terms.Term // the pairs of each line, in order
	aboutDocs bool           // so says the title
}

type word struct {
	term     terms.Term
	text     string
	compound bool
	inTitle  bool
	count    float32 // in the body, where some places count for less
	weight   float32
}

// A mention is a run of names, such as a path or config.Loader.load.
type mention struct {
	parts  []string
	isPath bool
	isCode bool // in backticks, called or dotted
}

func newMention(text string) *mention {
	parts := strings.Split(strings.ReplaceAll(text, `\`, "/"), "/")
	folders, last := parts[:len(parts)-1], strings.ReplaceAll(parts[len(parts)-1], "->", ".")
	names := strings.FieldsFunc(last, func(c rune) bool { return strings.ContainsRune(".#:", c) })
	isClass := len(folders) > 0 && !strings.Contains(text, "/") // PHP's Kiln\Probe
	return &mention{parts: append(folders, names...), isPath: strings.Contains(text, "/"), isCode: len(names) > 1 || isClass}
}

var patterns = sync.OnceValue(func() (p struct{ version, mention, docs, citation *regexp.Regexp }) {
	p.version = regexp.MustCompile("^[-*\\s]*[\\w .()*/-]{1,30}[:=\\s][\\s*`\"'v^]*(\\d+\\.\\d+|None$)")
	p.mention = regexp.MustCompile(`[A-Za-z_$][\w$]*(?:(?:[./\\#-]|::|->)[\w$]+|/[[(]+[\w.-]+[\])]+)*`)
	p.docs = regexp.MustCompile(`(?i)\b(?:docs|documentation|readme|typo)\b`)
	p.citation = regexp.MustCompile(`(?:#|/pull/|/issues/)(\d{2,})\b|\b([0-9a-f]{7,40})\b`)
	return p
})

// fillerWords are common in any report, and so say little even where code seldom has them.
//
//go:embed filler.txt
var fillerWords string

var filler = sync.OnceValue(func() map[terms.Term]bool { return terms.Set(fillerWords) })

func (s *Snapshot) parse(title, body string) *query {
	r := reader{Snapshot: s, query: query{byTerm: map[terms.Term]*word{}}, seen: map[string]*mention{}}
	r.frames = stack.Frames(body)
	title, body = snip.Head(title, maxLine), body[:min(len(body), maxQueryText)]
	r.readWords(title, 0, true)
	r.readMentions(title)
	r.aboutDocs = patterns().docs.MatchString(title)
	r.readBody(body)

	for _, groups := range patterns().citation.FindAllStringSubmatch(title+"\n"+markdown.Only(body, markdown.Prose, markdown.Quote), maxCitations) {
		r.citations = append(r.citations, groups[1]+groups[2])
	}
	slices.SortStableFunc(r.frames, func(a, b stack.Frame) int { return a.Depth - b.Depth })
	r.frames = r.frames[:min(len(r.frames), maxFrames)]
	r.words, r.pairs = heaviest(r.words, maxWords), heaviest(r.pairs, maxPairs)
	return &r.query
}

// A reader makes a query.
type reader struct {
	*Snapshot
	query
	seen map[string]*mention
}

// readBody counts prose for more than code, the start for more than the end,
// and a frame for more than its callers.
func (r *reader) readBody(body string) {
	frames := r.frames
	read := float32(0)
	for line := range markdown.Lines(body) {
		text := strings.TrimSpace(line.Text)
		for len(frames) > 0 && frames[0].End <= line.Offset {
			frames = frames[1:]
		}
		isFrame := len(frames) > 0 && frames[0].Offset <= line.Offset
		if !isFrame && r.isBoilerplate(line, text) {
			continue
		}
		count := 1 / (1 + read/400)
		switch {
		case isFrame:
			count /= float32(1 + 2*frames[0].Depth)
		case line.Kind == markdown.Code || line.Indented():
			count *= 0.5
		}
		r.readWords(text, count, false)
		if !isFrame {
			r.readMentions(text)
		}
		read += float32(len(text))
	}
}

// isBoilerplate knows headings, the lines of the repository's templates, and lists of versions.
func (r *reader) isBoilerplate(line markdown.Line, text string) bool {
	short := len(text) < 80
	heading := strings.HasPrefix(text, "#") || strings.HasPrefix(text, "**") && strings.HasSuffix(text, "**")
	return text == "" || line.Kind == markdown.Hidden || line.Kind == markdown.Fence ||
		short && heading && line.Kind == markdown.Prose ||
		short && !strings.Contains(text, " = ") && patterns().version.MatchString(text) ||
		len(r.content.Lookup(templateTerm(text))) > 0
}

func (r *reader) readWords(line string, count float32, inTitle bool) {
	add := func(list *[]*word, token terms.Token) {
		w := r.byTerm[token.Term]
		if w == nil {
			w = &word{term: token.Term, text: token.Text, compound: token.Compound, inTitle: inTitle}
			r.byTerm[token.Term], *list = w, append(*list, w)
		}
		w.count += count
	}
	var last terms.Token
	var phrase []terms.Term
	for token := range terms.Tokens(line) {
		add(&r.words, token)
		if token.Compound {
			continue
		}
		if last.Term != 0 {
			phrase = append(phrase, terms.Pair(last.Term, token.Term))
			add(&r.pairs, terms.Token{Term: phrase[len(phrase)-1]})
			// "time zone" may mean timezone.py.
			gap := line[last.Offset+len(last.Text) : token.Offset]
			if gap == " " || gap == "-" || gap == "." {
				joined := last.Text + token.Text
				if len(r.names.Lookup(terms.Name(joined))) > 0 {
					add(&r.words, terms.Token{Term: terms.Name(joined), Text: joined})
				}
			}
		}
		last = token
	}
	r.phrases = append(r.phrases, phrase)
}

func (r *reader) readMentions(line string) {
	end, backticks := 0, 0
	for _, at := range patterns().mention.FindAllStringIndex(line, maxMentions) {
		backticks += strings.Count(line[end:at[0]], "`")
		end = at[1]
		text := line[at[0]:end]
		m := r.seen[text]
		if m == nil {
			m = newMention(text)
			r.seen[text] = m
			if len(r.mentions) < maxMentions {
				r.mentions = append(r.mentions, m)
			}
		}
		m.isCode = m.isCode || backticks%2 == 1 || strings.HasPrefix(line[end:], "(")
	}
}

// heaviest weighs words, and keeps those that weigh most.
func heaviest(words []*word, limit int) []*word {
	for _, w := range words {
		w.weight = 3 * w.count / (w.count + 2) // repeats count for ever less
		if w.inTitle {
			w.weight += 1.7
		}
		if w.compound {
			w.weight *= 0.4 // its parts count too
		}
		if filler()[w.term] {
			w.weight *= 0.3
		}
	}
	slices.SortStableFunc(words, func(a, b *word) int { return cmp.Compare(b.weight, a.weight) })
	return words[:min(len(words), limit)]
}
