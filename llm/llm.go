// Package llm talks to OpenAI-compatible model endpoints. It streams replies,
// joins tool calls, holds answers to a strict schema, retries within bounds
// and prices each call. What differs between providers stays in here.
package llm

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"
)

// Role says whose a message is.
type Role string

// The roles.
const (
	User       Role = "user"
	Assistant  Role = "assistant"
	ToolResult Role = "tool"
)

// Message is one turn of a conversation. Send a reply's message back as it
// came: it carries state that some providers insist on seeing again.
type Message struct {
	Role   Role
	Text   string
	Calls  []ToolCall // an assistant's
	CallID string     // the call that a tool result answers

	reasoning []object          // OpenRouter's reasoning details
	items     []json.RawMessage // the Responses API's output items
}

// content is never empty, since go-openai would drop the key and local servers reject that.
func (m Message) content() string {
	if m.Text == "" && m.Role != Assistant {
		return "(empty)"
	}
	return m.Text
}

// ToolCall is a model's request to run a tool.
type ToolCall struct {
	ID, Name  string
	Arguments string // JSON, not yet validated

	extra json.RawMessage // Gemini's thought signature
}

// Tool is a function that a model may call. It has the name of its schema.
type Tool struct {
	Description string
	Input       *Schema
}

// Request is one question to a model.
type Request struct {
	System   string
	Messages []Message
	Answer   *Schema // what the answer must fit; nil for free text
	Tools    []Tool
	// Conclude forbids further calls. Leave Tools as they were: some providers
	// need them to read the calls already made.
	Conclude bool
	OnText   func(soFar string) // called as the answer streams
}

// Size is roughly the number of input tokens that the request takes.
func (r Request) Size() int {
	bytes := r.textBytes()
	for _, tool := range r.Tools {
		bytes += len(tool.Description) + len(tool.Input.encoded)
	}
	if r.Answer != nil {
		bytes += len(r.Answer.encoded)
	}
	return bytes / 4
}

func (r Request) textBytes() int {
	bytes := len(r.System)
	for _, m := range r.Messages {
		bytes += len(m.Text)
		for _, call := range m.Calls {
			bytes += len(call.Arguments)
		}
	}
	return bytes
}

// Reply is a model's answer, or its tool calls.
type Reply struct {
	Message
	Usage Usage
	// Truncated reports that a self-hosted server counted far fewer tokens than
	// were sent. Ollama silently drops what overflows its context.
	Truncated bool
}

// Client calls one model. It is safe for concurrent use.
type Client struct {
	model    string
	critic   string
	endpoint endpoint
	dialect  dialect
	prices   map[string]Price
	http     *http.Client
}

// Name is the model's name.
func (c *Client) Name() string { return c.model }

// Critic is the client for OPENAI_CRITIQUE_MODEL at the same endpoint, or c if that is unset.
func (c *Client) Critic() *Client {
	if c.critic == "" {
		return c
	}
	critic := *c
	critic.model = c.endpoint.qualify(c.critic)
	critic.dialect = dialectOf(critic.model, c.endpoint)
	return &critic
}

// Unattended is c for work that nobody waits for. It sits out a longer rate limit.
func (c *Client) Unattended() *Client {
	patient := *c
	patient.endpoint.maxWait = unattendedWait
	return &patient
}

// Complete asks the model. Unless the reply has tool calls, its text fits
// r.Answer. The reply's usage is set even beside an error.
func (c *Client) Complete(ctx context.Context, r Request) (Reply, error) {
	if c.dialect.capLists && r.Answer != nil {
		r.Answer = r.Answer.capped()
	}
	if c.dialect.ignoresSchema && r.Answer != nil {
		return c.answerByTool(ctx, r)
	}
	if !c.dialect.toolsExcludeSchema || len(r.Tools) == 0 || r.Answer == nil {
		return c.call(ctx, r, false)
	}
	var spent Usage
	if !r.Conclude {
		reply, err := c.answerByTool(ctx, r)
		if !errors.Is(err, ErrInvalid) {
			return reply, err
		}
		spent = reply.Usage // Ollama ignores tool_choice, and may have answered in prose
	}
	r.Tools = nil
	reply, err := c.call(ctx, r, false)
	reply.Usage = reply.Usage.plus(spent)
	return reply, err
}

// answerByTool offers the answer's schema as one more tool, for servers that
// ignore an output schema, or cannot take one together with tools.
func (c *Client) answerByTool(ctx context.Context, r Request) (Reply, error) {
	answer := r.Answer
	r.Answer, r.Tools = nil, append(slices.Clip(r.Tools), Tool{"Give your final answer. Call it alone.", answer})
	reply, err := c.call(ctx, r, true)
	if err != nil {
		return reply, err
	}
	i := slices.IndexFunc(reply.Calls, func(call ToolCall) bool { return call.Name == answer.name })
	if i >= 0 {
		reply.Message = Message{Role: Assistant, Text: reply.Calls[i].Arguments}
	}
	return reply, reply.check(answer)
}

func (c *Client) call(ctx context.Context, r Request, mustCall bool) (Reply, error) {
	x, ctx := c.begin(ctx)
	defer x.end()
	var got received
	var err error
	if c.dialect.needsResponses(r) {
		got, err = c.respond(ctx, x, r)
	} else {
		got, err = c.chat(ctx, x, r, mustCall)
	}
	got.Role = Assistant
	reply := Reply{Message: got.Message}
	if x.accepted {
		reply.Usage = c.usage(got.tokens)
	}
	if errors.Is(err, errUnknownModel) {
		return reply, c.withAlternatives(ctx, x.explain(ctx, err))
	}
	if err != nil {
		return reply, x.explain(ctx, err)
	}
	const mostBytesPerToken = 7
	reply.Truncated = c.endpoint.selfHosted() && got.tokens != nil && got.tokens.input*mostBytesPerToken < r.textBytes()
	return reply, reply.check(r.Answer)
}

// check holds an answer to its schema, less the code fence that some models put around it.
func (r *Reply) check(schema *Schema) error {
	if schema == nil || len(r.Calls) > 0 {
		return nil
	}
	r.Text = strings.TrimPrefix(strings.Trim(r.Text, "` \r\n"), "json")
	if schema.Validate(r.Text) != nil {
		return ErrInvalid
	}
	return nil
}
