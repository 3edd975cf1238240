package llm_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/docket/docket/internal/dev/fakemodel"
	"github.com/docket/docket/llm"
)

func TestFailures(t *testing.T) {
	fail, events := fakemodel.Failure, fakemodel.Events
	withHeader := func(status int, name, value string) reply {
		return reply{Status: status, Body: "{}", Header: http.Header{name: {value}}}
	}
	const overloaded = `{"error":{"message":"overloaded","code":502}}`
	for name, tc := range map[string]struct {
		reply    reply
		want     error
		says     string
		attempts int
	}{
		"refusal":               {reply{Refusal: "No."}, llm.ErrRefused, "", 1},
		"filtered":              {reply{Finish: "content_filter"}, llm.ErrRefused, "", 1},
		"out of tokens":         {reply{Finish: "length"}, llm.ErrCut, "ran out of tokens", 1},
		"cut":                   {reply{Cut: true}, llm.ErrCut, "", 1},
		"whole but unfinished":  {reply{Body: events(whole, "[DONE]")}, llm.ErrCut, "", 1},
		"broken event":          {reply{Body: events(`{"choi`)}, llm.ErrCut, "", 1},
		"endless":               {reply{Text: fmt.Sprint(rand.New(rand.NewPCG(1, 2)).Perm(5000))}, llm.ErrCut, "ran on", 1},
		"looping":               {reply{Text: strings.Repeat("and ", 500)}, llm.ErrCut, "repeating", 1},
		"bad JSON":              {reply{Text: `{"text": `}, llm.ErrInvalid, "", 1},
		"wrong shape":           {reply{Text: `{"text": 1}`}, llm.ErrInvalid, "", 1},
		"not streamed":          {reply{Body: `{"choices":[{"message":{"content":"{}"}}]}`}, llm.ErrCut, "did not stream", 1},
		"200 with an error":     {reply{Body: overloaded}, llm.ErrCut, "overloaded", 1},
		"error in the stream":   {reply{Body: events(whole, overloaded)}, llm.ErrCut, "overloaded", 1},
		"after a keep-alive":    {reply{Body: ": ping\n\n" + events(overloaded)}, llm.ErrCut, "overloaded", 1},
		"error as a later key":  {reply{Body: events(`{"id":"1","error":{"message":"overloaded"},"choices":[{"finish_reason":"error"}]}`)}, llm.ErrCut, "overloaded", 1},
		"quota in the stream":   {reply{Body: events(`{"error":{"message":"m","code":"insufficient_quota"}}`)}, llm.ErrUnavailable, "quota", 1},
		"quota":                 {fail(429, "insufficient_quota", "m"), llm.ErrUnavailable, "quota", 1},
		"spend limit":           {fail(429, "project_spend_limit_exceeded", "m"), llm.ErrUnavailable, "quota", 1},
		"rate limit":            {fail(429, "rate_limit_exceeded", "m"), llm.ErrUnavailable, "limiting", 3},
		"wait too long":         {withHeader(429, "Retry-After", "3600"), llm.ErrUnavailable, "limiting", 1},
		"told not to retry":     {withHeader(500, "X-Should-Retry", "false"), llm.ErrUnavailable, "HTTP 500", 1},
		"down":                  {fail(500, "server_error", "oh\x1b[2J no"), llm.ErrUnavailable, "(oh [2J no)", 3},
		"bad key":               {fail(401, "invalid_api_key", "Wrong key "+fakemodel.Key), llm.ErrUnavailable, "OPENAI_API_KEY", 1},
		"key echoed":            {fail(400, "bad", "header 'Bearer "+fakemodel.Key+"'"), llm.ErrRejected, "[key]", 1},
		"no such model":         {reply{Status: 404, Body: `{"error":"model not found"}`}, llm.ErrUnavailable, "model not found", 1},
		"a retired model":       {fail(404, "model_not_found", "m"), llm.ErrUnavailable, "lists gpt-6-sol, gpt-5.6-luna, whisper-1; choose", 1},
		"OpenRouter's unknown":  {fail(400, "", "a/b is not a valid model ID"), llm.ErrUnavailable, "retired or unknown", 1},
		"a wrong path":          {reply{Status: 404, Body: "{}"}, llm.ErrUnavailable, "base URL", 1},
		"Gemini's array":        {reply{Status: 400, Body: `[{"error":{"code":400,"message":"bad schema"}}]`}, llm.ErrRejected, "bad schema", 1},
		"llama.cpp's overflow":  {fail(400, "exceed_context_size_error", "m"), llm.ErrRejected, "context", 1},
		"its older overflow":    {fail(500, "exceed_context_size_error", "m"), llm.ErrRejected, "context", 1},
		"a web page":            {withHeader(200, "Content-Type", "text/html"), llm.ErrUnavailable, "base URL", 1},
		"a redirect is refused": {withHeader(307, "Location", "/elsewhere"), llm.ErrUnavailable, "HTTP 307", 1},
	} {
		t.Run(name, func(t *testing.T) {
			server := fakemodel.New(t, fakemodel.Always(tc.reply))
			_, err := server.Client(t, "").Complete(t.Context(), question())
			if !errors.Is(err, tc.want) || !strings.Contains(err.Error(), tc.says) || strings.Contains(err.Error(), fakemodel.Key) {
				t.Errorf("got %v", err)
			}
			if got := len(server.Requests()); got != tc.attempts {
				t.Errorf("%d attempts", got)
			}
		})
	}
}

