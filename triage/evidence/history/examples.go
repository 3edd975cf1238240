package history

import (
	"bytes"
	"hash/crc32"
	"strings"

	"github.com/docket/docket/triage/markdown"
	"github.com/docket/docket/triage/snip"
	"github.com/docket/docket/triage/thread"
)

// Labels have no dates. A replay sees only earlier issues, but with the labels
// that they have now.

// Example is a labelled issue to learn from.
type Example struct {
	Number int
	Class  int
	Digest uint32 // changes when its title or excerpt does
}

// Examples returns the issues that their labels put in a class, newest first, and
// never the issue itself. classOf gets those of an issue's labels that are among
// the wanted ones, and is negative if they give no class.
func (ix *Index) Examples(issue thread.Issue, replay bool, wanted []string, classOf func(labels []string) int) (examples []Example) {
	ix.mu.RLock()
	defer ix.mu.RUnlock()
	v := ix.view(issue, replay)
	classes := map[string]int{"": -1}
	var found []byte // this runs for each issue, so it allocates nothing
	for doc, r := range v.newestFirst() {
		if !r.labelled {
			continue
		}
		found = found[:0]
		for label := range bytes.SplitSeq(v.labels(doc), []byte("\n")) {
			for _, w := range wanted {
				if len(w) == len(label) && bytes.EqualFold(label, []byte(w)) {
					found = append(append(found, '\n'), w...)
				}
			}
		}
		class, known := classes[string(found)]
		if !known {
			class = classOf(strings.Split(string(found[1:]), "\n"))
			classes[string(found)] = class
		}
		if class >= 0 {
			examples = append(examples, Example{int(r.number), class, r.digest})
		}
	}
	return examples
}

// Text returns an example's title and the Excerpt of its body.
func (ix *Index) Text(e Example) (title, excerpt string) {
	ix.mu.RLock()
	defer ix.mu.RUnlock()
	for _, s := range []*Segment{&ix.contents.delta, &ix.contents.Base} {
		if at, ok := s.find(int32(e.Number)); ok {
			return string(s.titles.At(at)), string(s.excerpts.At(at))
		}
	}
	return "", ""
}

// Excerpt is as much of a body as the index keeps to learn from: its opening
// prose without check boxes, and the first and last lines of each block of code.
func Excerpt(body string) string {
	const maxExcerpt, maxLine, firstLines = 3000, 1000, 3
	var out strings.Builder
	write := func(line string) {
		if line != "" && out.Len() < maxExcerpt {
			out.WriteString(snip.Head(line, maxLine) + "\n")
		}
	}
	codeLines, last := 0, ""
	for line := range markdown.Lines(snip.Head(body, maxBody)) {
		switch {
		case strings.TrimSpace(line.Text) == "" || line.Kind == markdown.Hidden || isCheckBox(line.Text):
		case line.Kind != markdown.Code:
			write(last)
			write(line.Text)
			codeLines, last = 0, ""
		case codeLines < firstLines:
			write(line.Text)
			codeLines++
		default:
			last = line.Text
		}
	}
	write(last)
	return out.String()
}

func digest(texts ...string) uint32 { return crc32.ChecksumIEEE([]byte(strings.Join(texts, "\n"))) }
