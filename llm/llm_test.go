package llm_test

import (
	"math"
	"strings"
	"testing"

	"github.com/docket/docket/internal/dev/fakemodel"
	"github.com/docket/docket/llm"
)

type reply = fakemodel.Reply

type verdict struct {
	Text string `json:"text"`
}

func question() llm.Request {
	return llm.Request{System: "system", Messages: []llm.Message{{Role: llm.User, Text: "question"}}, Answer: llm.SchemaFor[verdict]("verdict")}
}

func withTools() llm.Request {
	r := question()
	r.Tools = []llm.Tool{{Description: "Look.", Input: llm.SchemaFor[verdict]("look")}}
	return r
}

// serve answers with the replies in order, and then with the default.
func serve(t *testing.T, replies ...reply) *fakemodel.Server {
	return fakemodel.New(t, fakemodel.BySchema(map[string][]reply{"verdict": replies}))
}

func clientWith(t *testing.T, server *fakemodel.Server, model, name, value string, prices map[string]llm.Price) *llm.Client {
	env := server.Env()
	env[name] = value
	client, err := llm.FromEnv(func(name string) string { return env[name] }, model, prices)
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func complete(t *testing.T, c *llm.Client, r llm.Request) llm.Reply {
	t.Helper()
	got, err := c.Complete(t.Context(), r)
	if err != nil {
		t.Fatal(err)
	}
	return got
}

// answered continues a conversation with an empty result for each of the reply's calls.
func answered(r llm.Request, got llm.Reply) llm.Request {
	r.Messages = append(r.Messages, got.Message)
	for _, call := range got.Calls {
		r.Messages = append(r.Messages, llm.Message{Role: llm.ToolResult, CallID: call.ID})
	}
	return r
}

// checkBody wants each part in body, or out of it if the part starts with "!".
func checkBody(t *testing.T, body string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if text, absent := strings.CutPrefix(part, "!"); strings.Contains(body, text) == absent {
			t.Errorf("want %s in %s", part, body)
		}
	}
}

const (
	whole = `{"choices":[{"delta":{"content":"{\"text\":\"hi\"}"}}]}`
	stop  = `{"choices":[{"delta":{},"finish_reason":"stop"}]}`
)

func TestAnswersStream(t *testing.T) {
	for _, model := range []string{"", "gpt-5.5-pro", "claude-haiku-4-5"} {
		server := serve(t, reply{Text: "```json\n{\"text\": \"héllo there\"}\n```"})
		if strings.HasPrefix(model, "claude") {
			server = serve(t, reply{Calls: []fakemodel.Call{{Name: "verdict", Arguments: `{"text": "héllo there"}`}}})
		}
		var seen []string
		r := question()
		r.OnText = func(soFar string) { seen = append(seen, soFar) }
		got := complete(t, server.Client(t, model), r)
		if len(seen) < 3 || !strings.HasPrefix(seen[2], seen[1]) || strings.TrimSpace(got.Text) != `{"text": "héllo there"}` {
			t.Errorf("streamed %q, got %q", seen, got.Text)
		}
		request := server.Requests()[0]
		if got.Usage.Calls != 1 || got.Usage.InputTokens != request.Tokens() || request.Header.Get("Authorization") != "Bearer "+fakemodel.Key {
			t.Errorf("usage %+v, header %v", got.Usage, request.Header)
		}
	}
}

// Each model takes a whole tool conversation, which the fake would reject as its provider does.
func TestDialects(t *testing.T) {
	const chat, responses = "/v1/chat/completions", "/v1/responses"
	for model, want := range map[string][]string{
		llm.DefaultModel:          {chat, `"reasoning_effort":"none"`, `!temperature`, `"max_completion_tokens"`, `"tool_choice":"none"`, `!cache_control`},
		"openai/gpt-5.4-nano":     {chat, `!reasoning_effort`, `!temperature`, `!"max_tokens"`},
		"gpt-5.6-luna":            {chat, `"reasoning_effort":"none"`},
		"claude-haiku-4-5":        {chat, `!response_format`, `"tool_choice":{"type":"function","function":{"name":"verdict"}}`},
		"gpt-6.1-terra":           {responses, `"store":false`, `"encrypted_content":"sealed"`, `"function_call_output"`, `"tool_choice":"none"`},
		"openai/gpt-6-astra":      {chat},
		"o4-mini":                 {chat, `!temperature`},
		"gpt-4o":                  {chat, `"temperature":0.2`, `"response_format"`, `"tools"`},
		"google/gemini-2.5-flash": {chat, `"response_format"`, `!"tools"`},
		"qwen3:8b":                {chat, `"temperature":0.2`, `"max_tokens"`, `!max_completion_tokens`, `!"tools"`},
		"anthropic/claude-sonnet-4.6": {chat, `!temperature`, `{"cache_control":{"type":"ephemeral"},"text":"system"`,
			`{"cache_control":{"type":"ephemeral"},"text":"(empty)"`, `"content":"question"`},
	} {
		t.Run(model, func(t *testing.T) {
			server := serve(t, reply{Calls: []fakemodel.Call{{Name: "look", Arguments: `{"text":"first one"}`}, {Name: "look", Arguments: `{"text":`}}})
			client := server.Client(t, model)
			first := complete(t, client, withTools())
			if len(first.Calls) != 2 || first.Calls[0].Arguments != `{"text":"first one"}` || first.Calls[1].Name != "look" {
				t.Fatalf("calls: %+v", first.Calls)
			}
			next := answered(withTools(), first)
			next.Conclude = true
			complete(t, client, next)
			last := server.Requests()[1]
			checkBody(t, last.Path+last.Body, append(want, `!"index"`)...)
		})
	}
}

