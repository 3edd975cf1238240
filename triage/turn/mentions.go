package turn

import (
	"slices"
	"strings"

	"github.com/docket/docket/triage/lazy"
	"github.com/docket/docket/triage/thread"
)

var mention = lazy.Regexp("`[^`\n]*`|(?:^|[^\\w/`])@([A-Za-z0-9][\\w-]*(?:/[\\w-]+)?)")

// mentionsIn returns the logins and teams that a text mentions, in lower case.
func mentionsIn(text string) []string {
	if !strings.Contains(text, "@") {
		return nil
	}
	var names []string
	for line := range strings.Lines(ownProse(text)) {
		if !strings.Contains(line, "@") || strings.HasPrefix(line, "    ") {
			continue
		}
		for _, m := range mention().FindAllStringSubmatch(line, -1) {
			if m[1] != "" {
				names = append(names, strings.ToLower(m[1]))
			}
		}
	}
	return names
}

func (p *replay) viewerSpoke(c thread.Comment) {
	p.lastViewers = c.ID
	p.turn.Calls = slices.DeleteFunc(p.turn.Calls, func(call Call) bool { return call.Kind == Mention })
}

// noteMentions records whom a comment mentions, and if it may call, whether that is the viewer.
func (p *replay) noteMentions(c thread.Comment, mayCall bool) {
	names := mentionsIn(c.Body)
	p.turn.Mentions = append(p.turn.Mentions, names...)
	if !mayCall || p.Trust.Viewer == "" || c.Author.Is(p.Trust.Viewer) {
		return
	}
	call := Call{Kind: Mention, By: c.Author.Login, Comment: c.ID, At: c.CreatedAt}
	if !thread.Has(names, p.Trust.Viewer) {
		i := slices.IndexFunc(names, p.isViewersTeam)
		if i < 0 {
			return
		}
		call.Team = names[i]
	}
	p.turn.Calls = append(p.turn.Calls, call)
}

func (r Reader) isViewersTeam(name string) bool {
	if len(r.Teams) > 0 {
		return thread.Has(r.Teams, name)
	}
	return strings.Contains(name, "/") && thread.Has(r.Pack.EscalationMentions, "@"+name)
}
