package learn

import (
	"math"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/docket/docket/triage/evidence/postings"
	"github.com/docket/docket/triage/evidence/terms"
	"github.com/docket/docket/triage/markdown"
	"github.com/docket/docket/triage/thread"
)

const (
	maxReply = 1500 // bytes; a longer one is no stock reply
	// maxDelay is the longest wait for a stock reply. A later one is about the wait, and not the report.
	maxDelay = 60 * 24 * time.Hour
	// reporter stands for the issue's author in a stored reply, as it does in a saved one.
	reporter = "{author}"
)

// replyStore is maintainers' first replies, and those with which they closed issues.
type replyStore struct {
	list   []reply // in order of time
	texts  postings.Lists[byte]
	labels postings.Lists[labelID] // those that went with each
}

type reply struct {
	place
	sketch sketch
	family int32 // the position of the first reply that is nearly the same
	first  bool
	move   uint8 // a position in moves
	closed uint8 // a position in closings
	dated  bool  // events show that the labels came with it; else they are all of the issue's
}

var (
	moves    = []Move{Ask, Duplicate, Fixed, Answer, Redirect, Accept}
	closings = []thread.Reason{"", thread.Completed, thread.NotPlanned, thread.Duplicate}
)

// wholeReply is a reply with its lists.
type wholeReply struct {
	reply
	text   []byte
	labels []labelID
}

func (u *update) addReplies(t thread.Thread) {
	first := true
	for _, c := range t.Comments {
		if !isReply(c, t.Issue) {
			continue
		}
		closes := closedWith(c, t.Issue)
		if !first && !closes {
			continue
		}
		text := withoutQuotes(c.Body, t.Author.Login)
		r := reply{place: place{c.CreatedAt.Unix(), int32(t.Number)}, first: first, dated: t.Events != nil}
		r.move = uint8(slices.Index(moves, moveOf(c, t.Issue)))
		if len(text) <= maxReply && c.CreatedAt.Sub(t.CreatedAt) <= maxDelay {
			r.sketch = sketchOf(text)
		}
		if r.sketch == (sketch{}) { // it only shows that the issue had another answer
			text = ""
		}
		if closes {
			r.closed = uint8(max(1, slices.Index(closings, t.Reason)))
		}
		u.replies = append(u.replies, wholeReply{r, []byte(text), u.labelsWith(c, t)})
		first = false
	}
}

// labelsWith returns the labels that people gave along with a comment, as far as that is known.
func (u *update) labelsWith(c thread.Comment, t thread.Thread) (ids []labelID) {
	for _, name := range everLabelled(t) {
		givenThen := slices.ContainsFunc(t.Events, func(e thread.Event) bool {
			return e.Kind == thread.Labeled && e.Name == name && near(e.At, c.CreatedAt) && e.Actor.Is(c.Author.Login)
		})
		if givenThen || t.Events == nil {
			ids = append(ids, u.idOf(label{name: name}))
		}
	}
	return ids
}

// withoutQuotes returns a comment less what it quotes or hides, with a placeholder for mentions of the reporter.
func withoutQuotes(comment, author string) string {
	text := markdown.Only(comment, markdown.Prose, markdown.Fence, markdown.Code)
	var out strings.Builder
	for field := range strings.SplitAfterSeq(strings.TrimSpace(text), "@") {
		login := field[:len(field)-len(strings.TrimLeftFunc(field, inLogin))]
		if out.Len() > 0 && login != "" && strings.EqualFold(login, author) {
			field = reporter + field[len(login):]
		}
		out.WriteString(field)
	}
	return out.String()
}

func inLogin(r rune) bool { return r == '-' || r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// with returns the store without some issues' replies, and with fresh ones.
func (s *replyStore) with(gone map[int32]bool, fresh []wholeReply) (next replyStore) {
	for i, r := range s.list {
		if !gone[r.number] {
			fresh = append(fresh, wholeReply{r, s.texts.At(i), s.labels.At(i)})
		}
	}
	slices.SortStableFunc(fresh, func(a, b wholeReply) int { return a.compare(b.place) })
	for _, r := range fresh {
		next.list = append(next.list, r.reply)
		next.texts.Append(r.text)
		next.labels.Append(r.labels)
	}
	next.findFamilies()
	return next
}

// findFamilies puts each reply in the family of an earlier one that is nearly the
// same. Only those that agree in some band of their sketches are compared.
func (s *replyStore) findFamilies() {
	type band struct {
		position int
		hashes   [2]uint16
	}
	latest := make(map[band]int, len(s.list))
	for i := range s.list {
		r := &s.list[i]
		r.family = int32(i)
		best := minAgreement - 1
		for at := 0; at < len(r.sketch) && r.sketch != (sketch{}); at += 2 {
			b := band{at, [2]uint16(r.sketch[at:])}
			earlier, ok := latest[b]
			if ok && r.sketch.agreement(s.list[earlier].sketch) > best {
				r.family, best = s.list[earlier].family, r.sketch.agreement(s.list[earlier].sketch)
			}
			latest[b] = i
		}
	}
}

// sketch is the MinHash of a text's pairs of words. The share of places at which
// two agree is about the share of pairs that their texts have in common.
type sketch [24]uint16

const minAgreement = 11

// sketchOf returns the zero sketch for a text that is too short to be worth offering.
func sketchOf(text string) (s sketch) {
	const minWords = 6
	words := plainWords(text)
	if len(words) < minWords {
		return s
	}
	for i := range s {
		least := terms.Term(math.MaxUint32)
		for w := 1; w < len(words); w++ {
			least = min(least, terms.Pair(terms.Pair(words[w-1], words[w]), terms.Term(i+1)))
		}
		s[i] = uint16(least)
	}
	return s
}

// plainWords returns a text's words without mentions, and with all numbers alike.
func plainWords(text string) (words []terms.Term) {
	for field := range strings.FieldsSeq(text) {
		word := bare(field)
		switch {
		case word == "" || field[0] == '@':
		case strings.ContainsAny(word, "0123456789"):
			words = append(words, terms.Name("0"))
		default:
			words = append(words, terms.Name(word))
		}
	}
	return words
}

// bare strips a word of the punctuation around it.
func bare(field string) string {
	return strings.TrimFunc(field, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func (s sketch) agreement(other sketch) (places int) {
	for i := range s {
		places += oneIf[int](s[i] == other[i])
	}
	return places
}

// NearlySame reports whether two replies are nearly word for word the same.
func NearlySame(a, b string) bool {
	s := sketchOf(a)
	return s != sketch{} && s.agreement(sketchOf(b)) >= minAgreement
}
