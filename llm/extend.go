package llm

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
)

// object is a JSON object whose values pass through untouched, so that schemas keep their key order.
type object map[string]json.RawMessage

func (o object) set(key string, value any) (err error) {
	o[key], err = json.Marshal(value)
	return err
}

// extend adds to a chat request what go-openai has no field for: cache
// breakpoints, and the reasoning state that came with earlier tool calls.
func extend(body []byte, history []Message, cache caching) ([]byte, error) {
	var request object
	var messages []object
	if err := errors.Join(json.Unmarshal(body, &request), json.Unmarshal(request["messages"], &messages)); err != nil {
		return nil, err
	}
	var errs []error
	for i, m := range history {
		errs = append(errs, restoreState(messages[i+1], m)) // the system prompt is first
	}
	switch cache {
	case cacheByGateway:
		request["providerOptions"] = json.RawMessage(`{"gateway":{"caching":"auto"}}`)
	case cacheBreakpoints:
		errs = append(errs, markCached(messages[0]), markCached(messages[len(messages)-1]))
	}
	if err := errors.Join(append(errs, request.set("messages", messages))...); err != nil {
		return nil, err
	}
	return json.Marshal(request)
}

// joinReasoning adds a streamed fragment to the block of its type and index.
// Claude's signature holds only for a block that is sent back whole.
func joinReasoning(blocks []object, piece object) []object {
	i := slices.IndexFunc(blocks, func(block object) bool {
		return bytes.Equal(block["type"], piece["type"]) && bytes.Equal(block["index"], piece["index"])
	})
	if i < 0 || piece["data"] != nil { // an encrypted block comes in one piece
		return append(blocks, piece)
	}
	for key, value := range piece {
		var earlier, more string
		_, _ = json.Unmarshal(blocks[i][key], &earlier), json.Unmarshal(value, &more) // what is no string counts as empty
		switch {
		case key == "text" || key == "summary":
			_ = blocks[i].set(key, earlier+more) // a string always encodes
		case more != "":
			blocks[i][key] = value
		}
	}
	return blocks
}

func restoreState(message object, m Message) error {
	if len(m.reasoning) > 0 {
		if err := message.set("reasoning_details", m.reasoning); err != nil {
			return err
		}
	}
	if !slices.ContainsFunc(m.Calls, func(call ToolCall) bool { return call.extra != nil }) {
		return nil
	}
	var calls []object
	if err := json.Unmarshal(message["tool_calls"], &calls); err != nil {
		return err
	}
	for i, call := range m.Calls {
		if call.extra != nil {
			calls[i]["extra_content"] = call.extra
		}
	}
	return message.set("tool_calls", calls)
}

func markCached(message object) error {
	return message.set("content", []object{{
		"type": json.RawMessage(`"text"`), "text": message["content"], "cache_control": json.RawMessage(`{"type":"ephemeral"}`),
	}})
}
