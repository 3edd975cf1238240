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

var errDead = errors.New("the model is unavailable, as an earlier step found")

// turn is one agent at work: its step, and what the rule checks have taken out of its answer.
type turn struct {
	*Team
	model   Model
	trouble *trouble
	step    card.Step
	removed []string
	flagged []vet.Flag // the links and commands among what was removed
}

func (t *Team) start(role Role, model Model, run *trouble) *turn {
	step := card.Step{Kind: card.AgentStep, Name: string(role), Model: model.Name(), Prompt: promptVersion(role)}
	return &turn{Team: t, model: model, trouble: run, step: t.Steps.Start(step)}
}

// ask makes one model call. Unless the model calls tools, its answer is decoded into answer.
func (t *turn) ask(ctx context.Context, r llm.Request, answer any) (llm.Reply, error) {
	if t.trouble.isDead(t.model) {
		return llm.Reply{}, errDead
	}
	reply, err := t.model.Complete(ctx, r)
	u := reply.Usage
	t.step.Usage = t.step.Usage.Plus(card.Usage{
		ModelCalls: u.Calls, InputTokens: u.InputTokens, OutputTokens: u.OutputTokens,
		CachedTokens: u.CachedTokens, Cost: u.Cost, CostUnknown: u.CostUnknown,
	})
	t.step.Detail = t.clean(unescape(reply.Text))
	if reply.Truncated {
		t.trouble.warn("the model's server read only part of its input: raise its context length (OLLAMA_CONTEXT_LENGTH) to 16384 or more")
	}
	concluded := len(reply.Calls) == 0 || len(r.Tools) == 0 || r.Conclude
	if err == nil && concluded && (len(reply.Calls) > 0 || json.Unmarshal([]byte(reply.Text), answer) != nil) {
		err = llm.ErrInvalid
	}
	return reply, err
}

// remove notes that a part of the answer failed a check. The part itself is not repeated.
func (t *turn) remove(part string, failed vet.Check) {
	if note := fmt.Sprintf("%s (%s)", part, failed); !slices.Contains(t.removed, note) {
		t.removed = append(t.removed, note)
	}
}

func (t *turn) done(result string) {
	status := card.Done
	if len(t.removed) > 0 {
		status, result = card.Warned, result+"; removed "+strings.Join(t.removed, ", ")
	}
	t.warnOfFlagged()
	t.Steps.End(t.step, status, oneLine(t.clean(result), 240))
}

// warnOfFlagged shows the user the links and commands for which words were removed.
func (t *turn) warnOfFlagged() {
	const most, longest = 3, 80
	var names []string
	for _, flag := range t.flagged {
		name := "`" + oneLine(t.clean(flag.Words), longest) + "`"
		if flag.Words != "" && len(names) < most && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) > 0 {
		t.trouble.warn("flagged and left out, as neither the repository nor a maintainer is its source: the model's " + strings.Join(names, ", "))
	}
}

func (t *turn) skip(reason string) {
	t.step.Model, t.step.Prompt = "", ""
	t.Steps.End(t.step, card.Skipped, reason)
}

// fail ends the step, and tells the user the consequence unless they know of a failure already.
func (t *turn) fail(err error, consequence string) {
	if errors.Is(err, errDead) {
		t.skip(err.Error())
		return
	}
	message := t.clean(err.Error())
	if !errors.Is(err, context.Canceled) {
		t.trouble.failed(t.model, err, sentence(message)+" "+sentence(consequence))
	}
	t.Steps.End(t.step, card.Failed, message)
}
