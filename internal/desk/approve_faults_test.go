package desk_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/docket/docket/ghclient"
	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/internal/dev/fakegithub"
	"github.com/docket/docket/internal/store"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

func TestAnUnclearAnswerNeitherLosesNorDoubles(t *testing.T) {
	t.Parallel()
	faults := map[string]fakegithub.Fault{
		"lost": fakegithub.Lost, "stored with a 502": fakegithub.Stored502, "never answered": fakegithub.Hang,
		"stored late": fakegithub.Late(5 * time.Millisecond), "not stored": {Status: http.StatusBadGateway},
	}
	for name, fault := range faults {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newPosting(t, func(o *desk.Options) {
				if o.Settle = 200 * time.Millisecond; fault.Hang {
					o.GitHub.Timeout = time.Second
				}
			})
			p.edit(func(want *card.Proposal) {
				want.RemoveLabels, want.Assignees, want.Close = []string{"seen"}, []string{colleague}, &card.Close{Reason: thread.Duplicate, DuplicateOf: 2}
			})
			p.Fail("POST", "/labels", fault)
			p.Fail("DELETE", "/seen", fault)
			p.Fail("POST", "/assignees", fault)
			p.Fail("POST", "/comments", fault)
			p.Fail("PATCH", "/1", fault)
			_, err := p.approve()
			failsWith[*desk.UnsentError](t, err, "waits in the outbox") // five faults are more than one go is allowed
			for tries := 0; err != nil && tries < 5; tries++ {
				p.Settle()
				_, err = p.finish()
			}
			p.expect("maintainer: Which version?, bug, colleague, closed")
			p.undo()
			p.expect(untouched)
		})
	}
}

// swallow drops the next comment. What it returns stores that comment after all.
func (p *posting) swallow(then ...fakegithub.Fault) (land func()) {
	preview := must(p.desk.Outbox.Preview(p.t.Context(), p.draft))
	p.Fail("POST", "/comments", append([]fakegithub.Fault{{Drop: true}}, then...)...)
	return func() { p.Comment(1, fakegithub.Login, preview.Comment) }
}

func slowToSettle(o *desk.Options) { o.Settle = 400 * time.Millisecond }

func TestACommentStoredAfterAllIsDealtWith(t *testing.T) {
	t.Parallel()
	for name, tt := range map[string]struct {
		retry     fakegithub.Fault
		meanwhile func(*posting)
		want      string
	}{
		"after the retry": {meanwhile: func(*posting) {}, want: postedOnce},
		"after an undo":   {fakegithub.Expired, (*posting).undo, untouched},
		"after an undo and the same approval": {fakegithub.Expired, func(p *posting) {
			p.undo()
			must(p.approve())
		}, postedOnce},
		"after new words": {fakegithub.Expired, func(p *posting) {
			p.edit(func(want *card.Proposal) { want.Body = "New words" })
			must(p.approve())
		}, "maintainer: New words, bug, seen"},
		"after a refusal": {fakegithub.Expired, func(p *posting) {
			p.Comment(1, "ann", "More.")
			_, err := p.finish()
			failsWith[*desk.StaleError](p.t, err, "ann commented")
		}, postedOnce},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newPosting(t, slowToSettle)
			land := p.swallow(tt.retry)
			_, _ = p.approve() // it fails where the retry does
			tt.meanwhile(p)
			land()
			must(p.desk.Outbox.Flush(t.Context()))
			p.expect(tt.want)
		})
	}
}

func TestAFailedReadAfterThePostIsStillAPost(t *testing.T) {
	t.Parallel()
	p := newPosting(t)
	p.beforePost("/comments", func() fakegithub.Fault { p.offline(); return fakegithub.Fault{} })
	if a := must(p.approve()); a.Status != store.Sent || !a.Doubtful {
		t.Errorf("the approval is %s, doubtful %t", a.Status, a.Doubtful)
	}
	p.expect(postedOnce)
}

