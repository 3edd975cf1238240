package conversation

import (
	"slices"
	"strconv"
	"strings"

	"github.com/docket/docket/triage/markdown"
	"github.com/docket/docket/triage/phrase"
	"github.com/docket/docket/triage/snip"
	"github.com/docket/docket/triage/thread"
)

// maxUnclaimed is how many of the bystanders' latest comments the author can point to.
const maxUnclaimed = 20

// pointer is what a comment by the author says of other people's comments.
type pointer struct {
	stated   string // their own words, less the questions
	requests string // those of the questions that ask somebody to do something
	asks     bool
	quoted   string
	cues     phrase.Cues
}

func pointerIn(comment string) pointer {
	comment = snip.Head(markdown.Newest(comment), maxSolvedText)
	said := markdown.Only(comment, markdown.Prose)
	cues := book.Says(said)
	if strings.HasPrefix(said, "^") || strings.ContainsAny(said, "☝👆⬆") {
		cues |= pointsBack
	}
	p := pointer{quoted: markdown.Only(comment, markdown.Quote), cues: cues}
	// "@dana did you find a way around it?" speaks to somebody, and says nothing of their comment.
	for line := range strings.Lines(said) {
		start := 0
		for _, s := range phrase.Sentences(line, 0, len(line)) {
			p.asks = p.asks || s.IsQuestion()
			switch {
			case !s.IsQuestion():
				p.stated += line[start:s.End] + "\n"
			case book.Cues(s.Words).Has(delegates):
				p.requests += line[start:s.End] + "\n"
			}
			start = s.End
		}
	}
	return p
}

// names reports whether a text mentions a login, or the name that it starts with: "Tom" for "tom-k".
func names(text, login string) bool {
	const shortestName = 3
	login = strings.ToLower(login)
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !phrase.InWord(r) && r != '-' && r != '_' && r != '@' })
	name, _, _ := strings.Cut(strings.TrimRight(login, "0123456789"), "-")
	// "the-fixer" and "test42" are not named by an ordinary word.
	isName := len(name) >= shortestName && strings.Contains(text, strings.ToUpper(name[:1])+name[1:]) && !commonWords.Has(name)
	return slices.Contains(words, "@"+login) || slices.Contains(words, login) || isName && slices.Contains(words, name)
}

// cites reports whether the author names a comment's writer, links to it or quotes it.
func (p pointer) cites(c thread.Comment) bool {
	first, _, _ := strings.Cut(strings.TrimLeft(p.quoted, "> \n"), "\n")
	quotes := strings.Contains(first, " ") && strings.Contains(c.Body, first) && (p.stated != "" || !p.asks)
	return quotes || names(p.stated, c.Author.Login) || strings.Contains(p.stated, "#issuecomment-"+strconv.FormatInt(c.ID, 10))
}

// chosen returns the comments that the author points to. "What he said" means
// whoever spoke last.
func (p pointer) chosen(comments []thread.Comment) []thread.Comment {
	if len(comments) == 0 || p.cues.Has(disowns) {
		return nil
	}
	chosen := slices.DeleteFunc(slices.Clone(comments), func(c thread.Comment) bool { return !p.cites(c) })
	if len(chosen) > 0 || !p.cues.Has(pointsBack) {
		return chosen
	}
	last := comments[len(comments)-1].Author
	return slices.DeleteFunc(slices.Clone(comments), func(c thread.Comment) bool { return !c.Author.Is(last.Login) })
}

// overhear keeps a bystander's comment until the author points to it. If they
// just have, as in "@tom will send the steps", it counts at once, and takes their turn.
func (s *State) overhear(c thread.Comment) {
	author := s.Participants[0]
	if author.stage == open && names(s.pointer.stated+s.pointer.requests, c.Author.Login) && !s.pointer.cues.Has(disowns) {
		s.count(c)
		author.speak(c)
		return
	}
	s.unclaimed = append(s.unclaimed[max(0, len(s.unclaimed)-maxUnclaimed+1):], c)
}

// claim counts the bystanders' comments that the author's comment points to, and reports whether there are any.
func (s *State) claim(comment string) bool {
	s.pointer = pointerIn(comment)
	chosen := s.pointer.chosen(s.unclaimed)
	for _, c := range chosen {
		s.count(c)
	}
	s.unclaimed = slices.DeleteFunc(s.unclaimed, func(c thread.Comment) bool { return s.claimed[c.ID] })
	return len(chosen) > 0
}

// count takes a bystander's comment for the author's answer.
func (s *State) count(c thread.Comment) {
	author := s.Participants[0]
	s.claimed[c.ID] = true
	s.Replies = append(s.Replies, Reply{c, author.asked, author.prompt})
}
