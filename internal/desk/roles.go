package desk

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/docket/docket/ghclient"
	"github.com/docket/docket/triage/conversation"
	"github.com/docket/docket/triage/thread"
)

// maxLookups bounds the people of one thread whose roles are looked up, however often it is read.
const maxLookups = 8

// withRole corrects what GitHub's association suggests, where the real role is known.
func (s *setup) withRole(a thread.Author) thread.Author {
	if maintainer, known := s.roles[strings.ToLower(a.Login)]; known {
		a.Maintainer = maintainer
	} else if a.Is(s.facts.Viewer) && s.facts.CanTriage {
		a.Maintainer = true
	}
	return a
}

func (s *setup) withRoles(t thread.Thread) thread.Thread {
	t.Author, t.Comments = s.withRole(t.Author), slices.Clone(t.Comments)
	for i, c := range t.Comments {
		t.Comments[i].Author = s.withRole(c.Author)
	}
	return t
}

// learnRoles looks up the people in a thread, and returns the setup that knows
// them. Whoever cannot be looked up keeps their association.
func (d *Desk) learnRoles(ctx context.Context, t thread.Thread) *setup {
	s := d.current()
	logins := s.unknownPeople(t)
	if len(logins) == 0 || d.opts.GitHub.Token == "" || d.noRoles.Load() {
		return s
	}
	var (
		mu      sync.Mutex
		wg      sync.WaitGroup
		learned = map[string]bool{}
	)
	for _, login := range logins {
		wg.Go(func() {
			maintainer, err := d.client.IsMaintainer(ctx, login)
			if errors.Is(err, ghclient.ErrForbidden) {
				d.noRoles.Store(true)
			}
			if err == nil {
				_ = d.mirror.SetRole(ctx, login, maintainer) // at worst it is looked up again
				mu.Lock()
				defer mu.Unlock()
				learned[login] = maintainer
			}
		})
	}
	wg.Wait()
	for {
		old := d.current()
		next := *old
		next.roles = maps.Clone(learned)
		maps.Insert(next.roles, maps.All(old.roles))
		if d.setup.CompareAndSwap(old, &next) {
			return &next
		}
	}
}

// unknownPeople picks whom to look up: those whose markers hang on it, then
// the author, then the latest to speak.
func (s *setup) unknownPeople(t thread.Thread) []string {
	var posters, others []thread.Author
	for _, c := range slices.Backward(t.Comments) {
		if _, _, marked := conversation.CutMarker(c.Body); marked {
			posters = append(posters, c.Author)
		} else {
			others = append(others, c.Author)
		}
	}
	var logins []string
	for _, a := range slices.Concat(posters, []thread.Author{t.Author}, others) {
		login := strings.ToLower(a.Login)
		if login != "" && !a.Bot && login != thread.Ghost && !a.Is(s.facts.Viewer) && len(logins) < maxLookups && !slices.Contains(logins, login) {
			logins = append(logins, login)
		}
	}
	return slices.DeleteFunc(logins, func(login string) bool {
		_, known := s.roles[login]
		return known
	})
}
