package tracing

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	collect "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	common "go.opentelemetry.io/proto/otlp/common/v1"
	spans "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"

	"github.com/docket/docket/triage/card"
)

type loopback struct {
	url string

	mu     sync.Mutex
	path   string
	header http.Header
	spans  []*spans.Span
}

func listen(t *testing.T, status int) *loopback {
	l := &loopback{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		var request collect.ExportTraceServiceRequest
		if err := proto.Unmarshal(body, &request); err != nil {
			t.Error(err)
		}
		l.mu.Lock()
		defer l.mu.Unlock()
		l.path, l.header = r.URL.Path, r.Header
		for _, resource := range request.ResourceSpans {
			l.spans = append(l.spans, resource.ScopeSpans[0].Spans...)
		}
		w.WriteHeader(status)
	}))
	t.Cleanup(server.Close)
	l.url = server.URL
	return l
}

func export(t *testing.T, env map[string]string, runs ...card.Run) error {
	e, err := New(t.Context(), func(name string) string { return env[name] }, "1.2.3")
	if err != nil {
		return err
	}
	for _, run := range runs {
		e.Export(run)
	}
	return e.Close()
}

func value(span *spans.Span, key string) *common.AnyValue {
	for _, a := range span.Attributes {
		if a.Key == key {
			return a.Value
		}
	}
	return nil
}

func sampleRun() card.Run {
	start := time.Unix(1700000000, 0)
	return card.Run{ID: "r1", Source: "acme/widget", Number: 7, Start: start, Took: time.Second, Model: "small", Steps: []card.Step{
		{ID: 1, Kind: card.AgentStep, Name: "research", Start: start, Model: "small", Usage: card.Usage{InputTokens: 100, CachedTokens: 30, OutputTokens: 5, Cost: 0.5}},
		{ID: 2, Parent: 1, Kind: card.ToolStep, Name: "read_file", Start: start, Args: "a.go", Detail: "bad \xff byte"},
		{ID: 3, Kind: card.AgentStep, Name: "response", Start: start, Model: "small", Status: card.Failed, Result: "cut", Usage: card.Usage{CostUnknown: true}},
	}}
}

func TestOneTraceARun(t *testing.T) {
	l := listen(t, http.StatusOK)
	if err := export(t, map[string]string{"OTEL_EXPORTER_OTLP_ENDPOINT": l.url}, sampleRun(), sampleRun()); err != nil || len(l.spans) != 8 {
		t.Fatalf("%d spans, %v", len(l.spans), err)
	}
	root, research, tool, response := l.spans[0], l.spans[1], l.spans[2], l.spans[3]
	for _, span := range l.spans[:4] {
		tag := value(span, "langfuse.trace.tags").GetArrayValue().GetValues()[0].GetStringValue()
		if !bytes.Equal(span.TraceId, root.TraceId) || value(span, "langfuse.session.id").GetStringValue() != "acme/widget#7" || tag != "small" {
			t.Errorf("not in the run's trace: %v", span)
		}
	}
	for want, ok := range map[string]bool{
		"a trace for each run":     !bytes.Equal(l.spans[4].TraceId, root.TraceId),
		"the recorded times":       root.StartTimeUnixNano == 1700000000e9 && root.EndTimeUnixNano == 1700000001e9,
		"a tool under its agent":   tool.Name == "execute_tool read_file" && bytes.Equal(tool.ParentSpanId, research.SpanId),
		"an agent under the root":  len(root.ParentSpanId) == 0 && bytes.Equal(research.ParentSpanId, root.SpanId),
		"buckets with no overlap":  value(research, observation+"usage_details").GetStringValue() == `{"input":70,"input_cached_tokens":30,"output":5}`,
		"the cost":                 value(research, observation+"cost_details").GetStringValue() == `{"total":0.5}`,
		"no cost when not known":   value(response, observation+"cost_details") == nil,
		"a failure marked as such": response.Status.Code == spans.Status_STATUS_CODE_ERROR,
	} {
		if !ok {
			t.Errorf("want %s", want)
		}
	}
}

