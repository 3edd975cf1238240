// Package fakemodel is a scriptable model endpoint on loopback, for tests that
// use the real client. It rejects what the providers reject, logs each request,
// and by default gives a harmless answer that fits whatever schema was sent.
package fakemodel

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/docket/docket/internal/pause"
	"github.com/docket/docket/llm"
)

// Key is the API key in Env.
const Key = "fake-" + "model-key"

// Script decides each reply. It is called concurrently.
type Script func(Request) Reply

// Reply is what the server does about one request. The zero Reply is the default answer.
type Reply struct {
	With  Properties // in place of those of the default answer, which is made from the schema
	Text  string     // the whole answer instead
	Calls []Call

	Refusal string
	Finish  string        // the finish reason, if not the natural one
	Cut     bool          // the stream stops halfway
	Delay   time.Duration // ends early if the client hangs up
	Pace    time.Duration // between the events of the stream

	// Body, if set or if Status is, is sent as it is, in place of any answer.
	Status int
	Header http.Header
	Body   string
}

// Properties are parts of an answer, of whatever schema the request brings.
type Properties = map[string]any

// Call is a tool call to make.
type Call struct {
	Name      string `json:"name,omitempty"`
	Arguments string `json:"arguments,omitempty"` // JSON
}

// Server is a running fake.
type Server struct {
	URL string // the base URL

	script Script
	mu     sync.Mutex
	log    []Request
}

// New starts a server that stops with the test. A nil script always gives the default answer.
func New(t testing.TB, script Script) *Server {
	s := &Server{script: script}
	server := httptest.NewServer(http.HandlerFunc(s.serve))
	t.Cleanup(server.Close)
	s.URL = server.URL + "/v1"
	return s
}

// Handler serves a script outside a test.
func Handler(script Script) http.Handler { return http.HandlerFunc((&Server{script: script}).serve) }

// Always is a script with one reply.
func Always(reply Reply) Script { return func(Request) Reply { return reply } }

// BySchema is a script that gives, for each name of an answer's schema, its
// replies in order and then the default. docket's agents are named "triage",
// "research", "response" and "critic".
func BySchema(replies map[string][]Reply) Script {
	var mu sync.Mutex
	used := map[string]int{}
	return func(r Request) Reply {
		mu.Lock()
		defer mu.Unlock()
		used[r.Schema]++
		if used[r.Schema] <= len(replies[r.Schema]) {
			return replies[r.Schema][used[r.Schema]-1]
		}
		return Reply{}
	}
}

// Env is the environment that points docket at the server, with the default model.
func (s *Server) Env() map[string]string {
	return map[string]string{"OPENAI_BASE_URL": s.URL, "OPENAI_API_KEY": Key}
}

// Client returns a real client for the server. An empty model is the default.
func (s *Server) Client(t testing.TB, model string) *llm.Client {
	t.Helper()
	env := s.Env()
	client, err := llm.FromEnv(func(name string) string { return env[name] }, model, nil)
	if err != nil {
		t.Fatal(err)
	}
	return client
}

// Requests returns the requests so far, in order of arrival. Given names, it
// returns only those that ask for a schema of one of them.
func (s *Server) Requests(schemas ...string) []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.log), func(r Request) bool { return len(schemas) > 0 && !slices.Contains(schemas, r.Schema) })
}

func (s *Server) serve(w http.ResponseWriter, raw *http.Request) {
	if strings.HasSuffix(raw.URL.Path, "/models") {
		_, _ = io.WriteString(w, `{"data":[{"id":"whisper-1"},{"id":"gpt-6-sol"},{"id":"gpt-5.6-luna"}]}`) // the client may have hung up
		return
	}
	body, err := io.ReadAll(raw.Body)
	if err != nil {
		return
	}
	r, objection := parse(raw, body)
	s.mu.Lock()
	s.log = append(s.log, r)
	s.mu.Unlock()

	var reply Reply
	if objection != nil {
		reply = Failure(http.StatusBadRequest, "invalid_request_error", objection.Error())
	} else if s.script != nil {
		reply = s.script(r)
	}
	if pause.For(raw.Context(), reply.Delay) != nil {
		return
	}
	if reply.Status == 0 && reply.Body == "" {
		reply.Body = reply.stream(r)
	}
	w.Header().Set("Content-Type", "text/event-stream")
	if strings.HasPrefix(reply.Body, "{") || strings.HasPrefix(reply.Body, "[") {
		w.Header().Set("Content-Type", "application/json")
	}
	for name, values := range reply.Header {
		w.Header()[name] = values
	}
	w.WriteHeader(cmp.Or(reply.Status, http.StatusOK))
	for event := range strings.SplitAfterSeq(reply.Body, "\n\n") {
		_, _ = io.WriteString(w, event) // the client may have hung up
		if reply.Pace > 0 && (http.NewResponseController(w).Flush() != nil || pause.For(raw.Context(), reply.Pace) != nil) {
			return
		}
	}
}

// Failure is an error in OpenAI's form. It asks for any retry to come at once.
func Failure(status int, kind, message string) Reply {
	body := fmt.Sprintf(`{"error":{"type":%s,"code":%[1]s,"message":%s}}`, encode(kind), encode(message))
	return Reply{Status: status, Body: body, Header: http.Header{"Retry-After-Ms": {"0"}}}
}

func encode(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}
