package ghclient

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/docket/docket/internal/rest"
	"github.com/docket/docket/triage/thread"
)

// Thread reads an issue and all its comments, side by side.
func (c *Client) Thread(ctx context.Context, number int) (thread.Thread, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var (
		issue            thread.Issue
		comments         []thread.Comment
		err, commentsErr error
		wg               sync.WaitGroup
	)
	wg.Go(func() { comments, commentsErr = c.Comments(ctx, number) })
	if issue, err = c.Issue(ctx, number); err != nil {
		cancel()
	}
	wg.Wait()
	if err := cmp.Or(err, commentsErr); err != nil {
		return thread.Thread{}, err
	}
	return thread.New(issue, comments), nil
}

// Issue reads an issue without its comments.
func (c *Client) Issue(ctx context.Context, number int) (thread.Issue, error) {
	var wire rest.Issue
	switch err := c.get(ctx, issueRequest(number, ""), &wire); {
	case err != nil:
		return thread.Issue{}, err
	case wire.PullRequest != nil:
		return thread.Issue{}, failure(thread.ErrNotFound, "#%d is a pull request, not an issue", number)
	case wire.Number != number: // a proxy followed the redirect for us
		return thread.Issue{}, c.refusal(issueRequest(number, ""), http.StatusMovedPermanently, nil)
	}
	return wire.Issue(), nil
}

// Comments reads all of an issue's comments, in order of id.
func (c *Client) Comments(ctx context.Context, number int) ([]thread.Comment, error) {
	wire, err := wholeList[rest.Comment](ctx, c, issueRequest(number, "/comments"))
	comments := convert(wire, func(w rest.Comment) thread.Comment {
		comment := w.Comment()
		comment.Issue = number
		return comment
	})
	slices.SortFunc(comments, func(a, b thread.Comment) int { return cmp.Compare(a.ID, b.ID) })
	return slices.CompactFunc(comments, func(a, b thread.Comment) bool { return a.ID == b.ID }), err
}

// Events reads an issue's timeline, apart from its comments.
func (c *Client) Events(ctx context.Context, number int) ([]thread.Event, error) {
	wire, err := wholeList[rest.Event](ctx, c, issueRequest(number, "/timeline"))
	return rest.Events(wire, c.options.Repo), err
}

// IssuePage is a page of issues. GitHub mixes pull requests into these lists.
type IssuePage struct {
	Page
	Issues         []thread.Issue
	Pulls          []thread.Pull
	Newest, Oldest time.Time // the range of their UpdatedAt
}

// ListIssues reads the page at a cursor. An etag, if given, is that of an earlier answer.
func (c *Client) ListIssues(ctx context.Context, at Cursor, etag string) (IssuePage, error) {
	wire, p, err := page[rest.Issue](ctx, c, request{path: string(at), etag: etag})
	result := IssuePage{Page: p}
	for _, w := range wire {
		if w.PullRequest != nil {
			result.Pulls = append(result.Pulls, w.Pull())
		} else {
			result.Issues = append(result.Issues, w.Issue())
		}
	}
	if len(wire) > 0 {
		result.Newest, result.Oldest = wire[0].UpdatedAt, wire[len(wire)-1].UpdatedAt
	}
	return result, err
}

// ListComments reads the page at a cursor. An etag, if given, is that of an earlier answer.
func (c *Client) ListComments(ctx context.Context, at Cursor, etag string) ([]thread.Comment, Page, error) {
	wire, p, err := page[rest.Comment](ctx, c, request{path: string(at), etag: etag})
	return convert(wire, rest.Comment.Comment), p, err
}

// Match says how many of a search's words an issue must hold. It is what joins them in the query.
type Match string

// The ways to match.
const (
	AllWords Match = " "
	AnyWord  Match = " OR "
)

// SearchIssues returns the 50 issues of this repository that best match the
// words. It uses the first six, which is all that GitHub allows.
func (c *Client) SearchIssues(ctx context.Context, words []string, match Match) ([]thread.Issue, error) {
	terms := strings.Join(searchTerms(words), string(match))
	if terms == "" {
		return nil, nil
	}
	issues, err := c.search(ctx, c.options.Repo.String(), terms)
	if errors.Is(err, ErrRejected) { // search does not follow a rename
		if repo, lookupErr := c.Repository(ctx, ""); lookupErr == nil && !strings.EqualFold(repo.FullName, c.options.Repo.String()) {
			return c.search(ctx, repo.FullName, terms)
		}
	}
	return issues, err
}

func (c *Client) search(ctx context.Context, repo, terms string) ([]thread.Issue, error) {
	var found struct{ Items []rest.Issue }
	query := url.Values{"q": {"repo:" + repo + " is:issue " + terms}, "per_page": {"50"}}
	err := c.get(ctx, request{path: "search/issues?" + query.Encode()}, &found)
	return convert(slices.DeleteFunc(found.Items, func(w rest.Issue) bool { return w.PullRequest != nil }), rest.Issue.Issue), err
}

// searchTerms keeps only letters and digits, in quotes, so that no word can act as a qualifier or an operator.
func searchTerms(words []string) []string {
	const maxTerms, maxLength = 6, 40 // five ORs and 256 characters
	var terms []string
	for word := range strings.FieldsFuncSeq(strings.ToLower(strings.Join(words, " ")), func(r rune) bool {
		return r != '_' && !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
	}) {
		term := `"` + word + `"`
		if len(terms) < maxTerms && len(word) <= maxLength && !slices.Contains(terms, term) {
			terms = append(terms, term)
		}
	}
	return terms
}

func convert[From, To any](items []From, one func(From) To) (all []To) {
	for _, item := range items {
		all = append(all, one(item))
	}
	return all
}

func labelName(label rest.Named) string { return label.Name }
func userLogin(user rest.User) string   { return user.Login }
