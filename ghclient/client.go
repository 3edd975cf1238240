// Package ghclient talks to GitHub's REST API, through one Connection for a
// host and a Client for each repository on it. It is the
// only importer of go-github, and stands between docket and that library's
// traps: the token goes to the API host alone, a moved issue is an error, rate
// limits are waited out, and a write is never sent twice.
package ghclient

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/go-github/v66/github"

	"github.com/docket/docket/triage/thread"
)

// Options name a repository, and configure the connection to its host. Only Repo is required.
type Options struct {
	// BaseURL is the API's address, used as given. The default is that of Repo.Host.
	BaseURL string
	// Token may be empty, for reading a public repository.
	Token string
	Repo  thread.Repo
	// OnWait is told when a request starts to wait for a rate limit. Any goroutine may call it.
	OnWait func(until time.Time, why string)
	// MaxWait is the longest wait for a rate limit; a longer one is ErrRateLimited. Default 15 minutes.
	MaxWait time.Duration
	// WritePace is the time between writes, after the first few. Default 1 s, as GitHub asks.
	WritePace time.Duration
	// PaceFile, if set, is a file through which processes share that pace.
	PaceFile string
	// Timeout is how long GitHub may stay silent. Default 15 s: GitHub gives up
	// after 10 s, and its answer must have time to arrive.
	Timeout time.Duration
	// Backoff scales the waits that GitHub does not dictate. A failed read is
	// repeated after a quarter of it, and a limit that names no time lasts 60
	// times it; both double with each try. Default 1 s.
	Backoff time.Duration
}

// Connection holds what the repositories on a host share: the token, the
// quota, the waits for rate limits and the pace of writes. It is safe for concurrent use.
type Connection struct {
	options   Options
	api       *github.Client
	transport *transport
	pace      *pace
	viewer    atomic.Pointer[string] // once GitHub has said

	mu      sync.Mutex
	blocked map[bool]blockage // by whether it is for search, which has a limit of its own
}

// Client is the handle of one repository. It is safe for concurrent use.
type Client struct {
	*Connection
	repo              atomic.Pointer[thread.Repo] // a rename changes it
	requests, answers atomic.Int64
}

// New makes a connection, with no request, and returns the client of options.Repo.
func New(options Options) (*Client, error) {
	base, err := url.Parse(strings.TrimSuffix(cmp.Or(options.BaseURL, BaseURL(options.Repo.Host)), "/") + "/")
	if err != nil || base.Host == "" || base.Scheme != "https" && base.Scheme != "http" {
		return nil, errors.New("GitHub's API address is not a URL such as https://api.github.com: check GITHUB_API_URL and GH_HOST")
	}
	if options.Repo.Owner == "" || options.Repo.Name == "" {
		return nil, errors.New("no repository: name one with -R OWNER/REPO")
	}
	options.Token = strings.TrimSpace(options.Token)
	if strings.ContainsFunc(options.Token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return nil, failure(ErrUnauthorized, "the GitHub token holds characters that no token has: %s", loginAdvice)
	}
	options.MaxWait = cmp.Or(options.MaxWait, 15*time.Minute)
	options.WritePace = cmp.Or(options.WritePace, time.Second)
	options.Timeout = cmp.Or(options.Timeout, 15*time.Second)
	options.Backoff = cmp.Or(options.Backoff, time.Second)

	c := &Connection{
		options: options, transport: newTransport(base, options.Token, options.Timeout),
		pace: &pace{interval: options.WritePace, file: options.PaceFile}, blocked: map[bool]blockage{},
	}
	c.api = github.NewClient(&http.Client{Transport: c.transport, CheckRedirect: checkRedirect})
	c.api.BaseURL, c.api.UserAgent = base, "docket"
	return c.Client(options.Repo), nil
}

// Client returns the handle of a repository on the connection's host.
func (c *Connection) Client(repo thread.Repo) *Client {
	client := &Client{Connection: c}
	client.repo.Store(&repo)
	return client
}

// Host is the host and port of the API.
func (c *Connection) Host() string { return c.api.BaseURL.Host }

// BaseURL is the API's address for a host, as gh derives it. "" means github.com.
func BaseURL(host string) string {
	host = cmp.Or(strings.ToLower(host), "github.com")
	switch {
	case host == "github.com" || strings.HasSuffix(host, ".ghe.com"):
		return "https://api." + host
	case host == "github.localhost":
		return "http://api." + host
	}
	return "https://" + host + "/api/v3"
}

// Repo is the repository, by its new name once GitHub has told of a rename.
func (c *Client) Repo() thread.Repo { return *c.repo.Load() }

// Anonymous reports whether the client has no token.
func (c *Connection) Anonymous() bool { return c.options.Token == "" }

// TokenID changes when the token does, and reveals nothing of it.
func (c *Connection) TokenID() string {
	sum := sha256.Sum256([]byte("docket identity\x00" + c.options.Token))
	return hex.EncodeToString(sum[:8])
}

// Quota is the state of the hourly rate limit. Limit is 0 until an answer
// names one, and on a server that has none.
type Quota struct {
	Remaining, Limit int
	Reset            time.Time
}

// Quota is the rate limit as GitHub last reported it.
func (c *Connection) Quota() Quota { return *c.transport.quota.Load() }

// Need is how much a request matters when the quota runs low.
type Need int

// The needs. What the user asks for by name, such as an approval, has no limit but GitHub's.
const (
	Background Need = iota // stops at the reserve
	Urgent                 // may use half of the reserve
)

// Affords reports whether a request leaves the reserve alone. That is a fifth
// of the quota, and half of the 60 requests that there are without a token.
func (c *Connection) Affords(need Need) bool {
	quota := c.Quota()
	reserve := quota.Limit / 5
	if c.Anonymous() {
		reserve = quota.Limit / 2
	}
	if need == Urgent {
		reserve /= 2
	}
	return quota.Limit == 0 || quota.Remaining > reserve || time.Now().After(quota.Reset)
}

// Requests counts the requests that this client has sent.
func (c *Client) Requests() int { return int(c.requests.Load()) }

// Answers counts those that were about the repository, and succeeded.
func (c *Client) Answers() int { return int(c.answers.Load()) }

// escape makes text one segment of a path, even the label "..".
func escape(text string) string {
	if strings.Trim(text, ".") == "" {
		return strings.Repeat("%2E", len(text))
	}
	return url.PathEscape(text)
}

// escapePath escapes each segment of a file's path or a ref.
func escapePath(path string) string {
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		segments[i] = escape(segment)
	}
	return strings.Join(segments, "/")
}
