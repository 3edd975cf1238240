package ghclient

import (
	"context"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/google/go-github/v66/github"
)

// perPage is the largest page that GitHub serves.
const perPage = "per_page=100"

// Cursor is a place in a list. It holds no host, and may be stored. The empty cursor is the end.
type Cursor string

// The lists that a sync walks. Those of issues start at the most recently updated.
const (
	OpenIssues   Cursor = "/issues?state=open" + byActivity
	ClosedIssues Cursor = "/issues?state=closed" + byActivity
	AllIssues    Cursor = "/issues?state=all" + byActivity
	// AllComments starts at the newest, and includes those on pull requests.
	AllComments Cursor = "/issues/comments?sort=created&direction=desc&" + perPage
	// AllEvents starts at the newest, and includes those of pull requests.
	AllEvents Cursor = "/issues/events?" + perPage

	byActivity = "&sort=updated&direction=desc&" + perPage
)

// CommentsSince lists the comments written or edited since a time, the most recently updated first.
func CommentsSince(since time.Time) Cursor {
	if since.Unix() <= 0 { // GitHub answers the epoch with an empty list
		return "/issues/comments?" + Cursor(byActivity[1:])
	}
	return Cursor("/issues/comments?since=" + since.UTC().Format(time.RFC3339) + byActivity)
}

// Page is what any page of a list says about the list.
type Page struct {
	Next      Cursor
	ETag      string
	Unchanged bool // the ETag that was sent still holds, and the page is empty
}

var nextLink = regexp.MustCompile(`<([^>]*)>[^<]*;\s*rel="?next\b`)

// page reads one page of a list.
func page[T any](ctx context.Context, c *Client, r request) (items []T, p Page, err error) {
	err = c.do(ctx, r, func(resp *http.Response) error {
		items, p = nil, Page{ETag: resp.Header.Get("ETag"), Unchanged: resp.StatusCode == http.StatusNotModified}
		link := nextLink.FindStringSubmatch(strings.Join(resp.Header.Values("Link"), ","))
		if link != nil {
			p.Next = cursor(r.path, link[1])
		}
		return decode(&items)(resp)
	})
	if err == nil && p.Next == Cursor(r.path) {
		err = failure(ErrRejected, "%s links a page to itself: check GITHUB_API_URL and any proxy", c.Host())
	}
	return items, p, err
}

// cursor turns a Link into a cursor. It takes the query alone, which says where
// the page is: a link must not lead to another host, or to another repository.
func cursor(current, link string) Cursor {
	path, _, _ := strings.Cut(current, "?")
	_, query, _ := strings.Cut(link, "?")
	return Cursor(path + "?" + query)
}

// maxPages bounds a list that is no use in part.
const maxPages = 500

// wholeList reads every page of a list with raw calls.
func wholeList[T any](ctx context.Context, c *Client, r request) (all []T, err error) {
	r.path += "?" + perPage
	for range maxPages {
		items, p, err := page[T](ctx, c, r)
		if err != nil {
			return nil, err
		}
		all = append(all, items...)
		if p.Next == "" {
			return all, nil
		}
		r.path = string(p.Next)
	}
	return nil, failure(ErrRejected, "GitHub lists more than %d pages at %s, which is more than docket reads", maxPages, r.path)
}

// firstPages reads up to limit pages of a list with one of go-github's methods.
func firstPages[T any](ctx context.Context, c *Client, r request, limit int,
	list func(ctx context.Context, owner, name string, at *github.ListOptions) ([]T, *github.Response, error),
) (all []T, err error) {
	at := &github.ListOptions{PerPage: 100}
	for range limit {
		err := c.retry(ctx, r, func(ctx context.Context, owner, name string) (*github.Response, error) {
			items, resp, err := list(ctx, owner, name, at)
			if err == nil {
				all, at.Page = append(all, items...), resp.NextPage
			}
			return resp, err
		})
		if err != nil {
			return nil, err
		}
		if at.Page == 0 {
			break
		}
	}
	return all, nil
}
