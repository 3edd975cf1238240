package agent

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/docket/docket/llm"
	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/card"
)

const (
	maxSteps       = 8     // model calls, the concluding one included
	researchTokens = 18000 // input tokens over all of them
)

type researchAnswer struct {
	Hypothesis string        `json:"hypothesis" jsonschema:"the likely cause in one or two sentences, or empty"`
	Files      []namedFile   `json:"files"`
	Issues     []namedIssue  `json:"issues"`
	Answers    []namedSource `json:"answers" jsonschema:"a passage that answers the reporter's question, if any"`
}

type namedFile struct {
	Path       string          `json:"path"`
	Line       int             `json:"line" jsonschema:"0 if unknown"`
	Why        string          `json:"why"`
	Confidence card.Confidence `json:"confidence"`
}

type namedIssue struct {
	Number    int            `json:"number"`
	Shared    string         `json:"shared" jsonschema:"exact words found in both issues, or empty"`
	Why       string         `json:"why"`
	Relevance card.Relevance `json:"relevance"`
}

type namedSource struct {
	Path  string `json:"path"`
	Quote string `json:"quote"`
}

// needless says why research would add nothing, or "" if it might.
func (c Case) needless() string {
	_, duplicate := c.Card.Duplicate()
	located := len(c.Card.Files) > 0 && c.Card.Files[0].Confidence == card.High
	switch {
	case c.Card.Decision == card.Redirect || c.category().Is(specpack.OffTopic):
		return "the report belongs elsewhere"
	case c.category().Is(specpack.Security):
		return "a security report is not researched in public"
	case c.Card.CategorySure && patterns().Request.MatchString(specpack.Key(c.Card.Category)):
		return "a plain request"
	case duplicate && located:
		return "the evidence is enough: a duplicate, and the file"
	}
	return ""
}

func (c Case) isInquiry() bool { return patterns().Inquiry.MatchString(specpack.Key(c.Card.Category)) }

// researchSchema has a place for an answer only if something was asked: a small model fills every list.
func (c Case) researchSchema() *llm.Schema {
	narrowings := []llm.Narrowing{
		llm.Enum("confidence", card.Low, card.Medium, card.High), llm.Enum("relevance", card.Weak, card.Related, card.Duplicate),
	}
	if !c.isInquiry() && !slices.ContainsFunc(c.said().texts, asks) {
		narrowings = append(narrowings, llm.Without("answers"))
	}
	return llm.SchemaFor[researchAnswer](string(Research), narrowings...)
}

func (t *turn) research(ctx context.Context, c Case, f *Findings) {
	if reason := c.needless(); reason != "" {
		t.skip(reason)
		return
	}
	const threadBytes = 5000
	shelf := newShelf(t.Team, c)
	request := t.request(Research, struct {
		Case
		Transcript, Ranked, Leads string
	}{c, c.transcript(threadBytes), t.ranked(c, true), shelf.leads(ctx)}, c.researchSchema())
	box := newToolbox(shelf, t.step.ID)
	request.Tools = box.offer()

	var answer researchAnswer
	stopped, err := t.converse(ctx, request, box, &answer)
	if err != nil {
		t.fail(err, rulesStand)
		return
	}
	facts := shelf.facts(t.Rubrics.Research, request.Messages[0].Text)
	f.Hypothesis = t.checked(ctx, "the hypothesis", answer.Hypothesis, statement, facts)
	f.Files = t.rankFiles(ctx, shelf, answer.Files, facts)
	f.Similar = t.rankIssues(ctx, shelf, answer.Issues, facts)
	f.Source = t.findSource(shelf, answer.Answers)

	result := card.Count(box.calls, "tool call") + stopped
	if f.Source.Path != "" {
		result += "; an answer in " + f.Source.Path
	}
	t.done(result + "; " + cmp.Or(f.Hypothesis, "no cause found"))
}

// converse is the tool loop. It says why, if it had to make the model conclude.
func (t *turn) converse(ctx context.Context, request llm.Request, box *toolbox, answer *researchAnswer) (stopped string, err error) {
	spent := 0
	for step := 1; ; step++ {
		reply, err := t.ask(ctx, request, answer)
		if err != nil || len(reply.Calls) == 0 {
			return stopped, err
		}
		spent += max(reply.Usage.InputTokens, request.Size()) // some servers count nothing
		results, fresh := box.run(ctx, reply.Calls)
		request.Messages = append(append(request.Messages, reply.Message), results...)
		switch {
		case !fresh:
			stopped = ", stopped going in circles"
		case step+1 == maxSteps:
			stopped = fmt.Sprintf(", stopped at %d steps", maxSteps)
		case spent+request.Size()*5/2 > researchTokens: // another step, and then a larger one to conclude
			stopped = ", stopped at the token budget"
		default:
			continue
		}
		request.Conclude = true
		request.Messages = append(request.Messages, llm.Message{Role: llm.User, Text: t.render("research.conclude", nil)})
	}
}

// findSource accepts a passage only from a file that was shown to the model, in words that it was shown.
func (t *turn) findSource(s *shelf, offered []namedSource) Passage {
	const shortestQuote, around = 12, 400
	for _, o := range offered {
		path := cleanPath(o.Path)
		seen := s.excerpts[path]
		if quote, ok := locate(o.Quote, seen); ok && len(quote) >= shortestQuote {
			at := strings.Index(seen, quote)
			return Passage{path, strings.ToValidUTF8(seen[max(0, at-around):min(len(seen), at+len(quote)+around)], "")}
		}
		t.remove("an answer", Quotes)
	}
	return Passage{}
}
