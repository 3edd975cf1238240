package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	openai "github.com/sashabaranov/go-openai"
)

// chunk is one event of a chat stream, with the fields that go-openai's own type loses.
type chunk struct {
	Error   *fault `json:"error"`
	Choices []struct {
		Delta struct {
			Content   string      `json:"content"`
			Refusal   string      `json:"refusal"`
			Calls     []callDelta `json:"tool_calls"`
			Reasoning []object    `json:"reasoning_details"`
		} `json:"delta"`
		Finish string `json:"finish_reason"`
	} `json:"choices"`
	Usage *struct {
		Input   int          `json:"prompt_tokens"`
		Output  int          `json:"completion_tokens"`
		Details inputDetails `json:"prompt_tokens_details"`
		Cost    *float64     `json:"cost"`
	} `json:"usage"`
}

type callDelta struct {
	openai.ToolCall
	Extra json.RawMessage `json:"extra_content"`
}

func (c *Client) chat(ctx context.Context, x *exchange, r Request, mustCall bool) (received, error) {
	x.rewrite = func(body []byte) ([]byte, error) { return extend(body, r.Messages, c.dialect.caching) }
	stream, err := x.client().CreateChatCompletionStream(ctx, c.chatRequest(r, mustCall))
	if err != nil {
		return received{}, err
	}
	defer stream.Close()
	var got chatReply
	for {
		raw, err := stream.RecvRaw()
		if errors.Is(err, io.EOF) {
			return got.received, got.conclude(len(r.Messages))
		}
		var next chunk
		if err == nil {
			err = json.Unmarshal(raw, &next)
		}
		if next.Error != nil {
			err = x.failure(http.StatusOK, *next.Error)
		}
		if err == nil {
			err = got.add(next, r.OnText)
		}
		if err == nil && mustCall && r.OnText != nil && len(r.Tools) == 1 && len(got.Calls) > 0 {
			r.OnText(got.Calls[0].Arguments) // the only tool takes the answer
		}
		if err == nil && mustCall && got.rambles() {
			err = ErrInvalid
		}
		if err != nil {
			return got.received, err
		}
	}
}

func (c *Client) chatRequest(r Request, mustCall bool) openai.ChatCompletionRequest {
	d := c.dialect
	request := openai.ChatCompletionRequest{
		Model: c.model, Temperature: d.temperature, ReasoningEffort: d.effort,
		Messages:      []openai.ChatCompletionMessage{{Role: openai.ChatMessageRoleSystem, Content: r.System}},
		StreamOptions: &openai.StreamOptions{IncludeUsage: true},
	}
	if d.oldLimitName {
		request.MaxTokens = d.outputLimit //nolint:staticcheck // deprecated by OpenAI, but the only limit that Ollama reads
	} else {
		request.MaxCompletionTokens = d.outputLimit
	}
	for _, m := range r.Messages {
		message := openai.ChatCompletionMessage{Role: string(m.Role), Content: m.content(), ToolCallID: m.CallID}
		for _, call := range m.Calls {
			function := openai.FunctionCall{Name: call.Name, Arguments: call.Arguments}
			if !json.Valid([]byte(call.Arguments)) {
				function.Arguments = "{}" // servers parse the history, and would reject the whole request
			}
			message.ToolCalls = append(message.ToolCalls, openai.ToolCall{ID: call.ID, Type: openai.ToolTypeFunction, Function: function})
		}
		request.Messages = append(request.Messages, message)
	}
	for _, tool := range r.Tools {
		request.Tools = append(request.Tools, openai.Tool{Type: openai.ToolTypeFunction, Function: new(tool.definition())})
	}
	if len(r.Tools) > 0 {
		request.ReasoningEffort = d.toolEffort
		switch {
		case r.Conclude && mustCall: // the last tool takes the answer
			request.ToolChoice = openai.ToolChoice{Type: openai.ToolTypeFunction, Function: openai.ToolFunction{Name: r.Tools[len(r.Tools)-1].Input.name}}
		case r.Conclude:
			request.ToolChoice = "none"
		case mustCall:
			request.ToolChoice = "required"
		}
	}
	if r.Answer != nil {
		request.ResponseFormat = &openai.ChatCompletionResponseFormat{
			Type:       openai.ChatCompletionResponseFormatTypeJSONSchema,
			JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{Name: r.Answer.name, Schema: r.Answer.encoded, Strict: true},
		}
	}
	return request
}

func (t Tool) definition() openai.FunctionDefinition {
	return openai.FunctionDefinition{Name: t.Input.name, Description: t.Description, Parameters: t.Input.encoded, Strict: true}
}

// chatReply joins a stream's chunks.
type chatReply struct {
	received
	indexes []int // the stream's index of each call, or -1
	refused bool
	finish  string
}

func (got *chatReply) add(next chunk, onText func(string)) error {
	u := next.Usage
	if u != nil {
		got.tokens = &tokens{u.Input, u.Output, u.Details, u.Cost}
	}
	if len(next.Choices) == 0 {
		return nil
	}
	delta := next.Choices[0].Delta
	got.finish = cmp.Or(next.Choices[0].Finish, got.finish)
	got.refused = got.refused || delta.Refusal != ""
	for _, piece := range delta.Reasoning {
		if piece != nil {
			got.reasoning = joinReasoning(got.reasoning, piece)
		}
	}
	for _, piece := range delta.Calls {
		call := got.callFor(piece)
		call.ID, call.Name = cmp.Or(call.ID, piece.ID), cmp.Or(call.Name, piece.Function.Name)
		call.Arguments += piece.Function.Arguments
		if piece.Extra != nil {
			call.extra = piece.Extra
		}
		if loops(call.Arguments) {
			return errLooping
		}
		if err := got.grow(1 + len(piece.Function.Arguments)); err != nil {
			return err
		}
	}
	return got.write(delta.Content, onText)
}

// rambles reports whether the reply is prose, and more of it than would introduce a tool call.
func (got *chatReply) rambles() bool {
	const longestPreamble = 500
	return len(got.Calls) == 0 && len(got.Text) > longestPreamble && !strings.Contains(got.Text, "{")
}

// callFor finds the call that a piece continues. Gemini gives no index, or
// the same one to every call, so a new id always starts a new call.
func (got *chatReply) callFor(piece callDelta) *ToolCall {
	index := -1
	if piece.Index != nil {
		index = *piece.Index
	}
	for i, call := range slices.Backward(got.Calls) {
		if piece.Index != nil && got.indexes[i] != index {
			continue
		}
		startsAnother := piece.Index == nil && piece.ID == "" && piece.Function.Name != ""
		if !startsAnother && (piece.ID == "" || piece.ID == call.ID) {
			return &got.Calls[i]
		}
	}
	got.Calls, got.indexes = append(got.Calls, ToolCall{}), append(got.indexes, index)
	return &got.Calls[len(got.Calls)-1]
}

// conclude judges a stream that has ended. Only a finish reason tells success from a dropped connection.
func (got *chatReply) conclude(turn int) error {
	for i := range got.Calls {
		got.Calls[i].ID = cmp.Or(got.Calls[i].ID, fmt.Sprintf("call_%d_%d", turn, i))
	}
	switch {
	case got.refused || got.finish == "content_filter":
		return ErrRefused
	case got.finish == "length":
		return errOutOfTokens
	case got.finish == "" || got.finish == "error":
		return ErrCut
	}
	return nil
}
