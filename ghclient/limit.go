package ghclient

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/docket/docket/internal/pause"
)

// limitError is an answer that says to slow down. The request had no effect.
type limitError struct {
	hourly bool      // the quota is spent; otherwise it is a secondary limit
	until  time.Time // zero if GitHub did not say
}

func (*limitError) Error() string { return "rate limited" }

// limitIn tells a rate limit from a 403 that means "not allowed", and from a 422 that means "invalid".
func limitIn(resp *http.Response) *limitError {
	tooQuick := resp.StatusCode == http.StatusUnprocessableEntity && strings.Contains(wordsOf(resp), "too quickly")
	if !tooQuick && resp.StatusCode != http.StatusForbidden && resp.StatusCode != http.StatusTooManyRequests {
		return nil
	}
	limit := &limitError{hourly: resp.Header.Get("X-RateLimit-Remaining") == "0"}
	if seconds, err := strconv.ParseInt(resp.Header.Get("Retry-After"), 10, 32); err == nil {
		limit.until = time.Now().Add(time.Duration(seconds) * time.Second)
		return limit
	}
	if limit.hourly {
		limit.until = resetTime(resp.Header)
		return limit
	}
	text := wordsOf(resp)
	if tooQuick || resp.StatusCode == http.StatusTooManyRequests || strings.Contains(text, "rate limit") || strings.Contains(text, "abuse detection") {
		return limit
	}
	return nil
}

// wordsOf returns the text of a refusal in lower case, and leaves it to be read again.
func wordsOf(resp *http.Response) string {
	body, _ := io.ReadAll(io.LimitReader(resp.Body, 64<<10)) // a cut body still leaves the status
	resp.Body.Close()
	resp.Body = io.NopCloser(bytes.NewReader(body))
	return strings.ReplaceAll(strings.ToLower(string(body)), "-", " ")
}

// resetTime is when the quota returns, by our clock, which may differ from GitHub's.
func resetTime(header http.Header) time.Time {
	seconds, err := strconv.ParseInt(header.Get("X-RateLimit-Reset"), 10, 64)
	if err != nil {
		return time.Time{}
	}
	reset := time.Unix(seconds, 0)
	if theirNow, err := http.ParseTime(header.Get("Date")); err == nil {
		return time.Now().Add(reset.Sub(theirNow))
	}
	return reset
}

// blockage holds back every request of the connection, since carrying on can get a token banned.
type blockage struct {
	until time.Time
	why   string
}

// block records a limit, met on the given try (from 0) of a request.
func (c *Connection) block(r request, limit *limitError, try int) {
	b := blockage{until: limit.until, why: "GitHub's secondary rate limit"}
	if limit.hourly {
		b.why = "GitHub's rate limit"
	}
	if b.until.IsZero() {
		b.until = time.Now().Add(60 * c.options.Backoff << try)
	} else if soonest := time.Now().Add(c.options.Backoff << try); b.until.Before(soonest) {
		b.until = soonest
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	search := isSearch(r.path)
	if b.until.After(c.blocked[search].until) {
		c.blocked[search] = b
	}
}

func (c *Connection) blockage(r request) blockage {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.blocked[isSearch(r.path)]
}

// waitOutLimit returns once r may be sent. A search is never worth waiting for.
func (c *Connection) waitOutLimit(ctx context.Context, r request) error {
	for b := c.blockage(r); time.Now().Before(b.until); b = c.blockage(r) {
		if time.Until(b.until) > c.options.MaxWait || isSearch(r.path) {
			return c.rateLimited(b)
		}
		if c.options.OnWait != nil {
			c.options.OnWait(b.until, b.why)
		}
		if err := pause.For(ctx, time.Until(b.until)); err != nil {
			return err
		}
	}
	return nil
}

func (c *Connection) rateLimited(b blockage) error {
	err := failure(ErrRateLimited, "%s was reached: try again after %s", b.why, b.until.Local().Format("15:04"))
	if c.Anonymous() {
		err.message += "; for a higher limit, " + loginAdvice
	}
	return err
}
