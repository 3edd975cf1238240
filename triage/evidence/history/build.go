package history

import (
	"fmt"
	"iter"
	"math"
	"strings"

	"github.com/docket/docket/triage/evidence/postings"
	"github.com/docket/docket/triage/thread"
)

// ownMarker is in each comment that docket posts. Those quote other issues, and
// would make them look alike.
const ownMarker = "<!-- SUPPORT_BOT_STATE"

// builder makes a segment from threads.
type builder struct {
	Segment
	reader  reader
	indexes struct{ reports, sentences, discussions postings.Builder }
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
	b.reports = b.indexes.reports.Index()
	b.sentences = b.indexes.sentences.Index()
	b.discussions = b.indexes.discussions.Index()
	return b.Segment
}

func (b *builder) add(t thread.Thread) {
	doc := len(b.records)
	features := b.reader.read(t.Title, t.Body)
	r := record{
		created: momentOf(t.CreatedAt), ending: endingOf(t),
		number: int32(t.Number), author: authorOf(t.Issue), scale: scaleOf(features), traced: traced(features),
	}
	for _, f := range features {
		b.indexes.reports.Add(f.term, postings.NewPosting(doc, uint8(f.stored)))
	}
	title := uint8(digest(t.Title))
	for _, sentence := range b.reader.sentences {
		b.indexes.sentences.Add(sentence, postings.NewPosting(doc, title))
	}

	// Each term that the discussion adds is posted once, with the comment that brought it.
	var dates []moment
	for _, c := range t.Comments {
		if len(dates) == maxComments || c.Author.Bot || strings.Contains(c.Body, ownMarker) {
			continue
		}
		for _, f := range b.reader.readMore(c.Body) {
			if f.kind.discussed() {
				b.indexes.discussions.Add(f.term, postings.NewPosting(doc, uint8(len(dates))))
			}
		}
		dates = append(dates, momentOf(c.CreatedAt))
	}

	var labels, excerpt string
	if len(t.Labels) > 0 {
		labels, excerpt = strings.Join(t.Labels, "\n"), Excerpt(t.Body)
		r.labelled, r.digest = true, digest(t.Title, excerpt)
	}
	b.records = append(b.records, r)
	b.titles.Append([]byte(t.Title))
	b.labels.Append([]byte(labels))
	b.excerpts.Append([]byte(excerpt))
	b.comments.Append(dates)
}
