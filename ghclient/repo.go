package ghclient

import (
	"context"
	"errors"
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

	ID        int64 // outlasts a rename, and is not passed on with the name
	Private   bool
	CanTriage bool // by the user's role; GitHub reports none for an app
	OpenCount int  // issues and pull requests

	Scopes []string // of the token; nil for a fine-grained token or an app's, which have none to list
}

// Repository reads the repository's record, and adopts its name if it has a
// new one. An etag, if given, is that of an earlier answer.
func (c *Client) Repository(ctx context.Context, etag string) (repo Repository, err error) {
	r := request{etag: etag}
	wire, err := read(ctx, c, r, func(ctx context.Context, owner, name string) (*github.Repository, *github.Response, error) {
		wire, resp, err := c.api.Repositories.Get(ctx, owner, name)
		if resp != nil {
			repo.ETag, repo.Unchanged = resp.Header.Get("ETag"), r.unchanged(resp)
			listed := resp.Header.Values("X-OAuth-Scopes")
			if listed != nil {
				repo.Scopes = strings.Fields(strings.ReplaceAll(listed[0], ",", " "))
			}
		}
		return wire, resp, err
	})
	if err != nil || repo.Unchanged {
		return repo, err
	}
	repo.ID, repo.Private, repo.OpenCount = wire.GetID(), wire.GetPrivate(), wire.GetOpenIssuesCount()
	repo.CanTriage = mayTriage(wire.GetPermissions())
	if owner, name, ok := strings.Cut(wire.GetFullName(), "/"); ok {
		c.repo.Store(&thread.Repo{Host: c.Repo().Host, Owner: owner, Name: name})
	}
	return repo, nil
}

func mayTriage(permissions map[string]bool) bool {
	return permissions["triage"] || permissions["push"] || permissions["maintain"] || permissions["admin"]
}

// Viewer is the token's login. It is empty with no token, and for an app's or a workflow's.
func (c *Client) Viewer(ctx context.Context) (login string, err error) {
	if c.Anonymous() {
		return "", nil
	}
	known := c.viewer.Load()
	if known != nil {
		return *known, nil
	}
	user, err := read(ctx, c, request{}, func(ctx context.Context, _, _ string) (*github.User, *github.Response, error) {
		return c.api.Users.Get(ctx, "")
	})
	if err != nil && !errors.Is(err, ErrForbidden) {
		return "", err
	}
	login = user.GetLogin()
	c.viewer.Store(&login)
	return login, nil
}

// Teams lists the viewer's first hundred teams, as "org/slug".
func (c *Client) Teams(ctx context.Context) ([]string, error) {
	teams, err := firstPages(ctx, c, request{}, 1, func(ctx context.Context, _, _ string, at *github.ListOptions) ([]*github.Team, *github.Response, error) {
		return c.api.Teams.ListUserTeams(ctx, at)
	})
	return convert(teams, func(t *github.Team) string { return t.GetOrganization().GetLogin() + "/" + t.GetSlug() }), err
}

// IsMaintainer reports whether someone has the triage role or more. It fails
// with ErrForbidden or ErrUnauthorized where the token may not ask.
func (c *Client) IsMaintainer(ctx context.Context, login string) (bool, error) {
	if c.Anonymous() {
		return false, failure(ErrUnauthorized, "looking up a role needs a login: %s", loginAdvice)
	}
	level, err := read(ctx, c, request{}, func(ctx context.Context, owner, name string) (*github.RepositoryPermissionLevel, *github.Response, error) {
		return c.api.Repositories.GetPermissionLevel(ctx, owner, name, escape(login))
	})
	// The permission says "read" for triage, and only the user's permissions tell what a custom role may do.
	mayWrite := slices.Contains([]string{"write", "admin"}, level.GetPermission())
	return mayWrite || level.GetRoleName() == "triage" || mayTriage(level.GetUser().GetPermissions()), absentIsFine(err)
}

// Labels lists the repository's labels. go-github's do not say which are archived.
func (c *Client) Labels(ctx context.Context) ([]thread.Label, error) {
	labels, err := wholeList[rest.Label](ctx, c, request{path: "/labels"})
	return convert(labels, rest.Label.Label), err
}

// Assignable lists the first 500 people who can be assigned. CanAssign knows about the rest.
func (c *Client) Assignable(ctx context.Context) ([]string, error) {
	users, err := firstPages(ctx, c, request{}, 5, c.api.Issues.ListAssignees)
	return convert(users, (*github.User).GetLogin), err
}

// CanAssign reports whether issues can be assigned to someone. A team never can.
func (c *Client) CanAssign(ctx context.Context, login string) (bool, error) {
	if login == "" || strings.Contains(login, "/") {
		return false, nil
	}
	return read(ctx, c, request{}, func(ctx context.Context, owner, name string) (bool, *github.Response, error) {
		return c.api.Issues.IsAssignee(ctx, owner, name, escape(login))
	})
}
