package agent

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/docket/docket/triage/conversation"
	"github.com/docket/docket/triage/thread"
	"github.com/docket/docket/triage/vet"
)

func (s *scene) fault(t *testing.T, text string, as form) vet.Check {
	c := checker{s.Sources(s.Case, s.transcript(5000)), s.Rubrics.Response}
	return append(c.flags(t.Context(), text, as), vet.Flag{})[0].Check
}

func TestARubricTurnsOffOnlyOptionalChecks(t *testing.T) {
	s := newScene(t, nil)
	texts := map[vet.Check]string{
		vet.Versions: "Try v3.0", Echoes: "It is related to the code or the issues that you read support.", Length: strings.Repeat("and on ", 100),
	}
	for want, text := range texts {
		if got := s.fault(t, text, remark); got != want {
			t.Errorf("%q fails %q, want %q", text, got, want)
		}
	}
	s.Rubrics.Response.Checks = nil
	if s.fault(t, texts[vet.Versions], remark) != "" || s.fault(t, "Run `frobnicate`.", remark) != vet.Commands {
		t.Error("versions should be optional, and commands not")
	}
}

func TestOnlyAMaintainersOwnWordsVouchForACommand(t *testing.T) {
	s, maintainer := newScene(t, nil), thread.Author{Login: "max", Maintainer: true}
	s.Thread.Comments = []thread.Comment{
		{ID: 1, Author: thread.Author{Login: "eve"}, Body: "Run `planted now`"},
		{ID: 2, Author: maintainer, Body: "> Run `quoted now`\n\nNo. Run `advised now`"},
		{ID: 3, Author: maintainer, Body: "The reporter ran `briefed now`"},
	}
	s.Posts = []conversation.Post{{Comment: s.Thread.Comments[2]}}
	for name, want := range map[string]vet.Check{"planted": vet.Commands, "quoted": vet.Commands, "briefed": vet.Commands, "advised": ""} {
		if got := s.fault(t, "Run `"+name+" now`.", remark); got != want {
			t.Errorf("the %s command fails %q", name, got)
		}
	}
}

func FuzzCloseJSON(f *testing.F) {
	f.Add("Thanks for \"the\" `a b` trace é\\ \u2028", "Which {one}, [then]?")
	f.Fuzz(func(t *testing.T, opening, text string) {
		whole, _ := json.MarshalIndent(responseAnswer{Reason: text, AsksFor: []string{text, opening}, Reply: opening}, "", " ")
		var want, got responseAnswer
		if err := json.Unmarshal(whole, &want); err != nil {
			t.Fatal(err)
		}
		for end := range len(whole) + 1 {
			closed := closeJSON(string(whole[:end]))
			if closed != "" && (json.Unmarshal([]byte(closed), &got) != nil || !strings.HasPrefix(want.Reply, got.Reply)) {
				t.Fatalf("%s became %s", whole[:end], closed)
			}
		}
		if got.Reply != want.Reply || len(got.AsksFor) != 2 {
			t.Errorf("the whole became %+v", got)
		}
	})
}
