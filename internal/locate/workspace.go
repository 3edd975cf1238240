package locate

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/cli/go-gh/v2/pkg/auth"
	"github.com/cli/go-gh/v2/pkg/repository"

	"github.com/docket/docket/triage/thread"
)

// Workspace returns the repositories to work on: those of the flags, else that of
// the variables, else the clone's and the configured ones. Those that issues name
// are added, except that one named repository takes the place of an only one.
func (p *Place) Workspace(flags, configured []string, issues []thread.Ref) ([]thread.Repo, error) {
	var named []thread.Repo
	for _, issue := range issues {
		if !issue.Repo.IsZero() && !slices.ContainsFunc(named, issue.Repo.Is) {
			named = append(named, issue.Repo)
		}
	}
	repos, err := p.chosen(flags, configured)
	if err != nil {
		return nil, err
	}
	if len(repos) == 1 && len(named) == 1 && !repos[0].Is(named[0]) {
		repos = nil
	}
	var all []thread.Repo
	for _, repo := range slices.Concat(repos, named) {
		if slices.ContainsFunc(all, repo.Is) {
			continue
		}
		i := slices.IndexFunc(all, thread.Repo{Owner: repo.Owner, Name: repo.Name}.Is)
		if i >= 0 {
			return nil, fmt.Errorf("%s is on both %s and %s, and one queue could not tell them apart: choose one with -R", repo, all[i].Host, repo.Host)
		}
		all = append(all, p.withHost(repo))
	}
	if len(all) == 0 {
		return nil, ErrNoRepo
	}
	return all, nil
}

func (p *Place) chosen(names, configured []string) (repos []thread.Repo, err error) {
	variable := cmp.Or(p.getenv("GH_REPO"), p.getenv("GITHUB_REPOSITORY"))
	if len(names) == 0 && variable != "" {
		names = []string{variable}
	}
	if len(names) == 0 {
		names = configured
		i := slices.IndexFunc(p.remotes(), func(r thread.Repo) bool { return p.known(r.Host) })
		if i >= 0 {
			repos = append(repos, p.withHost(p.remotes()[i]))
		}
	}
	for _, name := range names {
		parsed, err := repository.ParseWithHost(name, p.defaultHost())
		if err != nil {
			return nil, fmt.Errorf("%q is not a repository: write OWNER/REPO", name)
		}
		repo := p.withHost(thread.Repo{Host: parsed.Host, Owner: parsed.Owner, Name: parsed.Name})
		if !slices.ContainsFunc(repos, repo.Is) {
			repos = append(repos, repo)
		}
	}
	return repos, nil
}

func (p *Place) withHost(repo thread.Repo) thread.Repo {
	repo.Host = auth.NormalizeHostname(cmp.Or(repo.Host, p.defaultHost()))
	return repo
}