func TestResponsesFailures(t *testing.T) {
	failed := `{"type":"response.failed","response":{"error":{"code":"insufficient_quota","message":"m"}}}`
	replies := []reply{{Refusal: "No."}, {Finish: "length"}, {Cut: true}, {Body: fakemodel.Events(failed)}}
	client := serve(t, replies...).Client(t, "gpt-6-astra")
	for _, want := range []error{llm.ErrRefused, llm.ErrCut, llm.ErrCut, llm.ErrUnavailable} {
		if _, err := client.Complete(t.Context(), withTools()); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

func TestARetrySendsTheSameRequest(t *testing.T) {
	server := serve(t, slices.Repeat([]reply{fakemodel.Failure(503, "slow_down", "")}, 2)...)
	got := complete(t, server.Client(t, ""), question())
	if log := server.Requests(); len(log) != 3 || log[0].Body != log[2].Body || got.Usage.Calls != 1 {
		t.Errorf("%d requests, usage %+v", len(log), got.Usage)
	}
}

func TestCancellingEndsAWait(t *testing.T) {
	for _, slow := range []reply{{Status: 429, Header: http.Header{"Retry-After": {"29"}}}, {Delay: time.Hour}} {
		ctx, cancel := context.WithCancel(t.Context())
		server := fakemodel.New(t, func(fakemodel.Request) reply {
			time.AfterFunc(20*time.Millisecond, cancel)
			return slow
		})
		if _, err := server.Client(t, "").Complete(ctx, question()); !errors.Is(err, context.Canceled) || len(server.Requests()) != 1 {
			t.Errorf("got %v after %d requests", err, len(server.Requests()))
		}
	}
}

func TestOnlyUnattendedWorkSitsOutAMinutesQuota(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	throttled := reply{Status: 429, Header: http.Header{"Retry-After": {"60"}}}
	if _, err := serve(t, throttled).Client(t, "").Complete(ctx, question()); !errors.Is(err, llm.ErrUnavailable) {
		t.Errorf("with somebody waiting: %v", err)
	}
	server := fakemodel.New(t, func(fakemodel.Request) reply {
		time.AfterFunc(50*time.Millisecond, cancel)
		return throttled
	})
	if _, err := server.Client(t, "").Unattended().Complete(ctx, question()); !errors.Is(err, context.Canceled) {
		t.Errorf("it should have been waiting, but got %v", err)
	}
}

func TestSilenceTimesOutWithoutARetry(t *testing.T) {
	server := fakemodel.New(t, fakemodel.Always(reply{Delay: time.Hour}))
	_, err := clientWith(t, server, "", "DOCKET_MODEL_TIMEOUT", "50ms", nil).Complete(t.Context(), question())
	if !errors.Is(err, llm.ErrUnavailable) || !strings.Contains(err.Error(), "timed out") || len(server.Requests()) > 1 {
		t.Errorf("got %v after %d requests", err, len(server.Requests()))
	}
}

func TestAStoppedServer(t *testing.T) {
	var client *llm.Client
	t.Run("while it runs", func(t *testing.T) { client = serve(t).Client(t, "") })
	if got, err := client.Complete(t.Context(), question()); !errors.Is(err, llm.ErrUnavailable) || got.Usage != (llm.Usage{}) {
		t.Errorf("got %v, usage %+v", err, got.Usage)
	}
}
