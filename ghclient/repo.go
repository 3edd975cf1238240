package ghclient

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/google/go-github/v66/github"

	"github.com/docket/docket/internal/rest"
	"github.com/docket/docket/triage/thread"
)

// Repository is what GitHub says about the repository itself.
type Repository struct {
	ETag      string
	Unchanged bool // the ETag that was sent still holds, and the rest is zero

	ID        int64
	FullName  string // "owner/name", after any rename
	Private   bool
	CanTriage bool // by the user's role; GitHub reports none for an app
	OpenCount int  // issues and pull requests
}

// Repository reads the repository's record. An etag, if given, is that of an earlier answer.
func (c *Client) Repository(ctx context.Context, etag string) (repo Repository, err error) {
	var wire github.Repository
	err = c.do(ctx, request{etag: etag}, func(resp *http.Response) error {
		repo.ETag, repo.Unchanged = resp.Header.Get("ETag"), resp.StatusCode == http.StatusNotModified
		return decode(&wire)(resp)
	})
	repo.ID, repo.FullName, repo.Private, repo.OpenCount = wire.GetID(), wire.GetFullName(), wire.GetPrivate(), wire.GetOpenIssuesCount()
	repo.CanTriage = mayTriage(wire.Permissions)
	return repo, err
}

func mayTriage(permissions map[string]bool) bool {
	return permissions["triage"] || permissions["push"] || permissions["maintain"] || permissions["admin"]
}

// Viewer is the token's login. It is empty with no token, and for an app's or a workflow's.
func (c *Client) Viewer(ctx context.Context) (login string, err error) {
	if c.Anonymous() {
		return "", nil
	}
	if known := c.viewer.Load(); known != nil {
		return *known, nil
	}
	var user rest.User
	if err := c.get(ctx, request{path: "user"}, &user); err != nil && !errors.Is(err, ErrForbidden) {
		return "", err
	}
	c.viewer.Store(&user.Login)
	return user.Login, nil
}

// IsMaintainer reports whether someone has the triage role or more. It fails
// with ErrForbidden or ErrUnauthorized where the token may not ask.
func (c *Client) IsMaintainer(ctx context.Context, login string) (bool, error) {
	if c.Anonymous() {
		return false, failure(ErrUnauthorized, "looking up a role needs a login: %s", loginAdvice)
	}
	var level struct {
		Permission string      // says "read" for triage
		Role       string      `json:"role_name"`
		User       github.User // whose permissions are all that tells what a custom role may do
	}
	if err := c.get(ctx, request{path: "/collaborators/" + escape(login) + "/permission"}, &level); err != nil {
		return false, absentIsFine(err)
	}
	return level.Role == "triage" || slices.Contains([]string{"write", "admin"}, level.Permission) || mayTriage(level.User.Permissions), nil
}

// Labels lists the names of the repository's labels.
func (c *Client) Labels(ctx context.Context) ([]string, error) {
	labels, err := c.LabelDetails(ctx)
	return thread.LabelNames(labels), err
}

// LabelDetails lists the repository's labels.
func (c *Client) LabelDetails(ctx context.Context) ([]thread.Label, error) {
	labels, err := wholeList[rest.Label](ctx, c, request{path: "/labels"})
	return convert(labels, rest.Label.Label), err
}

// Assignable lists the first 500 people who can be assigned. CanAssign knows about the rest.
func (c *Client) Assignable(ctx context.Context) ([]string, error) {
	users, _, err := list[rest.User](ctx, c, request{path: "/assignees"}, 5)
	return convert(users, userLogin), err
}

// CanAssign reports whether issues can be assigned to someone. A team never can.
func (c *Client) CanAssign(ctx context.Context, login string) (bool, error) {
	if login == "" || strings.Contains(login, "/") {
		return false, nil
	}
	err := c.get(ctx, request{path: "/assignees/" + escape(login)}, nil)
	return err == nil, absentIsFine(err)
}
