package fakemodel

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

// Request is one request that the server received.
type Request struct {
	Path   string
	Header http.Header
	Body   string
	Model  string
	// Schema names the answer that is asked for, whether as a format or as a final tool.
	Schema   string
	Tools    []string // those that may be called now
	Messages []Message

	answer     *schema
	mustCall   bool
	wantsUsage bool
}

// Message is a turn of the conversation, with the system prompt first.
type Message struct{ Role, Text string }

// Tokens is the request's size as the server counts it: a quarter of its bytes, schemas and escapes included.
func (r Request) Tokens() int { return len(r.Body) / 4 }

// Text is all that the model was given to read.
func (r Request) Text() string {
	var b strings.Builder
	for _, m := range r.Messages {
		b.WriteString(m.Text + "\n")
	}
	return b.String()
}

// wire covers both chat completions and the Responses API.
type wire struct {
	Model        string
	Instructions string
	Messages     []wireMessage
	Input        []wireMessage
	Tools        []struct {
		named
		Function named
	}
	ToolChoice  json.RawMessage `json:"tool_choice"` // a word, or an object that names a tool
	Effort      string          `json:"reasoning_effort"`
	MaxTokens   int             `json:"max_tokens"`
	Temperature float64
	Format      struct {
		Schema named `json:"json_schema"`
	} `json:"response_format"`
	Text   struct{ Format named }
	Stream struct {
		Usage bool `json:"include_usage"`
	} `json:"stream_options"`
}

type named struct {
	Name               string
	Schema, Parameters *schema
}

type wireMessage struct {
	Role    string
	Content json.RawMessage
	Output  string
	CallID  string                `json:"tool_call_id"`
	Calls   []struct{ ID string } `json:"tool_calls"`
}

func (m wireMessage) message() Message {
	text := m.Output
	var parts []struct{ Text string }
	if json.Unmarshal(m.Content, &text) != nil && json.Unmarshal(m.Content, &parts) == nil {
		for _, part := range parts {
			text += part.Text
		}
	}
	return Message{cmp.Or(m.Role, "tool"), text}
}

// parse reads a request, and says why a provider would refuse it.
func parse(raw *http.Request, body []byte) (Request, error) {
	r := Request{Path: raw.URL.RequestURI(), Header: raw.Header, Body: string(body)}
	var w wire
	if err := json.Unmarshal(body, &w); err != nil {
		return r, err
	}
	format := cmp.Or(w.Format.Schema, w.Text.Format)
	if strings.HasPrefix(w.Model, "claude") { // Anthropic's own endpoint ignores it
		format = named{}
	}
	choice := strings.Trim(string(w.ToolChoice), `"`)
	var chosen struct{ Function named }
	_ = json.Unmarshal(w.ToolChoice, &chosen) // a word names no tool
	r.Model, r.Schema, r.answer = w.Model, format.Name, format.Schema
	r.mustCall, r.wantsUsage = choice == "required" || chosen.Function.Name != "", w.Stream.Usage
	strict := r.answer.strict()
	for _, tool := range w.Tools {
		function := cmp.Or(tool.Function, tool.named)
		strict = strict && function.Parameters.strict()
		if choice != "none" && (chosen.Function.Name == "" || chosen.Function.Name == function.Name) {
			r.Tools = append(r.Tools, function.Name)
		}
		if r.mustCall {
			r.Schema, r.answer = function.Name, function.Parameters
		}
	}
	if w.Instructions != "" {
		r.Messages = append(r.Messages, Message{"system", w.Instructions})
	}
	for _, m := range slices.Concat(w.Messages, w.Input) {
		r.Messages = append(r.Messages, m.message())
	}
	if !strict {
		return r, errors.New("a schema is outside the strict subset")
	}
	return r, w.objection()
}

func (w wire) objection() error {
	is := func(pattern string) bool { return regexp.MustCompile(`(^|/)(` + pattern + `)`).MatchString(w.Model) }
	chatTools := len(w.Tools) > 0 && len(w.Messages) > 0
	switch {
	case is(`gpt-[56]|o\d`) && (w.MaxTokens > 0 || w.Temperature != 0):
		return errors.New("this model takes neither max_tokens nor a temperature")
	case chatTools && is(`gpt-5\.[45]`) && w.Effort != "", chatTools && is(`gpt-5\.6`) && w.Effort != "none":
		return errors.New("this model takes no tools with this reasoning effort")
	case chatTools && is(`gemini-2`) && w.Format.Schema.Name != "":
		return errors.New("this model takes no tools with JSON output")
	}
	var open []string
	for _, m := range w.Messages {
		for _, call := range m.Calls {
			open = append(open, call.ID)
		}
		if m.Content == nil && len(m.Calls) == 0 {
			return errors.New("a message has no content")
		}
		if m.Role == "tool" {
			i := slices.Index(open, m.CallID)
			if i < 0 {
				return errors.New("a tool result answers no call")
			}
			open = slices.Delete(open, i, i+1)
		}
	}
	if len(open) > 0 {
		return errors.New("a tool call has no result")
	}
	return nil
}