func TestAChangedThreadIsNotPostedTo(t *testing.T) {
	t.Parallel()
	edit := func(change func(*thread.Issue)) func(*posting) { return func(p *posting) { p.Edit(1, change) } }
	for says, change := range map[string]func(*posting){
		"ann commented: It is 2.4": func(p *posting) { p.Comment(1, "ann", "It is 2.4") },
		"colleague commented":      func(p *posting) { p.Comment(1, colleague, "Mine.") },
		"the report was edited":    edit(func(i *thread.Issue) { i.Body += "!" }),
		"the title is now":         edit(func(i *thread.Issue) { i.Title += "!" }),
		"now closed":               edit(func(i *thread.Issue) { i.Closed = true }),
		"locked":                   edit(func(i *thread.Issue) { i.Locked = true }),
		"transferred":              func(p *posting) { p.Transfer(1) },
		"the issue was deleted":    func(p *posting) { p.Delete(1) },
		"#2 was deleted": func(p *posting) {
			p.edit(func(want *card.Proposal) { want.Close = &card.Close{Reason: thread.Duplicate, DuplicateOf: 2} })
			p.Delete(2)
		},
	} {
		t.Run(says, func(t *testing.T) {
			t.Parallel()
			p := newPosting(t)
			change(p)
			_, err := p.approve()
			failsWith[*desk.StaleError](t, err, says)
			if draft := must(p.desk.Drafts.Saved(t.Context(), 1)); len(p.Writes()) > 0 || draft.Proposal.Body != myWords {
				t.Errorf("wrote %v, and the draft is %q", p.Writes(), draft.Proposal.Body)
			}
		})
	}
}

func TestAPasserByCannotStopAPost(t *testing.T) {
	t.Parallel()
	p := newPosting(t)
	p.Comment(1, "visitor", must(p.desk.Outbox.Preview(t.Context(), p.draft)).Comment)
	must(p.approve())
	p.expect("visitor: Which version?, " + postedOnce)
}

func TestASecondMaintainerAnswersFirst(t *testing.T) {
	t.Parallel()
	for _, afterOurCheck := range []bool{false, true} {
		p := newPosting(t)
		other := postingOn(t, p.Server, colleague, "Which system?")
		if afterOurCheck {
			p.beforePost("/comments", func() fakegithub.Fault { must(other.approve()); return fakegithub.Fault{} })
		} else {
			must(other.approve())
		}
		_, err := p.approve()
		failsWith[*desk.StaleError](t, err, "answered this turn")
		p.expect("colleague: Which system?, bug, seen, draft: " + myWords)
	}
}

func TestALoserKeepsTheirWordsWhenTheWinnerUndoes(t *testing.T) {
	t.Parallel()
	p := newPosting(t)
	other := postingOn(t, p.Server, colleague, "Which system?")
	p.beforePost("/comments", func() fakegithub.Fault { must(other.approve()); return fakegithub.Fault{} })
	p.Fail("DELETE", "", fakegithub.Fault{Status: http.StatusUnauthorized, Stored: true}) // as if killed once it had gone through
	_, err := p.approve()
	failsWith[*desk.UnsentError](t, err, "token")
	other.undo()
	must(p.desk.Outbox.Flush(t.Context()))
	p.expect(postedOnce)
}

func TestRateLimitsAreWaitedOutVisibly(t *testing.T) {
	t.Parallel()
	p := newPosting(t)
	p.Fail("POST", "/labels", fakegithub.Primary(http.StatusForbidden, time.Now()), fakegithub.Primary(http.StatusTooManyRequests, time.Now()))
	p.Fail("POST", "/comments", fakegithub.Secondary(http.StatusForbidden, 0), fakegithub.Secondary(http.StatusTooManyRequests, 1))
	must(p.approve())
	if p.expect(postedOnce); !strings.Contains(p.desk.Status().WaitReason, "secondary rate limit") {
		t.Errorf("the status is %+v", p.desk.Status())
	}
}

func TestAWaitCanBeCancelledOrUndone(t *testing.T) {
	t.Parallel()
	p := newPosting(t)
	p.Fail("GET", "/issues/1", fakegithub.Secondary(http.StatusForbidden, 600))
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		for p.desk.Status().WaitReason == "" {
			<-p.desk.Workspace().Changed()
		}
		if unsent := must(p.desk.Outbox.Unsent(ctx)); len(unsent) != 1 {
			t.Errorf("%d approvals wait", len(unsent))
		}
		p.undo() // while the sender holds the lock
		cancel()
	}()
	if _, err := p.desk.Outbox.Approve(ctx, must(p.desk.Outbox.Preview(ctx, p.draft))); err == nil || !strings.Contains(err.Error(), "undone") {
		t.Errorf("got %v", err)
	}
	p.expect(untouched)
}

