package ghclient

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

// maxAtOnce keeps many repositories below GitHub's limit of 100 concurrent requests.
const maxAtOnce = 64

// errSilent ends an exchange in which nothing has arrived for too long.
var errSilent = errors.New("timed out")

// transport sits under go-github. It adds the token, times out, keeps count,
// and takes rate limits out of that library's hands.
type transport struct {
	next    http.RoundTripper
	base    *url.URL
	token   string
	timeout time.Duration

	slots chan struct{} // one is held while an answer is awaited
	quota atomic.Pointer[Quota]
}

func newTransport(base *url.URL, token string, timeout time.Duration) *transport {
	t := &transport{base: base, token: token, timeout: timeout, slots: make(chan struct{}, maxAtOnce), next: &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: 4 * time.Second}).DialContext,
		ForceAttemptHTTP2:   true,
		MaxIdleConnsPerHost: 8,
		IdleConnTimeout:     30 * time.Second,
		// Pings find a connection that died while the laptop slept.
		HTTP2: &http.HTTP2Config{SendPingTimeout: 5 * time.Second, PingTimeout: 4 * time.Second},
	}}
	t.quota.Store(&Quota{})
	return t
}

func (t *transport) RoundTrip(req *http.Request) (*http.Response, error) {
	select {
	case t.slots <- struct{}{}:
		defer func() { <-t.slots }()
	case <-req.Context().Done():
		return nil, req.Context().Err()
	}
	ctx, cancel := context.WithCancelCause(req.Context())
	watch := &watchedBody{timeout: t.timeout, cancel: cancel, timer: time.AfterFunc(t.timeout, func() { cancel(errSilent) })}
	req = req.Clone(ctx)
	if t.token != "" && req.URL.Scheme == t.base.Scheme && strings.EqualFold(req.URL.Host, t.base.Host) {
		req.Header.Set("Authorization", "Bearer "+t.token)
	}
	etag := requestOf(req).etag
	if etag != "" {
		req.Header.Set("If-None-Match", etag)
	}
	resp, err := t.next.RoundTrip(req)
	watch.timer.Stop()
	if err != nil {
		cancel(nil)
		return nil, err
	}
	watch.ReadCloser, resp.Body = resp.Body, watch
	t.noteQuota(req, resp.Header)
	limit := limitIn(resp)
	if limit != nil {
		resp.Body.Close()
		return nil, limit
	}
	// Without this, go-github keeps counters of its own and refuses calls by them.
	resp.Header.Set("X-From-Cache", "1")
	return resp, nil
}

func (t *transport) noteQuota(req *http.Request, header http.Header) {
	limit, _ := strconv.Atoi(header.Get("X-RateLimit-Limit"))
	remaining, err := strconv.Atoi(header.Get("X-RateLimit-Remaining"))
	if err != nil || isSearch(strings.TrimPrefix(req.URL.Path, t.base.Path)) {
		return
	}
	t.quota.Store(&Quota{Remaining: remaining, Limit: limit, Reset: resetTime(header)})
}

func isSearch(path string) bool { return strings.HasPrefix(path, "search/") }

// watchedBody times each read, not the whole body, which may be a large tarball on a slow line.
type watchedBody struct {
	io.ReadCloser
	timeout time.Duration
	timer   *time.Timer
	cancel  context.CancelCauseFunc
}

func (b *watchedBody) Read(p []byte) (int, error) {
	b.timer.Reset(b.timeout)
	defer b.timer.Stop()
	return b.ReadCloser.Read(p)
}

func (b *watchedBody) Close() error {
	defer b.cancel(nil)
	return b.ReadCloser.Close()
}

// requestKey holds the request in its context, for what go-github's methods take no argument for.
type requestKey struct{}

func requestOf(req *http.Request) request {
	r, _ := req.Context().Value(requestKey{}).(request)
	return r
}

func checkRedirect(req *http.Request, via []*http.Request) error {
	const maxHops = 5
	downgrade := via[0].URL.Scheme == "https" && req.URL.Scheme != "https"
	if requestOf(req).staysPut() || downgrade || len(via) > maxHops {
		return http.ErrUseLastResponse
	}
	return nil
}