func TestEachCollectorGetsOnlyItsOwnCredentials(t *testing.T) {
	fuse, plain := listen(t, http.StatusOK), listen(t, http.StatusOK)
	t.Setenv("OTEL_EXPORTER_OTLP_HEADERS", "x-team=a%20b") // the SDK reads this by itself
	err := export(t, map[string]string{
		"LANGFUSE_BASE_URL": fuse.url + "/", "LANGFUSE_PUBLIC_KEY": "p", "LANGFUSE_SECRET_KEY": "s",
		"OTEL_EXPORTER_OTLP_TRACES_ENDPOINT": plain.url + "/in", "OTEL_EXPORTER_OTLP_HEADERS": "x-team=a%20b",
	}, sampleRun())
	if err != nil {
		t.Fatal(err)
	}
	if h := fuse.header; fuse.path != "/api/public/otel/v1/traces" || h.Get("Authorization") != "Basic cDpz" || h.Get("X-Langfuse-Ingestion-Version") != "4" || h.Get("X-Team") != "" {
		t.Errorf("Langfuse got %v at %s", h, fuse.path)
	}
	if h := plain.header; plain.path != "/in" || h.Get("Authorization") != "" || h.Get("X-Team") != "a b" {
		t.Errorf("the collector got %v at %s", h, plain.path)
	}
}

// It resolves the address and sends nothing, so that a failure cannot reach the cloud.
func TestEachNameOfASelfHostedLangfuseCounts(t *testing.T) {
	for _, name := range []string{"LANGFUSE_BASE_URL", "LANGFUSE_BASEURL", "LANGFUSE_HOST"} {
		env := map[string]string{name: "https://traces.example", "LANGFUSE_PUBLIC_KEY": "p", "LANGFUSE_SECRET_KEY": "s"}
		got, err := langfuse(func(name string) string { return env[name] })
		if err != nil || got.url.Host != "traces.example" {
			t.Errorf("with %s, traces go to %s: %v", name, got.url, err)
		}
	}
}

func TestARedirectTakesNothingToAnotherServer(t *testing.T) {
	other := listen(t, http.StatusOK)
	named := httptest.NewServer(http.RedirectHandler(other.url, http.StatusTemporaryRedirect))
	defer named.Close()
	err := export(t, map[string]string{"OTEL_EXPORTER_OTLP_ENDPOINT": named.URL}, sampleRun())
	if err == nil || !strings.Contains(err.Error(), "redirect") || other.header != nil {
		t.Errorf("got %v, and the other server got %v", err, other.header)
	}
}

func TestCloseReportsLostTraces(t *testing.T) {
	for _, status := range []int{http.StatusUnauthorized, http.StatusServiceUnavailable} { // the second is retried until the deadline
		if err := export(t, map[string]string{"OTEL_EXPORTER_OTLP_ENDPOINT": listen(t, status).url}, sampleRun()); err == nil {
			t.Errorf("no error for HTTP %d", status)
		}
	}
}

func TestSettings(t *testing.T) {
	l := listen(t, http.StatusOK)
	for _, env := range []map[string]string{nil, {"OTEL_EXPORTER_OTLP_ENDPOINT": l.url, "OTEL_SDK_DISABLED": "true"}} {
		if err := export(t, env, sampleRun()); err != nil || len(l.spans) > 0 {
			t.Errorf("%v: %d spans, %v", env, len(l.spans), err)
		}
	}
	for want, env := range map[string]map[string]string{
		"LANGFUSE_SECRET_KEY": {"LANGFUSE_BASE_URL": l.url, "LANGFUSE_PUBLIC_KEY": "p"},
		"is not a URL":        {"OTEL_EXPORTER_OTLP_ENDPOINT": "::"},
		"not gRPC":            {"OTEL_EXPORTER_OTLP_ENDPOINT": l.url, "OTEL_EXPORTER_OTLP_PROTOCOL": "grpc"},
		"malformed":           {"OTEL_EXPORTER_OTLP_ENDPOINT": l.url, "OTEL_EXPORTER_OTLP_HEADERS": "bare"},
	} {
		if err := export(t, env); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: %v", env, err)
		}
	}
}
