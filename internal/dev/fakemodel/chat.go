package fakemodel

import "cmp"

// The events of a chat completion.
type (
	chunk struct {
		Choices []choice  `json:"choices"`
		Usage   chatUsage `json:"usage,omitzero"`
	}
	choice struct {
		Delta  delta  `json:"delta"`
		Finish string `json:"finish_reason,omitempty"`
	}
	delta struct {
		Role    string      `json:"role,omitempty"`
		Content string      `json:"content,omitempty"`
		Refusal string      `json:"refusal,omitempty"`
		Calls   []callDelta `json:"tool_calls,omitempty"`
	}
	callDelta struct {
		Index    int    `json:"index"`
		ID       string `json:"id,omitempty"`
		Function Call   `json:"function"`
	}
	chatUsage struct {
		Input  int `json:"prompt_tokens"`
		Output int `json:"completion_tokens"`
	}
)

func (reply Reply) chatEvents(r Request) (events []string) {
	add := func(c choice) { events = append(events, encode(chunk{Choices: []choice{c}})) }
	addCall := func(call callDelta) { add(choice{Delta: delta{Calls: []callDelta{call}}}) }

	add(choice{Delta: delta{Role: "assistant", Refusal: reply.Refusal}})
	finish := "stop"
	for i, call := range reply.Calls {
		finish = "tool_calls"
		addCall(callDelta{Index: i, ID: callID(r, i), Function: Call{Name: call.Name}})
		for _, piece := range pieces(call.Arguments) {
			addCall(callDelta{Index: i, Function: Call{Arguments: piece}})
		}
	}
	for _, piece := range pieces(reply.Text) {
		add(choice{Delta: delta{Content: piece}})
	}
	add(choice{Finish: cmp.Or(reply.Finish, finish)})
	if r.wantsUsage {
		events = append(events, encode(chunk{Choices: []choice{}, Usage: chatUsage{r.Tokens(), len(events)}}))
	}
	return append(events, "[DONE]")
}
