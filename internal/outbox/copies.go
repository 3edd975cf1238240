package outbox

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/docket/docket/internal/store"
	"github.com/docket/docket/triage/conversation"
	"github.com/docket/docket/triage/thread"
)

// lateness is how many settling times after an attempt its comment may still turn up.
const lateness = 12

// login is whom GitHub takes us for.
func (p *pass) login() string { return cmp.Or(p.Trust.Viewer, p.Trust.Bot) }

// copies returns the comments that answer the approval's turn, lowest id first.
// A stranger can compute a post id, so theirs do not count. Any bot's does:
// were our own login misconfigured, we would otherwise post on every event.
func (p *pass) copies() []thread.Comment {
	return slices.DeleteFunc(slices.Clone(p.live.Comments), func(c thread.Comment) bool {
		_, m, marked := conversation.CutMarker(c.Body)
		counts := p.Trust.Believes(c.Author) || c.Author.Bot || thread.Has(p.a.Posters, c.Author.Login)
		return !marked || !counts || m.Post != p.a.PostID && !p.answersSameTurn(c, m)
	})
}

// answersSameTurn recognises a copy whose post id differs, because its poster
// knows the repository by another name. It came after the draft was written.
func (p *pass) answersSameTurn(c thread.Comment, m conversation.Marker) bool {
	d := p.a.Draft
	seen := slices.ContainsFunc(d.Basis.Comments, func(seen thread.SeenComment) bool { return seen.ID == c.ID })
	sameTurn := m.Turn != nil && *m.Turn == d.Card.Turn.Comment && strings.EqualFold(m.Participant, d.Card.Turn.Participant)
	return !seen && sameTurn && (d.Card.Decision.Proposes() && m.Decision.Proposes() || p.saysTheSame(c))
}

// ours reports whether one of the copies is the approval's own.
func (p *pass) ours(c thread.Comment) bool {
	return c.ID == p.a.Effect.CommentID || thread.Has(p.a.Posters, c.Author.Login) && p.saysTheSame(c)
}

// saysTheSame looks past markers, and past space, some of which GitHub trims.
func (p *pass) saysTheSame(c thread.Comment) bool {
	theirs, _, _ := conversation.CutMarker(c.Body)
	ours, _, _ := conversation.CutMarker(p.a.Comment)
	return slices.Equal(strings.Fields(theirs), strings.Fields(ours))
}

func (p *pass) claim(c thread.Comment) {
	p.a.Effect.CommentID, p.a.Effect.CommentURL, p.a.Posters = c.ID, c.URL, thread.Union(p.a.Posters, c.Author.Login)
}

// findComment reports whether the approval's comment is out, and notes where it is.
func (p *pass) findComment() bool {
	if p.a.Comment == "" || p.a.Effect.CommentID != 0 {
		return p.a.Effect.CommentID != 0
	}
	candidates := p.copies()
	i := slices.IndexFunc(candidates, p.ours)
	if i < 0 && (p.inEffect() || p.repeatsPrior()) { // then another approval of ours may have done it all
		last := len(p.live.Comments) - 1
		if last >= 0 && !p.a.Draft.Decision().Proposes() {
			// A further comment has a new id each time, but saying the same again is still a repeat.
			candidates = append(candidates, p.live.Comments[last])
		}
		i = slices.IndexFunc(candidates, func(c thread.Comment) bool { return c.Author.Is(p.login()) && p.saysTheSame(c) })
	}
	if i >= 0 {
		p.claim(candidates[i])
	}
	return i >= 0
}

// keepOne settles a race. Of the comments with one post id the lowest stays,
// and each poster deletes their own. If another's text stays, the draft is stale.
func (p *pass) keepOne(ctx context.Context) error {
	copies := p.copies()
	id := p.a.Effect.CommentID
	if len(copies) > 0 && copies[len(copies)-1].ID < id {
		copies = append(copies, thread.Comment{ID: id}) // a read may lag behind our own write
	}
	if !slices.ContainsFunc(copies, p.ours) {
		return nil
	}
	first, surplus := copies[0], p.oursOf(copies[1:])
	if !p.ours(first) {
		return p.giveWay(ctx, first, surplus)
	}
	p.claim(first)
	return p.delete(ctx, surplus)
}

// giveWay deletes our comments in favour of an earlier one. It first stores that
// they no longer count, or a crash could leave the approval sent and its words nowhere.
func (p *pass) giveWay(ctx context.Context, first thread.Comment, ours []thread.Comment) error {
	stale := &StaleError{p.a.Number(), []string{first.Author.Login + " answered this turn first, so our comment was removed"}}
	p.a.Effect.CommentID, p.a.Effect.CommentURL = 0, ""
	if p.a.Status == store.Sent && !p.saysTheSame(first) {
		p.a.Refuse(stale.Error(), stale.Changes...)
	}
	if err := p.record(ctx); err != nil {
		return err
	}
	if err := p.delete(ctx, ours); err != nil {
		return err
	}
	if !p.saysTheSame(first) {
		return stale
	}
	p.warn(first.Author.Login + " posted the same comment first, so ours was removed")
	return nil
}

func (p *pass) oursOf(copies []thread.Comment) []thread.Comment {
	return slices.DeleteFunc(copies, func(c thread.Comment) bool { return !p.ours(c) })
}

func (p *pass) delete(ctx context.Context, comments []thread.Comment) error {
	for _, c := range comments {
		p.written = true
		if err := p.Remote.DeleteComment(ctx, c.ID); err != nil {
			return err
		}
	}
	return nil
}

// recheck looks for a late copy of a comment whose approval has ended. If
// GitHub cannot say, the doubt stays for the next time.
func (p *pass) recheck(ctx context.Context) error {
	tooSoon := p.tooSoon()
	if tooSoon != nil && p.a.Status == store.Replaced {
		return tooSoon // its successor must not go out before we know
	}
	missing, horizon := p.a.Effect.CommentID == 0, p.a.Attempted.Add(lateness*p.Settle)
	early := time.Now().Before(horizon)
	err := p.read(ctx)
	if err == nil && p.a.Status == store.Undone {
		// One from past the horizon was posted afresh, on another machine.
		err = p.delete(ctx, slices.DeleteFunc(p.oursOf(p.copies()), func(c thread.Comment) bool { return c.CreatedAt.After(horizon) }))
	} else if err == nil {
		err = p.keepOne(ctx)
	}
	_, lost := errors.AsType[*StaleError](err)
	if err != nil && !lost && gone(err) == "" {
		return nil //nolint:nilerr // the approval itself has not failed
	}
	p.a.Doubtful = early && gone(err) == ""
	if missing && p.a.Effect.CommentID != 0 && p.a.Status != store.Sent {
		p.a.Status, p.a.Problem, p.a.Changes = store.Sent, "", nil
		p.warn("GitHub had stored the comment after all")
	}
	defer p.refresh(ctx)
	return p.record(ctx)
}
