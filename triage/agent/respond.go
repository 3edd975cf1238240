package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/docket/docket/llm"
	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/conversation"
)

// Request is what the maintainer wants of a draft.
type Request struct {
	Instruction string // what to change, if anything
	Current     string // the draft as it stands, for an instruction
	Unattended  bool   // nobody will read it, so only words that the Critic passed may go out
	// OnWording gets checked wording: partial while it streams, and once whole before the Critic reads it.
	OnWording func(card.Wording)
}

// The parts are in the order in which a reader meets them, which is the order in which they stream.
type responseAnswer struct {
	Opening   string          `json:"opening,omitempty"`
	Summary   string          `json:"summary,omitempty"`
	Answer    string          `json:"answer,omitempty"`
	Questions []askedQuestion `json:"questions,omitempty"`
	NextSteps []string        `json:"next_steps,omitempty"`
	Closing   string          `json:"closing,omitempty"`
}

type askedQuestion struct {
	Field string `json:"field"`
	Text  string `json:"text"`
}

var errNoWording = errors.New("the model gave no words that this draft can use; edit it by hand")

// extraField is what a model calls a question that an instruction called for.
const extraField = "(extra)"

// commission is the draft that is wanted, as Response's prompt sees it.
type commission struct {
	Case
	Request
	Findings   Findings
	Parts      []string
	Asked      []specpack.Field
	Playbook   string
	Transcript string
	Evidence   string
}

// Respond words a draft: Response writes, the rule checks remove what fails,
// and the Critic marks the rest, which is refined once if it falls short.
// Zero wording keeps the templates' words. If the model fails, that is what
// comes back, with a warning unless f gave one. The error is the context's, or
// says that an instruction was not carried out, which templates cannot do.
func (t *Team) Respond(ctx context.Context, c Case, f Findings, r Request) (card.Wording, []string, error) {
	run := cmp.Or(f.problems, &problems{})
	wording := t.respond(ctx, t.commission(c, f, r), run)
	if ctx.Err() == nil && r.Instruction != "" && isBlank(wording) {
		return wording, run.take(), fmt.Errorf("the instruction was not carried out: %out", cmp.Or(run.first, errNoWording))
	}
	return wording, run.take(), ctx.Err()
}

func (t *Team) respond(ctx context.Context, job commission, run *problems) card.Wording {
	writer := t.start(Response, t.Model, run)
	if len(job.Parts) == 0 {
		writer.skip("the template says all that is needed")
		return card.Wording{}
	}
	request := t.request(Response, job, job.schema())
	check := checker{t.Sources(job.Case, request.Messages[0].Text), t.Rubrics.Response}
	check.Maintained += "\n" + job.Instruction
	wording := writer.write(ctx, request, job, check)
	if isBlank(wording) {
		return wording
	}

	draft := encodeWording(wording)
	critic := t.start(Critic, cmp.Or(t.Critic, t.Model), run)
	verdict, err := critic.judge(ctx, t.Rubrics.Response, request.Messages[0].Text, draft)
	if err != nil {
		critic.fail(err, "the model's words were not reviewed")
	} else {
		critic.done(verdict.String())
	}
	switch {
	case err == nil && verdict.Passed():
		return wording
	case job.Unattended:
		run.warn("the Critic did not pass the model's words, so the template's are used")
		return card.Wording{}
	case err != nil:
		return wording
	}
	run.warn("the Critic marked the model's first draft " + verdict.String() + ", and has not read the second")

	request.Messages = append(request.Messages,
		llm.Message{Role: llm.Assistant, Text: draft}, llm.Message{Role: llm.User, Text: t.render("response.refine", verdict)})
	job.OnWording = nil // the first draft stays on screen until the second is whole
	refiner := t.start(Response, t.Model, run)
	refiner.step.Args = "refine"
	return refiner.write(ctx, request, job, check)
}

func (t *Team) commission(c Case, f Findings, r Request) commission {
	const threadBytes, draftBytes = 4500, 3000
	r.Instruction, r.Current = t.clean(r.Instruction), shrink(c.sendable(t.clean(r.Current)), draftBytes)
	job := commission{
		Case: c, Request: r, Findings: f, Playbook: t.clean(c.category().Playbook), Transcript: c.transcript(threadBytes),
		Evidence: checklist(c.Card.Completeness) + t.ranked(c, false),
	}
	if f.Hypothesis != "" {
		job.Evidence += "Possible cause: " + f.Hypothesis
	}
	for _, name := range c.Card.Turn.Asked {
		if field, ok := c.category().Checklist.Field(name); ok {
			job.Asked = append(job.Asked, field)
		}
	}
	job.Parts = parts(c.Card, f.Source.Path != "", r.Instruction != "")
	return job
}

// parts lists the places that a decision's template has for a model's words.
func parts(c card.Card, answered, instructed bool) (parts []string) {
	if answered {
		parts = []string{"answer"}
	}
	switch {
	case c.Decision == card.Ask && (instructed || c.Round >= conversation.MaxRounds): // otherwise a closing is filler
		return append(parts, "opening", "questions", "closing")
	case c.Decision == card.Ask:
		return append(parts, "opening", "questions")
	case c.Decision == card.Brief:
		return append(parts, "summary", "next_steps")
	case c.Decision == card.Escalate:
		return []string{"summary"}
	case c.Decision == card.Route && (answered || instructed):
		return append(parts, "opening")
	case c.Decision == card.Redirect && c.Turn.Strike: // without a strike it is a vulnerability, of which the less said the better
		return []string{"opening"}
	}
	return nil
}

// Wants reports whether the draft has a place for a part.
func (job commission) Wants(part string) bool { return slices.Contains(job.Parts, part) }

func (job commission) schema() *llm.Schema {
	unwanted := slices.DeleteFunc([]string{"opening", "summary", "answer", "questions", "next_steps", "closing"}, job.Wants)
	fields := slices.Clone(job.Card.Turn.Asked)
	if job.Instruction != "" {
		fields = append(fields, extraField)
	}
	return llm.SchemaFor[responseAnswer](string(Response), llm.Without(unwanted...), llm.Enum("field", fields...))
}

// write makes one draft, and ends the step.
func (w *worker) write(ctx context.Context, request llm.Request, job commission, f checker) card.Wording {
	earlier := job.earlierWords()
	var shown card.Wording
	show := func(out card.Wording) {
		if job.OnWording != nil && !reflect.DeepEqual(out, shown) {
			shown = out
			job.OnWording(out)
		}
	}
	if job.OnWording != nil {
		request.OnText = partialAnswers(func(partial responseAnswer) {
			show((&worker{Team: w.Team}).vetWording(ctx, partial, job, f, earlier))
		})
	}
	var answer responseAnswer
	if _, err := w.ask(ctx, request, &answer); err != nil {
		show(card.Wording{})
		w.fail(err, rulesStand)
		return card.Wording{}
	}
	wording := w.vetWording(ctx, answer, job, f, earlier)
	show(wording)
	switch {
	case len(w.flagged) > 0: // the step's end warns of those
	case len(w.removed) > 0 && isBlank(wording):
		w.problems.warn("the model's wording failed the rule checks; " + rulesStand)
	case len(w.removed) > 0 && job.Instruction != "":
		w.problems.warn("the rule checks removed " + strings.Join(w.removed, ", ") + ", so the draft may not follow your instruction")
	}
	w.done(describe(wording))
	return wording
}
