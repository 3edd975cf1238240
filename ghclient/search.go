package ghclient

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/docket/docket/internal/rest"
	"github.com/docket/docket/triage/thread"
)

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
	if match == AnyWord {
		terms = "(" + terms + ")" // or the advanced syntax reads "repo:X a OR b" as "(repo:X a) OR b"
	}
	repo := c.Repo()
	issues, err := c.search(ctx, repo, terms)
	if errors.Is(err, ErrRejected) { // search does not follow a rename
		_, lookupErr := c.Repository(ctx, "")
		if lookupErr == nil && !c.Repo().Is(repo) {
			return c.search(ctx, c.Repo(), terms)
		}
	}
	return issues, err
}

func (c *Client) search(ctx context.Context, repo thread.Repo, terms string) ([]thread.Issue, error) {
	var found struct{ Items []rest.Issue }
	query := url.Values{"q": {"repo:" + repo.String() + " is:issue " + terms}, "per_page": {"50"}}
	err := c.get(ctx, request{path: "search/issues?" + query.Encode()}, &found)
	ours := slices.DeleteFunc(found.Items, func(w rest.Issue) bool { return w.PullRequest != nil || !w.In(repo) })
	return convert(ours, rest.Issue.Issue), err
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
