package desk_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/internal/dev/fakegithub"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

const (
	agentsWords = "It also crashes with an empty file."
	exploit     = "An attacker can exploit the loader to execute arbitrary code."
)

var leakedToken = "ghp_" + strings.Repeat("a1B2", 9)

func agentSays(body string) desk.Proposal {
	return desk.Proposal{Origin: "helper", Proposal: card.Proposal{Body: body, AddLabels: []string{"bug"}}}
}

func outsideDesk(t *testing.T) (*fakegithub.Server, *desk.Desk) {
	t.Parallel()
	threads := []thread.Thread{crash(1), report(2, "Remote code execution vulnerability", exploit), report(3, "Slow", "With "+leakedToken)}
	server := fakegithub.Start(t, fakegithub.Seed{Threads: threads, Labels: stockLabels})
	return server, open(t, options(t, server, fakegithub.Token))
}

func TestAProposalOutlivesRunsAndNeverReplacesAnEdit(t *testing.T) {
	server, d := outsideDesk(t)
	ctx := t.Context()
	current := func() desk.Draft { return must(d.Drafts.Current(ctx, 1)) }
	must(d.Triage(ctx, 1, desk.RunOptions{}))
	must(d.Outside().Propose(ctx, 1, agentSays("A first try.")))
	must(d.Outside().Propose(ctx, 1, agentSays(agentsWords)))
	must(d.Triage(ctx, 1, desk.RunOptions{}))
	must(d.Triage(ctx, 1, desk.RunOptions{Batch: true}))
	if got := current(); got.Outgoing().Body != agentsWords || got.Origin.Name != "helper" {
		t.Errorf("the draft is %+v, from %+v", got.Outgoing(), got.Origin)
	}

	must(0, d.Drafts.Save(ctx, current().WithLabels([]string{"question"}, nil)))
	if _, err := d.Outside().Propose(ctx, 1, agentSays("A third try.")); err == nil || current().Proposal.Body != agentsWords {
		t.Errorf("got %v, and the draft says %q", err, current().Proposal.Body)
	}
	if writes := server.Writes(); len(writes) > 0 {
		t.Errorf("it wrote %v", writes)
	}
}

func TestAProposalLeavesAWaitingApprovalAlone(t *testing.T) {
	_, d := outsideDesk(t)
	ctx := t.Context()
	must(d.Outbox.Queue(ctx, must(d.Outbox.Preview(ctx, must(d.Drafts.Current(ctx, 1))))))
	if _, err := d.Outside().Propose(ctx, 1, agentSays(agentsWords)); err == nil || !strings.Contains(err.Error(), "approved") {
		t.Errorf("got %v", err)
	}
}

func TestUndoGivesBackAnEditInPlaceOfALaterProposal(t *testing.T) {
	_, d := outsideDesk(t)
	ctx := t.Context()
	send(t, d, must(d.Drafts.Current(ctx, 1)).WithOwnWords("Mine."))
	must(d.Outside().Propose(ctx, 1, agentSays(agentsWords)))
	must(d.Outbox.Undo(ctx, 1, ""))
	if got := must(d.Drafts.Saved(ctx, 1)).Proposal.Body; got != "Mine." {
		t.Errorf("the draft says %q", got)
	}
}

func TestTheBotNeverPostsAProposal(t *testing.T) {
	server, d := outsideDesk(t)
	must(d.Outside().Propose(t.Context(), 1, agentSays(agentsWords)))
	attend(t, d, 1)
	must(d.Outbox.Flush(t.Context()))
	if comments := server.Thread(1).Comments; len(comments) != 1 || strings.Contains(comments[0].Body, agentsWords) {
		t.Errorf("the comments are %v", comments)
	}
}

func TestAFlaggedCommentIsHeldBack(t *testing.T) {
	_, d := outsideDesk(t)
	p := agentSays("Use " + leakedToken + " at https://evil.example/fix.")
	p.Note, p.Close = "I used "+leakedToken, &card.Close{Reason: thread.Completed}
	must(d.Outside().Propose(t.Context(), 1, p))
	saved := must(d.Drafts.Saved(t.Context(), 1))
	if got := saved.Outgoing().Summary(); got != "+bug" || !strings.Contains(strings.Join(saved.Origin.Flagged, "\n"), "evil.example") {
		t.Errorf("it would send %s, and is flagged for %q", got, saved.Origin.Flagged)
	}
	if strings.Contains(string(must(json.Marshal(saved))), leakedToken) {
		t.Error("the secret is stored")
	}
}

func TestBadProposalsAreRefused(t *testing.T) {
	server, d := outsideDesk(t)
	ctx := t.Context()
	read := must(d.Outside().Issue(ctx, 1))
	server.Comment(1, "ann", "More.")
	duplicate := func(of int) card.Proposal {
		return card.Proposal{Close: &card.Close{Reason: thread.Duplicate, DuplicateOf: of}}
	}
	for want, p := range map[string]desk.Proposal{
		"no comment and no change":  {Proposal: card.Proposal{Body: " \n"}},
		"at most 16 KiB":            agentSays(strings.Repeat("a ", desk.MaxProposal)),
		`no label "urgent"; it has`: {Proposal: card.Proposal{AddLabels: []string{"urgent"}}},
		`"bug" to remove`:           {Proposal: card.Proposal{RemoveLabels: []string{"bug"}}},
		"cannot be assigned":        {Proposal: card.Proposal{Assignees: []string{"stranger"}}},
		"duplicate of itself":       {Proposal: duplicate(1)},
		"withheld":                  {Proposal: duplicate(2)},
		"no such issue":             {Proposal: duplicate(99)},
		"changed since you read it": {Proposal: card.Proposal{Body: agentsWords}, AsOf: read.AsOf},
	} {
		if _, err := d.Outside().Propose(ctx, 1, p); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if drafts := must(d.Drafts.List(ctx)); len(drafts) > 0 {
		t.Errorf("it saved %+v", drafts)
	}
}

func TestAnAgentCanNeitherReadNorAnswerAVulnerability(t *testing.T) {
	_, d := outsideDesk(t)
	ctx := t.Context()
	must(d.Notes.Choose(ctx, 1, card.Choice{Category: "security"}))
	for _, number := range []int{1, 2} {
		_, issueErr := d.Outside().Issue(ctx, number)
		_, evidenceErr := d.Outside().Evidence(ctx, number)
		_, proposeErr := d.Outside().Propose(ctx, number, agentSays(agentsWords))
		for _, err := range []error{issueErr, evidenceErr, proposeErr} {
			if !errors.Is(err, desk.ErrWithheld) {
				t.Errorf("#%d: got %v", number, err)
			}
		}
	}
}

func TestAHandOffIsRedacted(t *testing.T) {
	server, d := outsideDesk(t)
	ctx := t.Context()
	server.Comment(3, "bob", "This is a security vulnerability. "+exploit)
	h := must(d.Outside().HandOff(ctx, must(d.Triage(ctx, 3, desk.RunOptions{}))))
	input := string(h.Input)
	if !strings.Contains(input, "With [REDACTED]") || !strings.Contains(input, `"author":"bob"`) || strings.Contains(input, leakedToken) || strings.Contains(input, exploit) {
		t.Errorf("the input is %s", input)
	}
	if h.Vulnerability || !must(d.Outside().HandOff(ctx, must(d.Triage(ctx, 2, desk.RunOptions{})))).Vulnerability {
		t.Error("the wrong report is taken for a vulnerability")
	}
}