func TestTheThreadIsCheckedAgainAfterALongWait(t *testing.T) {
	t.Parallel()
	p := newPosting(t, func(o *desk.Options) { o.GitHub.Timeout = time.Second })
	p.beforePost("/comments", func() fakegithub.Fault {
		p.Comment(1, "ann", "Never mind.")
		return fakegithub.Secondary(http.StatusForbidden, 2)
	})
	_, err := p.approve()
	failsWith[*desk.StaleError](t, err, "Never mind.")
	p.expect("bug, " + untouched)
}

func TestAnUnclearPostDoesNotHoldUpOthers(t *testing.T) {
	t.Parallel()
	p := newPosting(t, func(o *desk.Options) { o.Settle = time.Hour })
	dropped := make(chan struct{})
	p.beforePost("/1/comments", func() fakegithub.Fault { close(dropped); return fakegithub.Fault{Drop: true} })
	ctx, cancel := context.WithCancel(t.Context())
	var wg sync.WaitGroup
	wg.Go(func() {
		_, err := p.desk.Outbox.Approve(ctx, must(p.desk.Outbox.Preview(ctx, p.draft)))
		failsWith[*desk.UnsentError](t, err, "canceled")
	})
	<-dropped
	send(t, p.desk, must(p.desk.Drafts.Current(ctx, 2)))
	cancel()
	wg.Wait()
}

func TestSilentDropsAreReported(t *testing.T) {
	t.Parallel()
	p := newPosting(t)
	p.edit(func(want *card.Proposal) { want.Assignees = []string{colleague} })
	p.Fail("POST", "/labels", fakegithub.Ignored)
	p.Fail("POST", "/assignees", fakegithub.Ignored)
	a := must(p.approve())
	if got := fmt.Sprint(a.Warnings, a.Summary()); got != "["+ignored("+bug")+" "+ignored("assign colleague")+"]comment" {
		t.Errorf("got %s", got)
	}
}

func TestOnlyAClearNoLeavesAnAssigneeOut(t *testing.T) {
	t.Parallel()
	p := newPosting(t)
	p.edit(func(want *card.Proposal) { want.Assignees = []string{"newcomer"} })
	if preview := must(p.desk.Outbox.Preview(t.Context(), p.draft)); len(preview.Assignees) != 0 || len(preview.Unassignable) != 1 {
		t.Errorf("online, the preview assigns %q", preview.Assignees)
	}
	p.offline()
	if preview := must(p.desk.Outbox.Preview(t.Context(), p.draft)); len(preview.Assignees) != 1 {
		t.Errorf("offline, the preview leaves out %q", preview.Unassignable)
	}
}

func TestAnExpiredTokenKeepsTheApproval(t *testing.T) {
	t.Parallel()
	p := newPosting(t)
	p.beforePost("/labels", func() fakegithub.Fault { p.Revoke(fakegithub.Token); return fakegithub.Fault{} })
	_, err := p.approve()
	if failsWith[*desk.UnsentError](t, err, "gh auth login"); !errors.Is(err, ghclient.ErrUnauthorized) {
		t.Errorf("got %v", err)
	}
	p.opts.GitHub.Token = "renewed"
	must(open(t, p.opts).Outbox.Flush(t.Context()))
	p.expect(postedOnce)
}

// The comment goes out under a login that the cache does not know, and that is no maintainer's.
func TestOurCommentIsKnownWhateverTheTokenAndCache(t *testing.T) {
	t.Parallel()
	for _, freshCache := range []bool{false, true} {
		p := newPosting(t)
		p.edit(func(want *card.Proposal) { want.AddLabels = nil })
		p.opts.GitHub.Token = "visitor"
		p.desk = open(t, p.opts)
		p.beforePost("/comments", func() fakegithub.Fault { p.offline(); return fakegithub.Lost })
		_, err := p.approve()
		failsWith[*desk.UnsentError](t, err, "waits in the outbox")

		p.Hook(nil)
		if p.opts.GitHub.Token = fakegithub.Token; freshCache {
			p.opts.Paths.Cache = t.TempDir()
		}
		p.desk = open(t, p.opts)
		must(p.finish())
		p.expect("visitor: Which version?, seen")
	}
}
