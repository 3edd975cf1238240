// Package locate finds the repository, its API and the login the way gh does,
// and tells whether the user is standing in a clone of it.
package locate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os/exec"
	"slices"
	"strings"
	"sync"

	"github.com/cli/go-gh/v2/pkg/auth"
	"github.com/cli/go-gh/v2/pkg/repository"
	"github.com/cli/go-gh/v2/pkg/ssh"

	"github.com/docket/docket/ghclient"
	"github.com/docket/docket/triage/thread"
)

const github = "github.com"

// ErrNoRepo reports that nothing names a repository.
var ErrNoRepo = errors.New("no repository: run docket in a clone, or pass -R OWNER/REPO; --demo needs none")

// Place is the user's surroundings: their variables and their current folder.
type Place struct {
	getenv  func(string) string
	remotes func() []thread.Repo
	// Top returns the root of the working tree around the current folder, or "".
	Top func() string

	mu     sync.Mutex
	tokens map[string]string // by host
}

// New returns the current place. It runs git only when asked something that needs it.
func New(ctx context.Context, getenv func(string) string) *Place {
	git := func(args ...string) string {
		out, _ := exec.CommandContext(ctx, "git", args...).Output() // no git, or no clone, is no answer
		return strings.TrimSpace(string(out))
	}
	p := &Place{getenv: getenv, tokens: map[string]string{}, Top: sync.OnceValue(func() string { return git("rev-parse", "--show-toplevel") })}
	p.remotes = sync.OnceValue(func() []thread.Repo {
		return p.parseRemotes(git("config", "--get-regexp", `^remote\..*\.(url|gh-resolved)$`))
	})
	return p
}

// GitHub returns how to reach a repository. It is safe for concurrent use.
func (p *Place) GitHub(repo thread.Repo) (ghclient.Options, error) {
	repo = p.withHost(repo)
	if !p.known(repo.Host) {
		// A pasted link must not be able to send a token to a host of its choosing.
		return ghclient.Options{}, fmt.Errorf("you are not logged in to %[1]s: run `gh auth login -h %[1]s`, or set GH_HOST", repo.Host)
	}
	opts := ghclient.Options{Repo: repo, BaseURL: ghclient.BaseURL(repo.Host), Token: p.token(repo.Host)}
	// GITHUB_API_URL is the API of one host. Another's token must not go there.
	api := p.getenv("GITHUB_API_URL")
	if api != "" && repo.Host == cmp.Or(p.namedHost(), github) {
		opts.BaseURL = api
		opts.Token = cmp.Or(opts.Token, p.getenv("GH_TOKEN"), p.getenv("GITHUB_TOKEN")) // Actions on Enterprise Server
	}
	return opts, nil
}

// token asks once for a host, since that may run gh.
func (p *Place) token(host string) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	if _, asked := p.tokens[host]; !asked {
		p.tokens[host], _ = auth.TokenForHost(host)
	}
	return p.tokens[host]
}

// Checkout returns the working tree around the current folder if it has a remote for repo.
func (p *Place) Checkout(repo thread.Repo) string {
	repo.Host = "" // a remote may reach the same repository by another name
	if slices.ContainsFunc(p.remotes(), repo.Is) {
		return p.Top()
	}
	return ""
}

// namedHost is the host that the variables name, or "".
func (p *Place) namedHost() string {
	host := p.getenv("GH_HOST")
	if server, err := url.Parse(p.getenv("GITHUB_SERVER_URL")); err == nil && host == "" {
		host = server.Host
	}
	return auth.NormalizeHostname(host)
}

func (p *Place) defaultHost() string {
	loggedInTo, _ := auth.DefaultHost()
	return cmp.Or(p.namedHost(), loggedInTo)
}

func (p *Place) known(host string) bool {
	return host == github || strings.EqualFold(host, p.defaultHost()) || thread.Has(auth.KnownHosts(), host)
}

// parseRemotes reads git's settings for the remotes, and orders them as gh
// does: the one chosen with `gh repo set-default`, then upstream, github and origin.
func (p *Place) parseRemotes(settings string) []thread.Repo {
	type remote struct {
		repo thread.Repo
		rank int
	}
	const chosenRank = 3
	var remotes []remote
	for line := range strings.Lines(settings) {
		key, address, _ := strings.Cut(strings.TrimSpace(line), " ")
		name, isURL := strings.CutSuffix(key, ".url")
		parsed, err := repository.Parse(address)
		if !isURL || err != nil || !strings.Contains(address, ":") {
			continue
		}
		r := remote{thread.Repo{Host: parsed.Host, Owner: parsed.Owner, Name: parsed.Name}, 0}
		if !p.known(r.repo.Host) && !strings.HasPrefix(address, "http") { // perhaps an alias in ~/.ssh/config
			r.repo.Host = ssh.NewTranslator().Translate(&url.URL{Scheme: "ssh", Host: parsed.Host}).Hostname()
		}
		r.rank = slices.Index([]string{"remote.origin", "remote.github", "remote.upstream"}, name)
		// gh stores "base" for the remote itself, and OWNER/REPO for a parent that is no remote.
		if _, chosen, found := strings.Cut(settings, name+".gh-resolved "); found {
			chosen, _, _ = strings.Cut(chosen, "\n")
			if parent, err := repository.ParseWithHost(chosen, r.repo.Host); err == nil {
				remotes = append(remotes, remote{thread.Repo{Host: r.repo.Host, Owner: parent.Owner, Name: parent.Name}, chosenRank})
			} else if chosen == "base" {
				r.rank = chosenRank
			}
		}
		remotes = append(remotes, r)
	}
	slices.SortStableFunc(remotes, func(a, b remote) int { return b.rank - a.rank })
	var repos []thread.Repo
	for _, r := range remotes {
		repos = append(repos, r.repo)
	}
	return repos
}
