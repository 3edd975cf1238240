package source

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/docket/docket/ghclient"
	"github.com/docket/docket/internal/rest"
	"github.com/docket/docket/triage/thread"
)

// maxLookups bounds the people of one thread whose roles are looked up, however often it is read.
const maxLookups = 8

// Roles tells, by lower-case login, whether each person whose role is known is a maintainer. It is never changed.
type Roles map[string]bool

// Author corrects what GitHub's association suggests, where the real role is known.
func (r Roles) Author(a thread.Author) thread.Author {
	if maintainer, known := r[strings.ToLower(a.Login)]; known {
		a.Maintainer = maintainer
	}
	return a
}

// Thread corrects everyone in a thread.
func (r Roles) Thread(t thread.Thread) thread.Thread {
	t.Author, t.Comments, t.Events = r.Author(t.Author), slices.Clone(t.Comments), slices.Clone(t.Events)
	for i, c := range t.Comments {
		t.Comments[i].Author = r.Author(c.Author)
	}
	for i, e := range t.Events {
		t.Events[i].Actor = r.Author(e.Actor)
	}
	return t
}

// learnRoles looks up the people in a thread. Whoever cannot be looked up keeps their association.
func (l *live) learnRoles(ctx context.Context, t thread.Thread) {
	if l.client.Anonymous() || l.noRoles.Load() || !l.client.Affords(ghclient.Urgent) {
		return
	}
	var wg sync.WaitGroup
	for _, login := range l.unknownPeople(t) {
		wg.Go(func() {
			maintainer, err := l.client.IsMaintainer(ctx, login)
			if errors.Is(err, ghclient.ErrForbidden) {
				l.noRoles.Store(true)
			}
			if err == nil {
				l.setRole(ctx, login, maintainer)
			}
		})
	}
	wg.Wait()
}

func (l *live) setRole(ctx context.Context, login string, maintainer bool) {
	l.loading.Lock()
	defer l.loading.Unlock()
	_ = l.storage.Mirror.SetRole(ctx, login, maintainer) // at worst it is looked up again
	roles := maps.Clone(l.Roles())
	roles[login] = maintainer
	l.roles.Store(&roles)
}

// unknownPeople picks whom to look up: those whose markers count only if they
// are maintainers, then the author, then the latest to speak.
func (l *live) unknownPeople(t thread.Thread) []string {
	var marking, others []thread.Author
	for _, c := range slices.Backward(t.Comments) {
		if rest.HasMarker(c.Body) {
			marking = append(marking, c.Author)
		} else {
			others = append(others, c.Author)
		}
	}
	var logins []string
	for _, a := range slices.Concat(marking, []thread.Author{t.Author}, others) {
		login := strings.ToLower(a.Login)
		isPerson := login != "" && !a.Bot && login != thread.Ghost
		if isPerson && !a.Is(l.Facts().Viewer) && len(logins) < maxLookups && !slices.Contains(logins, login) {
			logins = append(logins, login)
		}
	}
	roles := l.Roles()
	return slices.DeleteFunc(logins, func(login string) bool {
		_, known := roles[login]
		return known
	})
}
