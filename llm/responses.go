package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"strconv"

	openai "github.com/sashabaranov/go-openai"
)

// respond makes a call through the Responses API.
func (c *Client) respond(ctx context.Context, x *exchange, r Request) (got received, err error) {
	stream, err := x.client().CreateResponseStream(ctx, c.responsesRequest(r))
	if err != nil {
		return got, err
	}
	defer stream.Close()
	var refusal error
	for err == nil {
		var event openai.ResponseStreamEvent
		event, err = stream.Recv()
		if err != nil {
			break
		}
		if event.Response != nil && event.Response.Usage != nil {
			got.tokens = responseTokens(event.Response.Usage)
		}
		switch event.Type {
		case openai.ResponseStreamEventOutputTextDelta:
			err = got.write(event.Delta, r.OnText)
		case openai.ResponseStreamEventRefusalDelta, openai.ResponseStreamEventRefusalDone:
			refusal = ErrRefused
		case openai.ResponseStreamEventOutputItemDone:
			err = got.addItem(event)
		case openai.ResponseStreamEventCompleted:
			return got, refusal
		case openai.ResponseStreamEventIncomplete:
			err = errOutOfTokens
		case openai.ResponseStreamEventFailed, openai.ResponseStreamEventError:
			err = x.failure(http.StatusOK, responseFault(event))
		}
	}
	return got, err
}

func (c *Client) responsesRequest(r Request) openai.CreateResponseRequest {
	var input []any // messages, earlier output items and tool results
	for _, m := range r.Messages {
		switch {
		case m.Role == ToolResult:
			input = append(input, openai.ResponseFunctionCallOutput{Type: "function_call_output", CallID: m.CallID, Output: m.content()})
		case len(m.items) > 0:
			for _, item := range m.items {
				input = append(input, item)
			}
		default:
			input = append(input, openai.ResponseInputMessage{Role: string(m.Role), Content: m.content()})
		}
	}
	request := openai.CreateResponseRequest{
		Model: c.model, Instructions: r.System, Input: input, MaxOutputTokens: c.dialect.outputLimit,
		// Nothing is left with the provider, so the reasoning has to travel with the conversation.
		Store: new(false), Include: []openai.ResponseInclude{openai.ResponseIncludeReasoningEncryptedContent},
	}
	effort := c.dialect.toolEffort
	if effort != "" {
		request.Reasoning = &openai.ResponseReasoning{Effort: effort}
	}
	for _, tool := range r.Tools {
		request.Tools = append(request.Tools, openai.NewResponseFunctionTool(tool.definition()))
	}
	if r.Conclude && len(r.Tools) > 0 {
		request.ToolChoice = "none"
	}
	if r.Answer != nil {
		format := openai.ResponseTextFormat{Type: "json_schema", Name: r.Answer.name, Schema: r.Answer.encoded, Strict: true}
		request.Text = &openai.ResponseTextConfig{Format: &format}
	}
	return request
}

// addItem keeps an output item whole: go-openai's type for it loses the encrypted reasoning.
func (got *received) addItem(event openai.ResponseStreamEvent) error {
	var raw struct{ Item json.RawMessage }
	if json.Unmarshal(event.Raw, &raw) != nil || event.Item == nil {
		return ErrCut
	}
	got.items = append(got.items, raw.Item)
	if event.Item.Type == "function_call" {
		got.Calls = append(got.Calls, ToolCall{ID: event.Item.CallID, Name: event.Item.Name, Arguments: event.Item.Arguments})
	}
	return got.grow(1 + len(event.Item.Arguments))
}

func responseTokens(u *openai.ResponseUsage) *tokens {
	counted := &tokens{input: u.InputTokens, output: u.OutputTokens}
	d := u.InputTokensDetails
	if d != nil {
		counted.inputDetails = inputDetails{d.CachedTokens, d.CacheWriteTokens}
	}
	return counted
}

func responseFault(event openai.ResponseStreamEvent) fault {
	reported := cmp.Or(event.Error, &openai.ResponseError{Code: event.Code, Message: event.Message})
	if event.Response != nil {
		reported = cmp.Or(event.Response.Error, reported)
	}
	return fault{Message: reported.Message, Code: json.RawMessage(strconv.Quote(reported.Code))}
}
