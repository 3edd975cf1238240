package ghclient

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/google/go-github/v66/github"

	"github.com/docket/docket/triage/thread"
)

// The kinds of failure, for errors.Is. A missing or deleted issue, and a pull
// request's number, are thread.ErrNotFound. After any failure but ErrUnclear,
// a write was certainly not stored.
var (
	ErrMoved        = errors.New("the issue was transferred")
	ErrUnauthorized = errors.New("not logged in")
	ErrForbidden    = errors.New("not allowed")
	ErrNoRepo       = errors.New("no such repository")
	ErrNoCode       = errors.New("no such commit or file")
	ErrRejected     = errors.New("the request was rejected")
	ErrRateLimited  = errors.New("rate limited")
	// ErrUnreachable is a write that was not sent, or a read that got no usable answer.
	ErrUnreachable = errors.New("GitHub is unreachable")
	// ErrServer is the ErrUnreachable of a read that GitHub kept answering with a 5xx, or too slowly.
	ErrServer = fmt.Errorf("%w: server error", ErrUnreachable)
	// ErrUnclear is a write that may or may not have been stored, or may be yet.
	ErrUnclear = errors.New("unclear whether GitHub stored it")
)

// Gone reports whether err says that the repository does not have an issue, or no longer does.
func Gone(err error) bool { return errors.Is(err, thread.ErrNotFound) || errors.Is(err, ErrMoved) }

const loginAdvice = "run `gh auth login`, or set GH_TOKEN"

// requestError has a message for the user and a kind for the caller.
type requestError struct {
	kind    error
	message string
	status  int  // of GitHub's answer, if there was one
	passing bool // a read may well succeed when repeated
}

func (e *requestError) Error() string { return e.message }
func (e *requestError) Unwrap() error { return e.kind }

func failure(kind error, format string, args ...any) *requestError {
	return &requestError{kind: kind, message: fmt.Sprintf(format, args...)}
}

// statusOf is the HTTP status that caused err, or 0.
func statusOf(err error) int {
	if e, ok := errors.AsType[*requestError](err); ok {
		return e.status
	}
	return 0
}

func redirected(status int) bool { return status/100 == 3 && status != http.StatusNotModified }

// refusal explains an answer that is neither a success nor a rate limit.
func (c *Client) refusal(r request, status int, cause error) *requestError {
	repo, said := c.Repo(), c.reason(status, cause)
	gone := status == http.StatusNotFound || status == http.StatusGone
	switch {
	case status >= 500 && r.writes():
		return unclear(nil, "GitHub answered "+said)
	case status >= 500:
		return failure(ErrServer, "GitHub is failing (%s): try again later", said)
	case status == http.StatusUnauthorized && c.Anonymous():
		return failure(ErrUnauthorized, "GitHub needs a login for this: %s", loginAdvice)
	case status == http.StatusUnauthorized:
		return failure(ErrUnauthorized, "GitHub refused the token, which may have expired (%s): %s", said, loginAdvice)
	case status == http.StatusForbidden:
		return failure(ErrForbidden, "GitHub does not allow this (%s): check the token's permissions and your role in %s", said, repo)
	case redirected(status) && r.issue != 0:
		return failure(ErrMoved, "#%d was transferred out of %s: open it in the browser to see where", r.issue, repo)
	case redirected(status):
		return failure(ErrRejected, "%s redirects elsewhere (%s): check GITHUB_API_URL and GH_HOST", c.Host(), said)
	case status == http.StatusGone && r.issue != 0:
		return failure(thread.ErrNotFound, "#%d is gone from %s (%s)", r.issue, repo, said)
	case gone && r.issue != 0:
		return failure(thread.ErrNotFound, "%s has no issue #%d: check the number and the repository", repo, r.issue)
	case r.code && (gone || status == http.StatusConflict || status == http.StatusUnprocessableEntity):
		return failure(ErrNoCode, "%s has no such commit or file (%s)", repo, said)
	case status == http.StatusGone:
		return failure(ErrNoRepo, "%s has no issues to read (%s): name another repository with -R", repo, said)
	case gone && c.Anonymous():
		return failure(errors.Join(ErrNoRepo, ErrUnauthorized), "cannot find the repository %s: check its name; if it is private, %s", repo, loginAdvice)
	case gone:
		return failure(ErrNoRepo, "cannot find the repository %s: check its name, and that the token may read it", repo)
	}
	return failure(ErrRejected, "GitHub rejected the request (%s)", said)
}

func unclear(cause error, why string) *requestError {
	return failure(errors.Join(ErrUnclear, cause), "%s, and may have stored the change all the same: read the issue before trying again", why)
}

// reason is the status and GitHub's words for it, on one short line.
func (c *Client) reason(status int, cause error) string {
	var text string
	if answer, ok := errors.AsType[*github.ErrorResponse](cause); ok {
		text = answer.Message
		for _, detail := range answer.Errors {
			text += "; " + cmp.Or(detail.Message, detail.Field+" "+detail.Code)
		}
	}
	if !c.Anonymous() {
		// A proxy may echo the request's headers.
		text = regexp.MustCompile(`\b`+regexp.QuoteMeta(c.options.Token)+`\b`).ReplaceAllString(text, "[token]")
	}
	return fmt.Sprintf("%d %.200s", status, cmp.Or(strings.Join(strings.Fields(text), " "), http.StatusText(status)))
}
