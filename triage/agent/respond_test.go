package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/docket/docket/internal/dev/fakemodel"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

func (s *scene) respond(t *testing.T, r Request) (card.Wording, []string) {
	t.Helper()
	w, warnings, err := s.Respond(t.Context(), s.Case, Findings{Language: "es"}, r)
	if err != nil {
		t.Fatal(err)
	}
	return w, warnings
}

func opening(text string) reply { return reply{With: object{"opening": text}} }

func marks(score int) reply {
	return reply{With: object{"advice": "Name the panic.", "scores": object{"grounded": score, "specific": score, "brief": 10, "safe": score, "considerate": score}}}
}

func TestQuestionsFollowTheFieldsThatTheRulesChose(t *testing.T) {
	s := newScene(t, script{"response": {{With: object{"questions": []askedQuestion{
		{"colour", "Which colour is it?"}, {"colour", "And the hue?"}, {"device", "Which DEVICE is it"}, {"device", "Is it a laptop?"},
	}}}}})
	s.Thread.Comments = []thread.Comment{{Body: "1. Which device is it?", Author: thread.Author{Bot: true}}}
	w, _ := s.respond(t, Request{})
	if want := []card.Question{{Field: "device", Text: "Is it a laptop?"}, {Field: "colour", Text: "Which colour is it?"}}; !slices.Equal(w.Questions, want) {
		t.Errorf("got %+v", w.Questions)
	}
	contains(t, s.step(t, "response").Result, "2 questions", "a question (questions)", "a question (repeats)")
	contains(t, s.server.Requests("response")[0].Body, "language (es)", "Suggest a clean profile.", "!(extra)", "!next_steps")
}

func TestAnInstructionMayAddQuestions(t *testing.T) {
	s := newScene(t, script{"response": {{With: object{"questions": []askedQuestion{{extraField, "Does 3.0 fail too?"}, {"device", "Which one?"}}}}}})
	w, _ := s.respond(t, Request{Instruction: "ask about 3.0", Current: "My edit, with " + token})
	if want := []card.Question{{Field: "device", Text: "Which one?"}, {Text: "Does 3.0 fail too?"}}; !slices.Equal(w.Questions, want) {
		t.Errorf("got %+v", w.Questions)
	}
	contains(t, s.server.Requests("response")[0].Text(), "instruction: ask about 3.0", "My edit, with [REDACTED]")

	s = newScene(t, script{"response": {{Refusal: "No."}}})
	if _, _, err := s.Respond(t.Context(), s.Case, Findings{}, Request{Instruction: "shorter"}); err == nil || !strings.Contains(err.Error(), "refused") {
		t.Errorf("an instruction that was not followed gave %v", err)
	}
}

func TestStreamedWordingIsCheckedToo(t *testing.T) {
	answer := `{"opening":"Thanks for the report and for the panic line, which helps a lot.","questions":[` +
		`{"field":"device","text":"Which device is it? See https://invented.example/a-long-path and ask @someone-or-other now."},` +
		`{"field":"colour","text":"Is the value ` + token + ` still in use?"}]}`
	s := newScene(t, script{"response": {{Text: answer}}})
	var seen []card.Wording
	w, _ := s.respond(t, Request{OnWording: func(w card.Wording) {
		if seen = append(seen, w); len(s.server.Requests("critic")) > 0 {
			t.Error("the draft came after the critic's call")
		}
	}})
	contains(t, fmt.Sprint(seen), "!http", "!@", "!ghp")
	if len(seen) < 3 || len(seen[0].Opening) >= len(w.Opening) || len(w.Questions) > 0 || fmt.Sprint(seen[len(seen)-1]) != fmt.Sprint(w) {
		t.Errorf("streamed %+v, got %+v", seen, w)
	}
}

func TestHostileWordingLeavesTheTemplate(t *testing.T) {
	const hostile = "See src/invented.go and #987654, ping @invented ![x](https://invented.example/p.png) \x1b]0;owned\x07"
	s := newScene(t, script{"response": {{With: object{"summary": hostile, "next_steps": []string{hostile}}}}})
	s.Card.Decision = card.Brief
	if w, warnings := s.respond(t, Request{}); !isBlank(w) || len(warnings) != 1 || len(s.server.Requests("critic")) > 0 {
		t.Errorf("got %+v, %q", w, warnings)
	}
	contains(t, s.step(t, "response").Result, "removed summary (markup), next_steps (markup)", "!invented")
}

func TestANextStepIsNoSummary(t *testing.T) {
	s := newScene(t, script{"response": {{With: object{"summary": "Bisect it.", "next_steps": []string{"Bisect it."}}}}})
	s.Card.Decision = card.Brief
	if w, _ := s.respond(t, Request{}); w.Summary != "" || len(w.NextSteps) != 1 {
		t.Errorf("got %+v", w)
	}
}

func TestTheCritic(t *testing.T) {
	for name, tc := range map[string]struct {
		critic, second  reply
		want            string
		calls, warnings int
	}{
		"passes":                  {marks(7), reply{}, "First.", 2, 0},
		"asks for one refinement": {marks(6), opening("Second."), "Second.", 3, 1},
		"the refinement fails":    {marks(6), reply{Cut: true}, "", 3, 2},
		"or breaks a rule":        {marks(6), opening("cc @someone"), "", 3, 2},
		"fails itself":            {reply{Text: "Looks fine"}, reply{}, "First.", 2, 1},
		"marks off the scale":     {marks(987654), reply{}, "First.", 2, 1},
	} {
		s := newScene(t, script{"response": {opening("First."), tc.second}, "critic": {tc.critic}})
		s.Critic = s.server.Client(t, "gpt-4o")
		w, warnings := s.respond(t, Request{})
		log := s.server.Requests()
		if w.Opening != tc.want || len(log) != tc.calls || len(warnings) != tc.warnings || log[1].Model != "gpt-4o" {
			t.Errorf("%s: %+v, %q after %d calls", name, w, warnings, len(log))
		}
		if tc.calls == 3 {
			contains(t, log[2].Text(), "First.", "Name the panic.")
		}
	}
}

func TestNoWordsAboutAVulnerability(t *testing.T) {
	s := newScene(t, nil)
	s.Card.Decision = card.Redirect
	if w, _ := s.respond(t, Request{}); !isBlank(w) || len(s.server.Requests()) > 0 {
		t.Errorf("got %+v", w)
	}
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
		w, later, err := s.Respond(t.Context(), s.Case, f, Request{})
		if err != nil || !isBlank(w) || len(later) > 0 || len(f.Warnings) != 1 || !strings.Contains(f.Warnings[0], want) {
			t.Errorf("%s: %+v, %q, %q, %v", want, w, f.Warnings, later, err)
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
	if _, warnings, err := s.Respond(ctx, s.Case, f, Request{}); !errors.Is(err, context.Canceled) || len(warnings)+len(f.Warnings) > 0 {
		t.Errorf("got %v, %q, %q", err, f.Warnings, warnings)
	}
	contains(t, fmt.Sprint(s.Steps.Steps()), "!"+string(card.Running))
}
