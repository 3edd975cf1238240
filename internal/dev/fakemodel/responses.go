package fakemodel

// The events of the Responses API.
type (
	event struct {
		Type     string   `json:"type"`
		Item     item     `json:"item,omitzero"`
		Delta    string   `json:"delta,omitempty"`
		Refusal  string   `json:"refusal,omitempty"`
		Response response `json:"response,omitzero"`
	}
	item struct {
		Type      string `json:"type"`
		Reasoning string `json:"encrypted_content,omitempty"`
		CallID    string `json:"call_id,omitempty"`
		Call
	}
	response struct {
		Usage responseUsage `json:"usage"`
	}
	responseUsage struct {
		Input  int `json:"input_tokens"`
		Output int `json:"output_tokens"`
	}
)

func (reply Reply) responseEvents(r Request) (events []string) {
	add := func(kind string, e event) {
		e.Type = "response." + kind
		events = append(events, encode(e))
	}
	add("output_item.done", event{Item: item{Type: "reasoning", Reasoning: "sealed"}})
	for i, call := range reply.Calls {
		add("output_item.done", event{Item: item{Type: "function_call", CallID: callID(r, i), Call: call}})
	}
	for _, piece := range pieces(reply.Text) {
		add("output_text.delta", event{Delta: piece})
	}
	if reply.Refusal != "" {
		add("refusal.done", event{Refusal: reply.Refusal})
	}
	end := "completed"
	if reply.Finish == "length" {
		end = "incomplete"
	}
	add(end, event{Response: response{responseUsage{r.Tokens(), len(events)}}})
	return events
}
