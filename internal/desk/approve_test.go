package desk_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/docket/docket/ghclient"
	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/internal/dev/fakegithub"
	"github.com/docket/docket/internal/store"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

func TestAnApprovalWaitsOffline(t *testing.T) {
	t.Parallel()
	rewrite := func(p *posting) { p.edit(func(want *card.Proposal) { want.Body = "New words" }) }
	again := func(p *posting) { _, _ = p.approve() } // still offline
	for name, tt := range map[string]struct {
		meanwhile []func(*posting)
		want      string
	}{
		"left alone":          {nil, postedOnce},
		"approved again":      {[]func(*posting){again}, postedOnce},
		"edited":              {[]func(*posting){rewrite}, postedOnce + ", draft: New words"},
		"edited and approved": {[]func(*posting){rewrite, again}, "maintainer: New words, bug, seen"},
		"undone":              {[]func(*posting){(*posting).undo}, untouched},
		"overtaken":           {[]func(*posting){func(p *posting) { p.Comment(1, "ann", "More.") }}, untouched},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newPosting(t)
			p.offline()
			_, err := p.approve()
			failsWith[*desk.UnsentError](t, err, "waits in the outbox")
			for _, act := range tt.meanwhile {
				act(p)
			}
			p.Hook(nil)
			if _, err := p.desk.Outbox.Flush(t.Context()); (err != nil) != (name == "overtaken") {
				t.Errorf("got %v", err)
			}
			p.expect(tt.want)
		})
	}
}

func TestNewWordsReplaceAHalfSentApproval(t *testing.T) {
	t.Parallel()
	p := newPosting(t)
	p.Fail("POST", "/comments", fakegithub.Expired)
	_, err := p.approve()
	failsWith[*desk.UnsentError](t, err, "token")
	p.edit(func(want *card.Proposal) { want.Body = "New words" })
	must(p.approve())
	p.expect("maintainer: New words, bug, seen")
	p.undo()
	p.expect("seen, draft: New words")
}

func TestApprovingAgainRepeatsNothing(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]card.Proposal{
		"comment": {Body: myWords, AddLabels: []string{"bug"}},
		"label":   {AddLabels: []string{"bug"}},
		"close":   {Close: &card.Close{Reason: thread.NotPlanned}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newPosting(t)
			p.edit(func(proposal *card.Proposal) { *proposal = want })
			must(p.approve())
			p.Comment(1, "ann", "Thanks.")
			p.ClearLog()
			if a := must(p.approve()); a.Status != store.Void || len(p.Writes()) > 0 {
				t.Errorf("the approval is %s, and wrote %v", a.Status, p.Writes())
			}
			p.undo()
			p.expect("seen, draft: " + want.Body)
		})
	}
}

func TestACommentDeletedByHandCanBePostedAgain(t *testing.T) {
	t.Parallel()
	p := newPosting(t, slowToSettle)
	p.swallow() // the retry leaves the first approval on the lookout for copies
	p.DeleteComment(must(p.approve()).Effect.CommentID)
	must(p.finish())
	p.expect("bug, seen")
	must(p.approve())
	must(p.desk.Outbox.Flush(t.Context()))
	p.expect(postedOnce)
}

func TestTheSameWordsWithANewChangeAreNoRepeat(t *testing.T) {
	t.Parallel()
	p := newPosting(t)
	must(p.approve())
	p.edit(func(want *card.Proposal) { want.AddLabels = []string{"enhancement"} })
	_, err := p.approve()
	failsWith[*desk.StaleError](t, err, "already answered")
	p.expect(postedOnce + ", draft: " + myWords)
}

func TestAnEditFromElsewhereOutlivesAnApproval(t *testing.T) {
	t.Parallel()
	p := newPosting(t)
	preview := must(p.desk.Outbox.Preview(t.Context(), must(p.desk.Drafts.Saved(t.Context(), 1))))
	p.edit(func(want *card.Proposal) { want.Body = "New words" })
	must(p.desk.Outbox.Approve(t.Context(), preview))
	p.expect(postedOnce + ", draft: New words")
}

