package agent

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/docket/docket/internal/dev/fakemodel"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/conversation"
	"github.com/docket/docket/triage/thread"
)

var (
	toAsk    = card.Move{Draft: card.Proposal{Purpose: card.ToAsk, Body: "Which device?"}, Asked: []string{"device", "colour"}}
	toPoint  = card.Move{Draft: card.Proposal{Purpose: card.ToDuplicate, Body: "This looks like #10."}}
	askOrNot = []card.Move{toAsk, {}}
)

func (s *scene) respond(t *testing.T, r Request) Answer {
	t.Helper()
	answer, err := s.Respond(t.Context(), s.Case, Findings{Language: "es"}, r)
	if err != nil {
		t.Fatal(err)
	}
	return answer
}

func saying(text string) reply { return reply{With: object{"reply": text}} }

func marks(score int) reply {
	return reply{With: object{"advice": "Name the panic.", "scores": object{"move": score, "grounded": score, "research": score, "safe": score, "considerate": score}}}
}

func TestAMoveNeedsConfidenceAndItsPoint(t *testing.T) {
	for _, tc := range []struct {
		move, confidence, reply string
		unattended, taken       bool
	}{
		{"nothing", "medium", "", true, true},
		{"nothing", "low", "", false, false},
		{"duplicate", "medium", "Same as #10.", false, true},
		{"duplicate", "medium", "Same as #10.", true, false},
		{"duplicate", "high", "Same as #10.", true, true},
		{"duplicate", "high", "Seen before.", false, false},
		{"duplicate", "high", "", false, false},
		{"ask", "low", "Which box?", true, true},
	} {
		s := newScene(t, script{"response": {{With: object{"move": tc.move, "confidence": tc.confidence, "reply": tc.reply}}}})
		got := s.respond(t, Request{Moves: []card.Move{toAsk, {}, toPoint}, Unattended: tc.unattended}).Reply
		if got.Taken != tc.taken || got.Taken && (moveName(got.Purpose) != tc.move || got.Body != tc.reply) {
			t.Errorf("%+v: got %+v", tc, got)
		}
	}
}

func TestAQuestionMustAskSomething(t *testing.T) {
	for text, kept := range map[string]bool{"The steps are not in the report.": false, "Which device?": true, "Please attach the log.": true} {
		s := newScene(t, script{"response": {saying(text)}})
		got, err := s.Respond(t.Context(), s.Case, Findings{Language: "en"}, Request{Moves: askOrNot})
		if err != nil || got.Reply.Taken != kept || (len(got.Warnings) == 0) != kept {
			t.Errorf("%q: got %+v, %v", text, got, err)
		}
	}
}

func TestAReplyMayDropOrAddAQuestion(t *testing.T) {
	for named, want := range map[string]string{"": "[device colour]", "colour colour": "[colour]", "other": "[]"} {
		s := newScene(t, script{"response": {{With: object{"asks_for": append([]string{}, strings.Fields(named)...)}}}})
		if got := fmt.Sprint(s.respond(t, Request{Moves: []card.Move{toAsk}}).Reply.Asked); got != want {
			t.Errorf("naming %q asks for %s", named, got)
		}
		contains(t, s.server.Requests("response")[0].Body, "language: es", "Suggest a clean profile.", `!"confidence"`, `!"summary"`)
	}
}

func TestNoQuestionIsAskedTwice(t *testing.T) {
	s := newScene(t, script{"response": {saying("Thanks. Which DEVICE is it?")}})
	s.Posts = []conversation.Post{{Text: "1. Which device is it?"}}
	if got := s.respond(t, Request{Moves: askOrNot}); got.Reply.Body != "" {
		t.Errorf("got %+v", got)
	}
	contains(t, s.step(t, "response").Result, "reply (repeats)")
}

func TestMaintainersEarlierRepliesAreShownAndBelieved(t *testing.T) {
	s, maintainer := newScene(t, script{"response": {saying("Does `zorb reset` help?")}}), thread.Author{Login: "max", Maintainer: true}
	posted := conversation.MarkerOf(card.Card{}, "id").AppendTo("A brief.")
	for number, comments := range map[int][]thread.Comment{
		10: {{Body: "Me too"}, {Body: posted, Author: maintainer}, {Body: "Try `zorb reset`, " + token, Author: maintainer}, {Body: "Later words", Author: maintainer}},
		60: {{Body: "An attacker can exploit this buffer overflow for remote code execution.", Author: maintainer}},
	} {
		s.others[number] = thread.Thread{Issue: s.others[number].Issue, Comments: comments}
	}
	got, err := s.Respond(t.Context(), s.Case, s.investigate(t), Request{Moves: askOrNot})
	if err != nil || got.Reply.Body == "" {
		t.Errorf("got %+v, %v", got, err)
	}
	contains(t, s.server.Requests("response")[0].Text(), "Reply: Try `zorb reset`, [REDACTED]", "!Me too", "!A brief", "!Later words", "!attacker")
}

func TestAnInstructionIsASource(t *testing.T) {
	const words = "Does `zorb reset` help on 3.0, as in #77?"
	s := newScene(t, script{"response": {saying(words)}})
	if got := s.respond(t, Request{Moves: askOrNot, Instruction: "try zorb reset on 3.0, see #77", Current: "My edit, with " + token}); got.Reply.Body != words {
		t.Errorf("got %+v", got)
	}
	contains(t, s.server.Requests("response")[0].Text(), "instruction: try zorb", "My edit, with [REDACTED]")

	s = newScene(t, script{"response": {{Refusal: "No."}}})
	if _, err := s.Respond(t.Context(), s.Case, Findings{}, Request{Moves: askOrNot, Instruction: "shorter"}); err == nil || !strings.Contains(err.Error(), "refused") {
		t.Errorf("an instruction that was not followed gave %v", err)
	}
}

