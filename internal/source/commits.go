package source

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/docket/docket/ghclient"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/release"
)

// releasesLife is how long the list of releases is believed.
const releasesLife = 6 * time.Hour

// githubCommits answers from GitHub, for code that has no git history. The
// mirror keeps each answer. A question that cannot be asked gets the zero value.
type githubCommits struct {
	source *live
	commit string
	mayAsk bool
}

func (g githubCommits) History(ctx context.Context, path string, limit int) ([]card.Commit, error) {
	return g.source.client.FileHistory(ctx, g.commit, path, limit)
}

func (g githubCommits) affordable() bool {
	return g.mayAsk && g.source.client.Affords(ghclient.Background)
}

func (g githubCommits) Tags(ctx context.Context) (tags []release.Tag) {
	type listing struct {
		Releases []ghclient.Release
		At       time.Time
	}
	m := g.source.storage.Mirror
	held, _ := recall[listing](ctx, m, "releases")
	if time.Since(held.At).Abs() > releasesLife && g.affordable() {
		if releases, err := g.source.client.Releases(ctx); err == nil || errors.Is(err, ghclient.ErrNoCode) {
			held = listing{releases, time.Now()}
			_ = remember(ctx, m, "releases", held) // at worst they are listed again
		}
	}
	for _, r := range held.Releases {
		tags = append(tags, release.Tag{Name: r.Tag, Date: r.Published})
	}
	return tags
}

func (g githubCommits) Holds(ctx context.Context, tag, commit string) bool {
	return answer(ctx, g, "holds "+tag+" "+commit, func() (bool, error) { return g.source.client.Holds(ctx, tag, commit) })
}

func (g githubCommits) MergeCommit(ctx context.Context, pull int, _ time.Time) string {
	if pull == 0 {
		return ""
	}
	return answer(ctx, g, fmt.Sprint("merge ", pull), func() (string, error) { return g.source.client.MergeCommit(ctx, pull) })
}

// Between finds none: GitHub cannot list the commits of a range that touch a path.
func (githubCommits) Between(context.Context, string, string, []string, int) []card.Commit {
	return nil
}

func answer[T any](ctx context.Context, g githubCommits, key string, ask func() (T, error)) (none T) {
	value, err := remembered(ctx, g.source.storage.Mirror, key, func() (T, error) {
		if !g.affordable() {
			return none, ErrReserve
		}
		return ask()
	})
	if err != nil {
		return none
	}
	return value
}
