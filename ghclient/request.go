package ghclient

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/google/go-github/v66/github"

	"github.com/docket/docket/internal/pause"
	"github.com/docket/docket/triage/thread"
)

// How often one request is sent before its failure is final.
const (
	readTries  = 3
	limitTries = 5
)

// request says what kind of call is made. Path, body and accept are for the
// raw calls alone, which go where go-github v66 has no method that will do.
type request struct {
	method string // GET if empty
	path   string // under the repository's if it is empty or starts with a slash, else under BaseURL
	body   any
	accept string
	etag   string
	issue  int  // the issue that it is about, if any: a redirect then means a move
	code   bool // it is about commits or files, so a 404 is no sign of a missing repository
	deep   bool // GitHub may time out on it, and then would again
}

func issueRequest(number int, path string) request {
	return request{path: fmt.Sprintf("/issues/%d%s", number, path), issue: number}
}

func aboutIssue(number int) request { return request{issue: number} }

func (r request) writes() bool { return r.method != "" }

// staysPut reports whether a redirect must not be followed. Go would repeat a
// write as a GET that "succeeds", and read a transferred issue as if it were ours.
func (r request) staysPut() bool { return r.issue != 0 || r.writes() }

// attempt sends a request once, to the repository with this owner and name.
type attempt func(ctx context.Context, owner, name string) (*github.Response, error)

// typed is an attempt made with one of go-github's methods.
type typed[T any] func(ctx context.Context, owner, name string) (T, *github.Response, error)

func (method typed[T]) into(result *T) attempt {
	return func(ctx context.Context, owner, name string) (resp *github.Response, err error) {
		*result, resp, err = method(ctx, owner, name)
		return resp, err
	}
}

// read reads with one of go-github's methods.
func read[T any](ctx context.Context, c *Client, r request, method typed[T]) (result T, err error) {
	err = c.retry(ctx, r, method.into(&result))
	return result, err
}

// change writes with one of go-github's methods.
func change[T any](ctx context.Context, c *Client, r request, method typed[T]) (result T, err error) {
	r.method = cmp.Or(r.method, http.MethodPost) // it marks a write; go-github chooses the real one
	err = c.paced(ctx, func() error { return c.retry(ctx, r, method.into(&result)) })
	return result, err
}

// consumer reads a successful answer, and closes its body.
type consumer func(*http.Response) error

// decode is the consumer of a JSON answer. It ignores the body if into is nil.
func decode(into any) consumer {
	return func(resp *http.Response) error {
		defer resp.Body.Close()
		if into == nil || resp.StatusCode == http.StatusNotModified {
			return nil
		}
		return json.NewDecoder(resp.Body).Decode(into)
	}
}

func (c *Client) get(ctx context.Context, r request, into any) error {
	return c.do(ctx, r, decode(into))
}

// write is a raw call that changes something.
func (c *Client) write(ctx context.Context, method string, r request, body, into any) error {
	r.method, r.body = method, body
	return c.paced(ctx, func() error { return c.do(ctx, r, decode(into)) })
}

// paced makes a write, after any pause that is due.
func (c *Client) paced(ctx context.Context, write func() error) error {
	if c.Anonymous() {
		return failure(ErrUnauthorized, "changing an issue needs a login: %s", loginAdvice)
	}
	if err := c.pace.wait(ctx); err != nil {
		return err
	}
	err := write()
	if Hidden(err) {
		return failure(ErrNoWriteAccess, "GitHub answered the write with 404, so the token may lack a scope: it needs `repo`, or write access to the issues of %s", c.Repo())
	}
	return err
}

// do makes a raw call.
func (c *Client) do(ctx context.Context, r request, consume consumer) error {
	return c.retry(ctx, r, func(ctx context.Context, owner, name string) (*github.Response, error) {
		path := r.path
		if path == "" || path[0] == '/' {
			path = "repos/" + owner + "/" + name + path
		}
		req, err := c.api.NewRequest(cmp.Or(r.method, http.MethodGet), path, r.body)
		if err != nil {
			return nil, err
		}
		req.Header.Set("Accept", cmp.Or(r.accept, "application/vnd.github+json"))
		resp, err := c.api.BareDo(ctx, req)
		if err == nil || r.unchanged(resp) {
			err = consume(resp.Response)
		}
		return resp, err
	})
}

func (r request) unchanged(resp *github.Response) bool {
	return r.etag != "" && resp != nil && resp.StatusCode == http.StatusNotModified
}

// retry makes attempts until one has an answer. A write is repeated only after
// a rate limit or a rename, which are sure signs that it had no effect.
func (c *Client) retry(ctx context.Context, r request, try attempt) error {
	var limits, failures int
	for renamed := false; ; {
		if err := c.waitOutLimit(ctx, r); err != nil {
			return err
		}
		repo, began := c.Repo(), time.Now()
		err := c.send(ctx, r, repo, try)
		slow := time.Since(began) > c.options.Timeout/2
		limit, limited := errors.AsType[*limitError](err)
		failed, _ := errors.AsType[*requestError](err)
		switch {
		case limited:
			c.block(r, limit, limits)
			limits++
			if limits == limitTries {
				return c.rateLimited(c.blockage(r))
			}
		case failed == nil:
			return err
		case redirected(failed.status) && r.staysPut() && !renamed:
			// A renamed repository and a transferred issue answer alike. Only the first gives the repository a new name.
			if _, err := c.Repository(ctx, ""); err != nil {
				return err
			}
			renamed = c.Repo() != repo
			if !renamed {
				return err
			}
		case r.deep && slow:
			return err
		case failed.passing && !r.writes() && failures < readTries-1:
			if err := pause.For(ctx, c.options.Backoff/4<<failures); err != nil {
				return err
			}
			failures++
			if slow {
				failures++ // so that a silent server is waited for only twice
			}
		default:
			return err
		}
	}
}

// send makes one attempt, and explains its failure.
func (c *Client) send(ctx context.Context, r request, repo thread.Repo, try attempt) error {
	c.requests.Add(1)
	var connected atomic.Bool
	traced := httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	resp, err := try(context.WithValue(traced, requestKey{}, r), escape(repo.Owner), escape(repo.Name))
	switch {
	case err == nil || r.unchanged(resp):
		if resp != nil && strings.Contains(resp.Request.URL.Path, "/repos/") {
			c.answers.Add(1)
		}
		return nil
	case resp == nil || resp.StatusCode < 300:
		return c.breakdown(ctx, r, err, connected.Load())
	}
	refused := c.refusal(r, resp.StatusCode, err)
	refused.status, refused.passing = resp.StatusCode, resp.StatusCode >= 500
	return refused
}

// breakdown explains an attempt that brought no whole answer.
func (c *Client) breakdown(ctx context.Context, r request, cause error, connected bool) error {
	if wrapper, ok := errors.AsType[*url.Error](cause); ok {
		cause = wrapper.Err // the URL of a download holds a secret
	}
	_, limited := errors.AsType[*limitError](cause)
	switch {
	case limited:
		return cause
	case r.writes() && connected:
		return unclear(ctx.Err(), fmt.Sprintf("GitHub did not answer (%v)", cause))
	case ctx.Err() != nil:
		return ctx.Err()
	}
	err := failure(ErrUnreachable, "cannot reach GitHub at %s (%v): check the network and try again", c.Host(), cause)
	if connected && errors.Is(cause, errSilent) {
		err = failure(ErrServer, "GitHub at %s did not answer in %v: check the network, or try again later", c.Host(), c.options.Timeout)
	}
	err.passing = connected // with the network down, fail at once
	return err
}
