package llm

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	openai "github.com/sashabaranov/go-openai"
)

const (
	attempts     = 3
	firstBackoff = 250 * time.Millisecond
	maxEvent     = 1 << 20
	// A whole call may take this many times the endpoint's patience, however steadily it streams.
	patiencesPerCall = 5
)

var errSilent = errors.New("timed out")

// exchange is one call's HTTP client, under go-openai. It does what that
// library leaves out: extra fields, retries, time-outs and keep-alives.
type exchange struct {
	endpoint
	http     *http.Client
	rewrite  func(body []byte) ([]byte, error) // optional
	silence  *time.Timer
	end      func()
	accepted bool // the server began to answer, so the call may be billed
}

func (c *Client) begin(ctx context.Context) (*exchange, context.Context) {
	ctx, release := context.WithTimeoutCause(ctx, patiencesPerCall*c.endpoint.patience+(attempts-1)*c.endpoint.maxWait, errSilent)
	ctx, cancel := context.WithCancelCause(ctx)
	silence := time.AfterFunc(c.endpoint.patience, func() { cancel(errSilent) })
	return &exchange{endpoint: c.endpoint, http: c.http, silence: silence, end: func() { silence.Stop(); release() }}, ctx
}

func (x *exchange) client() *openai.Client {
	config := openai.DefaultConfig(x.key)
	config.BaseURL, config.HTTPClient = x.url.String(), x
	return openai.NewClientWithConfig(config)
}

// Do sends a request until it is answered with a stream, or must be given up.
func (x *exchange) Do(request *http.Request) (*http.Response, error) {
	body, err := io.ReadAll(request.Body)
	if err == nil && x.rewrite != nil {
		body, err = x.rewrite(body)
	}
	if err != nil {
		return nil, err
	}
	for attempt := 1; ; attempt++ {
		backoff := firstBackoff<<(attempt-1) + rand.N(firstBackoff)
		response, wait, err := x.try(request, body, backoff)
		if err == nil || attempt == attempts || wait > x.maxWait {
			return response, err
		}
		x.silence.Stop()
		select {
		case <-time.After(wait):
		case <-request.Context().Done():
			return nil, request.Context().Err()
		}
	}
}

// try makes one attempt. Beside an error it says how long to wait before the next.
func (x *exchange) try(original *http.Request, body []byte, backoff time.Duration) (*http.Response, time.Duration, error) {
	never := x.maxWait + 1
	request, err := http.NewRequestWithContext(original.Context(), original.Method, original.URL.String(), bytes.NewReader(body))
	if err != nil {
		return nil, never, err
	}
	request.Header = original.Header
	x.silence.Reset(x.patience)
	response, err := x.http.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return nil, backoff, fmt.Errorf("%w: cannot reach %s%s", ErrUnavailable, x.url.Host, x.quote(failed.Err.Error()))
	}
	ok, kind := response.StatusCode == http.StatusOK, response.Header.Get("Content-Type")
	if ok && !strings.Contains(kind, "json") && !strings.Contains(kind, "html") {
		x.accepted, response.Body = true, x.events(response.Body)
		return response, 0, nil
	}
	defer response.Body.Close()
	if ok && strings.Contains(kind, "html") {
		return nil, never, fmt.Errorf("%w: %s answered with a web page; check the base URL", ErrUnavailable, x.url.Host)
	}
	text, _ := io.ReadAll(io.LimitReader(response.Body, maxEvent)) // the status says enough if this fails
	f := parseFault(text)
	if ok && f.Message == "" {
		f.Message = "it did not stream its answer"
	}
	err = x.failure(response.StatusCode, f)
	advice := response.Header.Get("X-Should-Retry")
	if f.quotaSpent() || f.overflow() || advice == "false" || (advice != "true" && !retryable(response.StatusCode)) {
		return nil, never, err
	}
	return nil, retryAfter(response.Header, backoff), err
}

func retryable(status int) bool {
	return status == http.StatusRequestTimeout || status == http.StatusConflict || status == http.StatusTooManyRequests || status >= 500
}

func retryAfter(h http.Header, otherwise time.Duration) time.Duration {
	if ms, err := strconv.ParseFloat(h.Get("Retry-After-Ms"), 64); err == nil {
		return time.Duration(ms * float64(time.Millisecond))
	}
	if seconds, err := strconv.ParseFloat(h.Get("Retry-After"), 64); err == nil {
		return time.Duration(seconds * float64(time.Second))
	}
	if at, err := http.ParseTime(h.Get("Retry-After")); err == nil {
		return time.Until(at)
	}
	return otherwise
}

// eventReader passes on only the data lines of a stream. go-openai gives up
// after many keep-alives, and cannot read an error that follows one.
type eventReader struct {
	io.Closer
	lines   *bufio.Scanner
	pending bytes.Buffer
	onEvent func()
}

func (x *exchange) events(body io.ReadCloser) io.ReadCloser {
	lines := bufio.NewScanner(body)
	lines.Buffer(nil, maxEvent)
	return &eventReader{Closer: body, lines: lines, onEvent: func() { x.silence.Reset(x.patience) }}
}

func (r *eventReader) Read(p []byte) (int, error) {
	for r.pending.Len() == 0 && r.lines.Scan() {
		if bytes.HasPrefix(r.lines.Bytes(), []byte("data:")) {
			r.onEvent()
			r.pending.Write(r.lines.Bytes())
			r.pending.WriteString("\n\n")
		}
	}
	return r.pending.Read(p) // a broken stream ends like any other, and lacks its finish reason
}

// explain turns whatever stopped a call into one of this package's errors, or the context's.
func (x *exchange) explain(ctx context.Context, err error) error {
	if errors.Is(context.Cause(ctx), errSilent) {
		return fmt.Errorf("%w: %s timed out; raise DOCKET_MODEL_TIMEOUT (now %s) if it is just slow", ErrUnavailable, x.url.Host, x.patience)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if reported, ok := errors.AsType[*openai.APIError](err); ok {
		code, _ := json.Marshal(reported.Code) // it came from JSON
		return x.failure(http.StatusOK, fault{reported.Message, reported.Type, code})
	}
	for _, ours := range []error{ErrUnavailable, ErrRejected, ErrRefused, ErrCut, ErrInvalid} {
		if errors.Is(err, ours) {
			return err
		}
	}
	if x.accepted {
		return ErrCut
	}
	return fmt.Errorf("%w%s", ErrRejected, x.quote(err.Error()))
}
