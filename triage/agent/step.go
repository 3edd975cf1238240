package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/docket/docket/llm"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/vet"
)

const rulesStand = "the rules' result stands"

var errUnavailable = errors.New("the model is unavailable, as an earlier step found")

// worker is one agent at work: its step, and what the rule checks have taken out of its answer.
type worker struct {
	*Team
	model    Model
	problems *problems
	step     card.Step
	removed  []string
	flagged  []vet.Flag // the links and commands among what was removed
}

func (t *Team) start(role Role, model Model, run *problems) *worker {
	step := card.Step{Kind: card.AgentStep, Name: string(role), Model: model.Name(), Prompt: promptVersion(role)}
	return &worker{Team: t, model: model, problems: run, step: t.Steps.Start(step)}
}

// ask makes one model call. Unless the model calls tools, its answer is decoded into answer.
func (w *worker) ask(ctx context.Context, r llm.Request, answer any) (llm.Reply, error) {
	if w.problems.isUnavailable(w.model) {
		return llm.Reply{}, errUnavailable
	}
	reply, err := w.model.Complete(ctx, r)
	u := reply.Usage
	w.step.Usage = w.step.Usage.Plus(card.Usage{
		ModelCalls: u.Calls, InputTokens: u.InputTokens, OutputTokens: u.OutputTokens,
		CachedTokens: u.CachedTokens, Cost: u.Cost, CostUnknown: u.CostUnknown,
	})
	w.step.Detail = w.clean(unescape(reply.Text))
	if reply.Truncated {
		w.problems.warn("the model's server read only part of its input: raise its context length (OLLAMA_CONTEXT_LENGTH) to 16384 or more")
	}
	concluded := len(reply.Calls) == 0 || len(r.Tools) == 0 || r.Conclude
	if err == nil && concluded && (len(reply.Calls) > 0 || json.Unmarshal([]byte(reply.Text), answer) != nil) {
		err = llm.ErrInvalid
	}
	return reply, err
}

// remove notes that a part of the answer failed a check. The part itself is not repeated.
func (w *worker) remove(part string, failed vet.Check) {
	note := fmt.Sprintf("%s (%s)", part, failed)
	if !slices.Contains(w.removed, note) {
		w.removed = append(w.removed, note)
	}
}

func (w *worker) done(result string) {
	status := card.Done
	if len(w.removed) > 0 {
		status, result = card.Warned, result+"; removed "+strings.Join(w.removed, ", ")
	}
	w.warnOfFlagged()
	w.Steps.End(w.step, status, oneLine(w.clean(result), 240))
}

// warnOfFlagged shows the user the links and commands for which words were removed.
func (w *worker) warnOfFlagged() {
	const most, longest = 3, 80
	var names []string
	for _, flag := range w.flagged {
		name := "`" + oneLine(w.clean(flag.Words), longest) + "`"
		if flag.Words != "" && len(names) < most && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) > 0 {
		w.problems.warn("flagged and left out, as neither the repository nor a maintainer is its source: the model's " + strings.Join(names, ", "))
	}
}

func (w *worker) skip(reason string) {
	w.step.Model, w.step.Prompt = "", ""
	w.Steps.End(w.step, card.Skipped, reason)
}

// fail ends the step, and tells the user the consequence unless they know of a failure already.
func (w *worker) fail(err error, consequence string) {
	if errors.Is(err, errUnavailable) {
		w.skip(err.Error())
		return
	}
	message := w.clean(err.Error())
	if !errors.Is(err, context.Canceled) {
		w.problems.failed(w.model, err, sentence(strings.TrimSuffix(message, "."))+" "+sentence(consequence))
	}
	w.Steps.End(w.step, card.Failed, message)
}