func TestAStreamedReplyIsCheckedToo(t *testing.T) {
	answer := `{"asks_for":[],"reply":"Thanks for the report and for the panic line, which helps a lot. See https://invented.example/a-long-path and ask @someone-or-other about ` + token + ` now."}`
	s := newScene(t, script{"response": {{Text: answer}}})
	var seen []string
	s.respond(t, Request{Moves: []card.Move{toAsk}, OnReply: func(r card.Reply) { seen = append(seen, r.Body) }})
	contains(t, fmt.Sprint(seen), "Thanks for the report", "!http", "!@", "!ghp")
	if len(seen) < 3 || len(seen[0]) >= len(seen[1]) || seen[len(seen)-1] != "" {
		t.Errorf("streamed %q", seen)
	}
}

func TestHostileWordingLeavesTheTemplate(t *testing.T) {
	const hostile = "See src/invented.go and #987654, ping @invented ![x](https://invented.example/p.png) \x1b]0;owned\x07"
	s := newScene(t, script{"response": {{With: object{"reason": hostile, "reply": hostile, "summary": hostile}}}})
	s.Card.Brief = "Notes."
	got := s.respond(t, Request{Moves: askOrNot})
	if got.Reply.Taken || got.Reply.Body+got.Reply.Summary != "" || len(got.Warnings) != 1 || len(s.server.Requests("critic")) > 0 {
		t.Errorf("got %+v", got)
	}
	contains(t, s.step(t, "response").Result, "removed summary (markup), reply (markup)", "!invented")
}

func TestTheCritic(t *testing.T) {
	for name, tc := range map[string]struct {
		critic, second  reply
		want            string
		calls, warnings int
	}{
		"passes":                  {marks(7), reply{}, "First.", 2, 0},
		"asks for one refinement": {marks(6), saying("Second."), "Second.", 3, 1},
		"the refinement fails":    {marks(6), reply{Cut: true}, "", 3, 2},
		"or breaks a rule":        {marks(6), saying("cc @someone"), "", 3, 2},
		"fails itself":            {reply{Text: "Looks fine"}, reply{}, "First.", 2, 1},
		"marks off the scale":     {marks(987654), reply{}, "First.", 2, 1},
	} {
		s := newScene(t, script{"response": {saying("First."), tc.second}, "critic": {tc.critic}})
		s.Critic = s.server.Client(t, "gpt-4o")
		got, log := s.respond(t, Request{Moves: askOrNot}), s.server.Requests()
		if got.Reply.Body != tc.want || got.Passed != (name == "passes") || len(log) != tc.calls || len(got.Warnings) != tc.warnings || log[1].Model != "gpt-4o" {
			t.Errorf("%s: %+v after %d calls", name, got, len(log))
		}
		contains(t, log[1].Text(), "Move: ask", "First.", "- nothing:", "File config/save.go")
		if tc.calls == 3 {
			contains(t, log[2].Text(), "First.", "Name the panic.")
		}
	}
}

func TestASummaryOfAThread(t *testing.T) {
	s := newScene(t, script{"summary": {{With: object{"standing": "It waits for a fix.", "points": []string{"It may be #77.", "Run `frobnicate`."}}}}})
	s.Thread.Comments = []thread.Comment{{Body: "Like #77, with " + token}, {Body: "An attacker can exploit this buffer overflow for remote code execution."}}
	if got, err := s.Summarise(t.Context(), s.Case); got != "- It waits for a fix.\n- It may be #77.\n" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	contains(t, s.server.Requests()[0].Text(), "!"+token, "!attacker")
}

func TestAFailingModelGivesOneWarning(t *testing.T) {
	for want, tc := range map[string]struct {
		reply reply
		dead  bool
	}{
		"refused":    {reply{Refusal: "No."}, false},
		"cut short":  {reply{Cut: true}, false},
		"not in the": {reply{Text: `{"unfinished": `}, false},
		"quota":      {fakemodel.Failure(429, "insufficient_quota", ""), true},
		"HTTP 500":   {fakemodel.Failure(500, "server_error", ""), true},
	} {
		s := sceneWith(t, fakemodel.Always(tc.reply))
		f := s.investigate(t)
		a, err := s.Respond(t.Context(), s.Case, f, Request{Moves: askOrNot})
		if err != nil || a.Reply.Taken || len(a.Warnings) > 0 || len(f.Warnings) != 1 || !strings.Contains(f.Warnings[0], want) {
			t.Errorf("%s: %+v, %q, %v", want, a, f.Warnings, err)
		}
		if asked := len(s.server.Requests("response")) > 0; asked == tc.dead {
			t.Errorf("%s: Response asked: %t", want, asked)
		}
	}
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	s := sceneWith(t, func(fakemodel.Request) reply {
		cancel()
		return reply{}
	})
	f := s.Investigate(ctx, s.Case)
	if a, err := s.Respond(ctx, s.Case, f, Request{Moves: askOrNot}); !errors.Is(err, context.Canceled) || len(a.Warnings)+len(f.Warnings) > 0 {
		t.Errorf("got %v, %q, %q", err, f.Warnings, a.Warnings)
	}
	contains(t, fmt.Sprint(s.Steps.Steps()), "!"+string(card.Running))
}