func TestThePreviewIsAllThatIsWritten(t *testing.T) {
	t.Parallel()
	p := newPosting(t)
	preview := must(p.desk.Outbox.Preview(t.Context(), p.draft))
	p.ClearLog()
	must(p.desk.Outbox.Approve(t.Context(), preview))
	var requests []string
	for _, r := range p.Log() {
		requests = append(requests, r.Method+" "+strings.TrimPrefix(r.Path, "/repos/acme/widget/issues"))
	}
	slices.Sort(requests[:2]) // side by side, as are the last two: four round trips in all
	slices.Sort(requests[4:])
	if got := strings.Join(requests, ", "); got != "GET /1, GET /1/comments, POST /1/labels, POST /1/comments, GET /1, GET /1/comments" {
		t.Errorf("requested %s", got)
	}
	if got := p.Thread(1).Comments[0].Body; got != preview.Comment {
		t.Errorf("posted %q, and showed %q", got, preview.Comment)
	}
}

func TestNothingIsWrittenWithoutTheRight(t *testing.T) {
	t.Parallel()
	for want, tweak := range map[error]func(*desk.Options){
		desk.ErrDryRun:   func(o *desk.Options) { o.Env.DryRun = true },
		desk.ErrReadOnly: func(o *desk.Options) { o.GitHub.Token = "" },
	} {
		p := newPosting(t, tweak)
		if _, err := p.approve(); !errors.Is(err, want) || len(p.Writes())+len(must(p.desk.Outbox.Unsent(t.Context()))) > 0 {
			t.Errorf("got %v and wrote %v", err, p.Writes())
		}
	}
}

func TestNeitherAPersonNorTheBotSendsForTheOther(t *testing.T) {
	t.Parallel()
	p := newPosting(t)
	p.opts.GitHub.Token = fakegithub.BotToken
	bot := open(t, p.opts) // on the same state file
	p.Fail("POST", "/comments", fakegithub.Expired)
	for _, err := range bot.Bot.Attend(t.Context(), desk.Call{Number: 2, Now: time.Now(), Write: true}) {
		failsWith[*desk.UnsentError](t, err, "token")
	}
	if sent := must(p.desk.Outbox.Flush(t.Context())); len(sent)+len(p.Thread(2).Comments) > 0 {
		t.Errorf("the maintainer sent %v", sent)
	}

	p.offline()
	_, _ = p.approve() // it waits
	p.Hook(nil)
	p.Edit(1, func(i *thread.Issue) { i.Labels = nil })
	attend(t, bot, 1)
	_, err := p.desk.Outbox.Flush(t.Context())
	failsWith[*desk.StaleError](t, err, fakegithub.BotLogin+" has already answered")
	if got := p.Thread(1).Comments; len(got) != 1 || strings.Contains(got[0].Body, myWords) || must(p.desk.Drafts.Saved(t.Context(), 1)).Proposal.Body != myWords {
		t.Errorf("the thread has %+v", got)
	}
}

func TestACommentOverTheLimitIsRefused(t *testing.T) {
	t.Parallel()
	p := newPosting(t)
	p.edit(func(want *card.Proposal) { want.Body = strings.Repeat("é", ghclient.MaxComment) })
	if _, err := p.desk.Outbox.Preview(t.Context(), p.draft); !strings.Contains(fmt.Sprint(err), "shorten it") {
		t.Errorf("got %v", err)
	}
}

func TestAHugeThreadIsAnsweredAndItsLastPageChecked(t *testing.T) {
	t.Parallel()
	huge := report(1, "It crashes", strings.Repeat("It crashes here\n", 256<<10/16))
	for range 5000 {
		huge.Comments = append(huge.Comments, thread.Comment{Author: thread.Author{Login: thread.Ghost}, Body: "+1"})
	}
	p := postingOn(t, fakegithub.Start(t, fakegithub.Seed{Threads: []thread.Thread{huge}}), fakegithub.Token, myWords)
	p.Fail("POST", "/comments", fakegithub.Lost)
	must(p.approve())
	p.expect("maintainer: " + myWords + ", bug")
}