func TestTheResponsesAPIIsOnlyForTools(t *testing.T) {
	server := serve(t)
	complete(t, server.Client(t, "gpt-6-astra"), question())
	checkBody(t, server.Requests()[0].Path, "/chat/completions")
}

func TestAzureUsesTheV1API(t *testing.T) {
	server := serve(t)
	env := map[string]string{"AZURE_OPENAI_ENDPOINT": strings.TrimSuffix(server.URL, "v1"), "AZURE_OPENAI_API_KEY": "a", "AZURE_OPENAI_DEPLOYMENT": "my.bot"}
	client, _ := llm.FromEnv(func(name string) string { return env[name] }, "", nil)
	complete(t, client, withTools())
	r := server.Requests()[0]
	if r.Path != "/openai/v1/chat/completions" || r.Model != "my.bot" {
		t.Errorf("%s at %s", r.Model, r.Path)
	}
	checkBody(t, r.Body, "!temperature", `!"max_tokens"`, `"max_completion_tokens":3072`) // the deployment may be a reasoning model
}

func TestGeminiCallsKeepTheirSignatures(t *testing.T) {
	const signature = `"extra_content":{"google":{"thought_signature":"sig"}}`
	const reasoning = `"reasoning_details":[{"data":"x","type":"reasoning.encrypted"}]`
	server := serve(t, reply{Body: fakemodel.Events(
		`{"choices":[{"delta":{`+reasoning+`,"tool_calls":[{"id":"a","function":{"name":"look","arguments":"{"},`+signature+`}]}}]}`,
		`{"choices":[{"delta":{"tool_calls":[{"function":{"arguments":"}"}},{"id":"b","function":{"name":"look","arguments":"{}"}}]}}]}`,
		`{"choices":[{"delta":{"tool_calls":[{"function":{"name":"look","arguments":"{}"}}]}}]}`,
		stop, "[DONE]")})
	client := server.Client(t, "gemini-3-flash")
	got := complete(t, client, withTools())
	if len(got.Calls) != 3 || got.Calls[0].Arguments != "{}" || got.Calls[1].ID != "b" || got.Calls[2].ID == "" {
		t.Fatalf("calls: %+v", got.Calls)
	}
	if got = complete(t, client, answered(withTools(), got)); len(got.Calls) > 0 || !strings.Contains(got.Text, fakemodel.DefaultText) {
		t.Errorf("the answer's tool call was not turned into the answer: %+v", got)
	}
	checkBody(t, server.Requests()[1].Body, signature, reasoning)
}

func TestThinkingGoesBackInWholeBlocks(t *testing.T) {
	thought := func(fields string) string {
		return `{"choices":[{"delta":{"reasoning_details":[{"type":"reasoning.text",` + fields + `}]}}]}`
	}
	server := serve(t, reply{Body: fakemodel.Events(
		thought(`"index":0,"text":"Let me ","signature":null`), thought(`"index":0,"text":"look."`), thought(`"index":0,"signature":"sig"`), thought(`"index":1,"text":"Then."`),
		`{"choices":[{"delta":{"tool_calls":[{"id":"a","function":{"name":"look","arguments":"{}"}}]}}]}`, stop)})
	client := server.Client(t, "anthropic/claude-opus-5")
	complete(t, client, answered(withTools(), complete(t, client, withTools())))
	checkBody(t, server.Requests()[1].Body, `[{"index":0,"signature":"sig","text":"Let me look.","type":"reasoning.text"},{"index":1,"text":"Then.",`)
}

