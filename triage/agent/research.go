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
	"github.com/docket/docket/triage/snip"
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

// skipReason says why research would add nothing, or "" if it might.
func (c Case) skipReason() string {
	_, duplicate := c.Card.Duplicate()
	located := len(c.Card.Files) > 0 && c.Card.Files[0].Confidence == card.High
	switch {
	case c.Card.Decision == card.Redirect || c.category().Is(specpack.OffTopic):
		return "the report belongs elsewhere"
	case c.category().Is(specpack.Security):
		return "a security report is not researched in public"
	case c.Card.CategorySure && specpack.PurposeOf(c.Card.Category) == specpack.Feature:
		return "a plain request"
	case duplicate && located:
		return "the evidence is enough: a duplicate, and the file"
	}
	return ""
}

func (c Case) isInquiry() bool {
	purpose := specpack.PurposeOf(c.Card.Category)
	return purpose == specpack.Question || purpose == specpack.Docs
}

// researchSchema has a place for an answer only if something was asked: a small model fills every list.
func (c Case) researchSchema() *llm.Schema {
	narrowings := []llm.Narrowing{
		llm.Enum("confidence", card.Low, card.Medium, card.High), llm.Enum("relevance", card.Weak, card.Related, card.Duplicate),
	}
	if !c.isInquiry() && !slices.ContainsFunc(c.participantText().texts, asks) {
		narrowings = append(narrowings, llm.Without("answers"))
	}
	return llm.SchemaFor[researchAnswer](string(Research), narrowings...)
}

func (w *worker) research(ctx context.Context, repo *reader, f *Findings) {
	c := repo.Case
	reason := c.skipReason()
	if reason != "" {
		w.skip(reason)
		return
	}
	const threadBytes = 5000
	request := w.request(Research, struct {
		Case
		Transcript, Ranked, Leads string
	}{c, c.transcript(threadBytes), w.ranked(c, true), repo.openBest(ctx)}, c.researchSchema())
	box := newToolbox(repo, w.step.ID)
	request.Tools = box.offer()

	var answer researchAnswer
	stopped, err := w.converse(ctx, request, box, &answer)
	if err != nil {
		w.fail(err, rulesStand)
		return
	}
	check := repo.checker(w.Rubrics.Research, request.Messages[0].Text)
	f.Hypothesis = w.checked(ctx, "the hypothesis", snip.Flat(answer.Hypothesis), statement, check)
	f.Files = w.rankFiles(ctx, repo, answer.Files, check)
	f.Similar = w.rankIssues(ctx, repo, answer.Issues, check)
	f.Source = w.findSource(repo, answer.Answers)

	result := card.Count(box.calls, "tool call") + stopped
	if f.Source.Path != "" {
		result += "; an answer in " + f.Source.Path
	}
	w.done(result + "; " + cmp.Or(f.Hypothesis, "no cause found"))
}

// converse is the tool loop. It says why, if it had to make the model conclude.
func (w *worker) converse(ctx context.Context, request llm.Request, box *toolbox, answer *researchAnswer) (stopped string, err error) {
	spent := 0
	for step := 1; ; step++ {
		reply, err := w.ask(ctx, request, answer)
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
		case spent+request.Size()*5/2 > researchTokens: // no room for one more step and a conclusion
			stopped = ", stopped at the token budget"
		default:
			continue
		}
		request.Conclude = true
		request.Messages = append(request.Messages, llm.Message{Role: llm.User, Text: w.render("research.conclude", nil)})
	}
}

// findSource accepts a passage only from a file that was shown to the model, in words that it was shown.
func (w *worker) findSource(r *reader, offered []namedSource) Passage {
	const shortestQuote, around = 12, 400
	for _, o := range offered {
		path := cleanPath(o.Path)
		seen := r.excerpts[path]
		quote, ok := locate(o.Quote, seen)
		if ok && len(quote) >= shortestQuote {
			at := strings.Index(seen, quote)
			return Passage{path, strings.ToValidUTF8(seen[max(0, at-around):min(len(seen), at+len(quote)+around)], "")}
		}
		w.remove("an answer", Quotes)
	}
	return Passage{}
}
