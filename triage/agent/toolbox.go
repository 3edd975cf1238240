package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/docket/docket/llm"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/snip"
)

const (
	callsPerStep   = 4
	maxResultBytes = 5000
)

type tool struct {
	llm.Tool
	// bind reads a call's arguments. It returns them in one spelling, and the work to do.
	bind func(arguments string) (string, func(context.Context) (toolOutput, error))
}

func newTool[In any](name, description string, run func(context.Context, In) (toolOutput, error)) tool {
	schema := llm.SchemaFor[In](name)
	return tool{llm.Tool{Description: description, Input: schema}, func(arguments string) (string, func(context.Context) (toolOutput, error)) {
		var in In
		if json.Unmarshal([]byte(arguments), &in) != nil {
			return unescape(arguments), refuse("the arguments do not fit the tool's schema")
		}
		return strings.Trim(fmt.Sprintf("%v", in), "{}"), func(ctx context.Context) (toolOutput, error) { return run(ctx, in) }
	}}
}

func refuse(why string) func(context.Context) (toolOutput, error) {
	return func(context.Context) (toolOutput, error) { return toolOutput{}, errors.New(why) }
}

// toolbox runs one research's tool calls, and remembers them.
type toolbox struct {
	reader *reader
	tools  []tool
	parent int // the research step
	memory map[string]func() toolResult
	calls  int
}

type toolResult struct {
	toolOutput
	err error
}

func newToolbox(r *reader, parent int) *toolbox {
	return &toolbox{reader: r, tools: r.tools(), parent: parent, memory: map[string]func() toolResult{}}
}

func (b *toolbox) offer() (tools []llm.Tool) {
	for _, t := range b.tools {
		tools = append(tools, t.Tool)
	}
	return tools
}

// run answers each of a step's calls, side by side. It reports whether any was new.
func (b *toolbox) run(ctx context.Context, calls []llm.ToolCall) (results []llm.Message, fresh bool) {
	results = make([]llm.Message, len(calls))
	var wg sync.WaitGroup
	for i, call := range calls {
		results[i] = llm.Message{Role: llm.ToolResult, CallID: call.ID, Text: fmt.Sprintf("Not run: at most %d calls at a time.", callsPerStep)}
		if i >= callsPerStep {
			continue
		}
		name, args, work := "unknown_tool", call.Name, refuse("no such tool")
		t := slices.IndexFunc(b.tools, func(t tool) bool { return t.Input.Name() == call.Name })
		if t >= 0 {
			name = call.Name
			args, work = b.tools[t].bind(call.Arguments)
		}
		key := name + " " + args
		recall, repeated := b.memory[key]
		if !repeated {
			recall = sync.OnceValue(func() toolResult {
				found, err := work(ctx)
				return toolResult{found, err}
			})
			b.memory[key], fresh = recall, true
		}
		b.calls++
		step := b.reader.Steps.Start(card.Step{Kind: card.ToolStep, Parent: b.parent, Name: name, Args: oneLine(b.reader.clean(args), maxWords)})
		wg.Go(func() { results[i].Text = b.report(step, recall(), repeated) })
	}
	wg.Wait()
	return results, fresh
}

// report ends a call's step, and words its result for the model.
func (b *toolbox) report(step card.Step, o toolResult, repeated bool) string {
	s := b.reader
	status, note := card.Done, ""
	if o.err != nil {
		status, o.toolOutput = card.Warned, toolOutput{o.err.Error(), o.err.Error()}
	}
	if repeated {
		note = "repeated, from memory: "
	}
	summary, _, _ := strings.Cut(o.summary, "\n")
	step.Detail = snip.Shorten(s.sendable(s.clean(o.text)), maxResultBytes)
	s.Steps.End(step, status, note+oneLine(s.clean(summary), hitBytes))
	s.locked(func() { s.shown = append(s.shown, step.Detail) })
	return note + s.data(step.Name, step.Detail)
}