func TestInterleavedCallsAreJoinedByIndex(t *testing.T) {
	server := serve(t, reply{Body: fakemodel.Events(
		`{"choices":[{"delta":{"tool_calls":[{"index":0,"id":"a","function":{"name":"look"}},{"index":1,"id":"b","function":{"name":"look"}}]}}]}`,
		`{"choices":[{"delta":{"tool_calls":[{"index":1,"function":{"arguments":"1"}},{"index":0,"function":{"arguments":"0"}}]}}]}`, stop)})
	if got := complete(t, server.Client(t, ""), withTools()); len(got.Calls) != 2 || got.Calls[0].Arguments != "0" || got.Calls[1].Arguments != "1" {
		t.Errorf("calls: %+v", got.Calls)
	}
}

func TestAServerThatIgnoresToolChoiceIsAskedAgain(t *testing.T) {
	for _, times := range []int{1, 200} {
		server := serve(t, reply{Text: strings.Repeat("I think it is a bug. ", times)})
		if got := complete(t, server.Client(t, "llama3"), withTools()); got.Usage.Calls != 2 || len(server.Requests()[1].Tools) > 0 {
			t.Errorf("usage: %+v", got.Usage)
		}
	}
}

func TestOnlyLocalModelsGetALimitOnLists(t *testing.T) {
	for model, want := range map[string]string{"llama3": `"maxItems":5`, "anthropic/claude-opus-5": "!maxItems"} {
		server, r := serve(t), question()
		r.Answer = llm.SchemaFor[struct{ All []verdict }]("list")
		complete(t, server.Client(t, model), r)
		checkBody(t, server.Requests()[0].Body, want)
	}
}

func TestALocalServerNeedsNoModelsName(t *testing.T) {
	server := serve(t)
	complete(t, clientWith(t, server, "", "OPENAI_API_KEY", "", nil), withTools())
	checkBody(t, server.Requests()[0].Body, `"tool_choice":"required"`, "!response_format")
}

func TestKeepAlivesAreSkipped(t *testing.T) {
	server := serve(t, reply{Body: strings.Repeat(": OPENROUTER PROCESSING\n\n", 1000) + fakemodel.Events(whole, stop)})
	complete(t, server.Client(t, ""), question())
}

func usageReply(usage string) reply {
	return reply{Body: fakemodel.Events(whole, stop, `{"choices":[],"usage":`+usage+`}`, "[DONE]")}
}

func TestSilentTruncationIsNoticed(t *testing.T) {
	r := question()
	r.System = strings.Repeat("some words ", 3000)
	client := serve(t, usageReply(`{"prompt_tokens":4000}`)).Client(t, "llama3")
	if !complete(t, client, r).Truncated || complete(t, client, r).Truncated {
		t.Error("only the first call was truncated")
	}
}

func TestCost(t *testing.T) {
	const counted = `{"prompt_tokens":1000000,"completion_tokens":100000,"prompt_tokens_details":{"cached_tokens":500000,"cache_write_tokens":100000}}`
	const unknown = -1
	own := map[string]llm.Price{"mine": {Input: 1, Output: 10}}
	for _, tc := range []struct {
		model, key, usage string
		want              float64
	}{
		{"", "k", counted, 0.4*0.10 + 0.5*0.01 + 0.1*0.125 + 0.1*0.50},
		{"claude-haiku-4-5-20251001", "k", counted, 0.4*1 + 0.5*0.10 + 0.1*1.25 + 0.1*5},
		{"gpt-5.4-nano-2026-03-17", "k", counted, 0.5*0.20 + 0.5*0.02 + 0.1*1.25},
		{"anthropic/claude-opus-5", "k", counted, 0.4*5 + 0.5*0.5 + 0.1*6.25 + 0.1*25},
		{"mine", "k", counted, 2},
		{"mine", "", counted, 2},
		{"unheard-of", "k", counted, unknown},
		{"unheard-of", "k", `{"prompt_tokens":5,"cost":0.25}`, 0.25},
		{"", "", counted, 0},
		{"", "k", "null", unknown},
		{"", "", "null", 0},
	} {
		u := complete(t, clientWith(t, serve(t, usageReply(tc.usage)), tc.model, "OPENAI_API_KEY", tc.key, own), question()).Usage
		if u.CostUnknown != (tc.want == unknown) || math.Abs(u.Cost-max(tc.want, 0)) > 1e-9 {
			t.Errorf("%+v: got %+v", tc, u)
		}
	}
}
