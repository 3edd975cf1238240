package history

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/docket/docket/triage/evidence/postings"
	"github.com/docket/docket/triage/evidence/terms"
	"github.com/docket/docket/triage/snip"
	"github.com/docket/docket/triage/thread"
)

// ownMarker is in each comment that docket posts. Those quote other issues, and
// would make them look alike.
const ownMarker = "<!-- SUPPORT_BOT_STATE"

// builder makes a segment from threads.
type builder struct {
	Segment
	reader   reader
	builders [fields]postings.Builder
}

func build(threads iter.Seq2[thread.Thread, error]) (Segment, error) {
	if threads == nil {
		return Segment{}, nil
	}
	var b builder
	last := math.MinInt
	for t, err := range threads {
		if err != nil {
			return Segment{}, err
		}
		if t.Number <= last {
			return Segment{}, fmt.Errorf("#%d came after #%d, out of order", t.Number, last)
		}
		if t.Number > math.MaxInt32 {
			return Segment{}, fmt.Errorf("#%d is too large for an issue's number", t.Number)
		}
		b.add(t)
		last = t.Number
	}
	return b.finish(), nil
}

func (b *builder) finish() Segment {
	for f := range fields {
		b.indexes[f] = b.builders[f].Index()
	}
	return b.Segment
}

func (b *builder) add(t thread.Thread) {
	features := b.reader.read(t.Title, t.Body)
	r := record{
		created: momentOf(t.CreatedAt), ending: endingOf(t), number: int32(t.Number), author: authorOf(t.Issue),
		scale: scaleOf(features), calls: b.reader.calls, titleOnly: !slices.ContainsFunc(features, feature.isBeyondTitle),
	}
	for _, f := range features {
		b.post(reportField, f.term, uint8(f.stored))
		r.failed = r.failed || f.kind.isError()
		if f.count[inTitle] > 0 {
			b.post(titleField, f.term, 0)
		}
	}
	title := uint8(digest(t.Title))
	for _, sentence := range b.reader.sentences {
		b.post(sentenceField, sentence, title)
	}
	b.addDiscussion(t)

	var words, commit, labels, excerpt string
	r.answer, words, commit = answerOf(t)
	b.answers.Append([]byte(words))
	b.commits.Append([]byte(commit))
	if len(t.Labels) > 0 {
		labels, excerpt = strings.Join(t.Labels, "\n"), Excerpt(t.Body)
		r.labelled, r.digest = true, digest(t.Title, excerpt)
	}
	b.titles.Append([]byte(t.Title))
	b.labels.Append([]byte(labels))
	b.excerpts.Append([]byte(excerpt))
	b.addRecord(r)
}

// post adds a term to the issue that is being added.
func (b *builder) post(in field, term terms.Term, value uint8) {
	b.builders[in].Add(term, postings.NewPosting(len(b.records), value))
}

// addDiscussion posts each term that people's comments add, once, with the
// comment that brought it. It also notes the issues that the thread refers to.
func (b *builder) addDiscussion(t thread.Thread) {
	links := withLinks(nil, snip.Head(t.Body, maxBody), momentOf(t.CreatedAt), t.Issue)
	var comments []comment
	added := int32(0)
	for _, c := range discussion(t) {
		at := momentOf(c.CreatedAt)
		for _, f := range b.reader.readMore(c.Body) {
			if f.kind != numeral {
				b.post(commentField, f.term, uint8(len(comments)))
				added++
			}
		}
		comments = append(comments, comment{at, discussionScale(added)})
		links = withLinks(links, snip.Head(c.Body, maxComment), at, t.Issue)
	}
	for _, l := range links {
		b.post(linkField, terms.Term(l.to), 0)
	}
	b.comments.Append(comments)
	b.links.Append(links)
}

// discussion is what people wrote about an issue, in order of time: their first
// comments, and the titles of the pull requests that name it.
func discussion(t thread.Thread) []thread.Comment {
	all := slices.DeleteFunc(slices.Clone(t.Comments), func(c thread.Comment) bool { return !byPerson(c) })
	for _, p := range t.Pulls {
		all = append(all, thread.Comment{Body: p.Title, CreatedAt: p.CreatedAt})
	}
	slices.SortStableFunc(all, func(a, b thread.Comment) int { return cmp.Compare(momentOf(a.CreatedAt), momentOf(b.CreatedAt)) })
	return all[:min(len(all), maxComments)]
}

func byPerson(c thread.Comment) bool { return !c.Author.Bot && !strings.Contains(c.Body, ownMarker) }
