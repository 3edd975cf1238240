package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/docket/docket/llm"
	"github.com/docket/docket/triage/card"
)

// Request is what is wanted of Response.
type Request struct {
	// Moves is what it may choose from, each with the template's comment. The
	// first is the rules' choice, and no two have the same purpose.
	Moves       []card.Move
	Instruction string // what to change, if anything
	Current     string // the draft as it stands, for an instruction
	Unattended  bool   // nobody will read it, so only what the Critic passed may go out
	// OnReply gets the checked reply: partial while it streams, and whole before the Critic reads it.
	OnReply func(card.Reply)
}

// Answer is what Response and the Critic make of a case.
type Answer struct {
	Reply    card.Reply
	Passed   bool // the Critic passed this very reply, and the research behind it
	Warnings []string
}

var errNoWords = errors.New("the model gave no words that this draft can use; edit it by hand")

// Respond chooses a move and words it. The rule checks remove what fails, and
// the Critic marks the rest. If the model fails, the reply is zero and there is a
// warning. The error is the context's, or says that an instruction was not
// carried out, which templates cannot do.
func (t *Team) Respond(ctx context.Context, c Case, f Findings, r Request) (Answer, error) {
	run := cmp.Or(f.problems, &problems{})
	answer := t.respond(ctx, t.newTask(c, f, r), run)
	answer.Warnings = run.take()
	if ctx.Err() == nil && r.Instruction != "" && answer.Reply.Body+answer.Reply.Summary == "" {
		return answer, fmt.Errorf("the instruction was not carried out: %w", cmp.Or(run.first, errNoWords))
	}
	return answer, ctx.Err()
}

func (t *Team) respond(ctx context.Context, job task, run *problems) Answer {
	writer := t.start(Response, t.Model, run)
	if !job.Chooses() && !job.Replies() && !job.Summarises() {
		writer.skip("there is nothing to choose or to write")
		return Answer{}
	}
	request := t.request(Response, job, job.schema())
	check := t.replyChecker(job, request.Messages[0].Text)
	reply, usable := writer.write(ctx, request, job, check)
	if !usable {
		return Answer{}
	}

	written := t.render("response.output", reply)
	critic := t.start(Critic, cmp.Or(t.Critic, t.Model), run)
	verdict, err := critic.judge(ctx, t.Rubrics.Response, t.render("response.case", job), written)
	if err != nil {
		critic.fail(err, "the model's words were not reviewed")
	} else {
		critic.done(verdict.String())
	}
	switch {
	case err == nil && verdict.Passed():
		return Answer{Reply: reply, Passed: true}
	case job.Unattended:
		run.warn("the Critic did not pass the model's work, so " + rulesStand)
		return Answer{}
	case err != nil:
		return Answer{Reply: reply}
	}

	run.warn("the Critic marked the model's first draft " + verdict.String() + ", and reads no second one")
	request.Messages = append(request.Messages,
		llm.Message{Role: llm.Assistant, Text: written}, llm.Message{Role: llm.User, Text: t.render("response.refine", verdict)})
	job.OnReply = nil // the first draft stays on screen until the second is whole
	refiner := t.start(Response, t.Model, run)
	refiner.step.Args = "refine"
	reply, _ = refiner.write(ctx, request, job, check)
	return Answer{Reply: reply}
}

// write makes one draft, and ends the step. It reports whether the draft is of any use.
func (w *worker) write(ctx context.Context, request llm.Request, job task, check checker) (card.Reply, bool) {
	show := func(card.Reply) {}
	if job.OnReply != nil {
		show = job.OnReply
		request.OnText = partialAnswers(func(partial responseAnswer) {
			if partial.Reply+partial.Summary != "" {
				reply, _ := (&worker{Team: w.Team}).checkReply(ctx, partial, job, check)
				show(reply)
			}
		})
	}
	var answer responseAnswer
	if _, err := w.ask(ctx, request, &answer); err != nil {
		show(card.Reply{})
		w.fail(err, rulesStand)
		return card.Reply{}, false
	}
	if job.failsToAsk(answer) { // not checked while it streams, since the question comes last
		w.remove("reply", Moves)
		answer.Reply = ""
	}
	reply, usable := w.checkReply(ctx, answer, job, check)
	show(reply)
	if len(w.flagged) == 0 && len(w.removed) > 0 { // done warns of what was flagged
		w.problems.warn(fmt.Sprintf("the rule checks removed the model's %s", w.removed[0]))
	}
	w.done(describe(reply, usable))
	return reply, usable
}

func describe(r card.Reply, usable bool) string {
	switch {
	case !usable:
		return "nothing usable"
	case r.Confidence == "":
		return cmp.Or(r.Body, r.Summary)
	}
	return fmt.Sprintf("%s, with %s confidence: %s", moveName(r.Purpose), r.Confidence, cmp.Or(r.Reason, "no reason given"))
}
