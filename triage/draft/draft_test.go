package draft_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/draft"
	"github.com/docket/docket/triage/thread"
)

const (
	questions = "Thanks for the report. Two details would help us look into it:\n\n1. Which version are you using?\n2. Steps to reproduce it."
	brief     = "The crash is most likely in wire/header.go, which the stack trace names. It worked in 2.3 and is broken in 2.4."
)

func asking() draft.Draft {
	return draft.New(card.Card{
		Decision: card.Ask, Round: 1, Brief: brief, Turn: card.Turn{Participant: "ann", Asked: []string{"version", "steps_to_reproduce"}},
		Draft: &card.Proposal{Body: questions, Purpose: card.ToAsk, AddLabels: []string{"bug", "needs-info"}},
	}, thread.Snapshot{}, "needs-info")
}

func briefing() draft.Draft {
	return draft.New(card.Card{
		Decision: card.Brief,
		Draft:    &card.Proposal{Body: brief, Purpose: card.ToBrief, AddLabels: []string{"bug"}, Assignees: []string{"ann"}},
	}, thread.Snapshot{}, "needs-info")
}

// claims is what a draft's marker says, and what the draft would change.
func claims(d draft.Draft) string {
	if !d.Comments() {
		return d.Outgoing().Summary()
	}
	m := d.Marker("id")
	text := fmt.Sprintf("%s/%s round %d %v: %s", m.Decision, m.Purpose, m.Round, m.Asked, d.Outgoing().Summary())
	if m.Question {
		text += "?"
	}
	return text
}

func TestAMarkerClaimsOnlyWhatTheWordsDo(t *testing.T) {
	const (
		both    = "ask/ask round 1 [version steps_to_reproduce]: comment, +bug, +needs-info"
		version = "ask/ask round 1 [version]: comment, +bug, +needs-info"
		other   = "ask/ask round 1 []: comment, +bug, +needs-info"
		own     = "none/own round 0 []: comment, +bug"
	)
	for text, want := range map[string]string{
		questions:                 both,
		"Hello Ann! " + questions: both,
		strings.TrimSuffix(questions, "2. Steps to reproduce it."): version,
		"Sorry, we lack:\n- Steps to reproduce it.":                "ask/ask round 1 [steps_to_reproduce]: comment, +bug, +needs-info",
		"Please send the version.":                                 version,
		"We still need a version and a reproduction.":              both,
		"どのOSですか？":                                                 other,
		"Please try 1.5 and let us know if it happens again.":      other,
		"Please let us know if this still happens on 2.0.":         other,
		"If you can share the stack trace, I'll take a look.":      other,
		"@Ann does it happen on 2.0?":                              other,
		"@lee can you take a look?":                                own,
		"Does it happen with --safe too?":                          other,

		"No more details needed, let us know if anything changes.":  own,
		"I have all I need. If it comes back, please tell me.":      own,
		"No more details needed":                                    own,
		"Thanks for the report. We need nothing more, I have it.":   own,
		"Thanks for the report.":                                    own,
		"Please don't send the version, I can reproduce it.":        own,
		"> Which version are you using?\n\nNever mind, found it.":   own,
		"Fixed by `a ? b : c`, see https://example.com/diff?w=1":    own,
		"Reproduced:\n```\nWhat now?\n```\nI will look at it soon.": own,
	} {
		if got := claims(asking().WithText(text)); got != want {
			t.Errorf("%q:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestEdits(t *testing.T) {
	notPlanned := card.Close{Reason: thread.NotPlanned}
	askMove := card.Move{Draft: *asking().Card.Draft, Asked: []string{"version"}}
	duplicate := card.Move{Draft: card.Proposal{Body: "This looks like #3.", Purpose: card.ToDuplicate}}
	closing := card.Move{Draft: card.Proposal{Body: "Closing this.", Purpose: card.ToClose, Close: &notPlanned}}
	reply := card.Proposal{Body: "Not ours.", AddLabels: []string{"upstream"}, Close: &notPlanned}
	for name, tt := range map[string]struct {
		draft draft.Draft
		want  string
	}{
		"a brief with a note":         {briefing().WithText(brief + " Nice find!"), "brief/brief round 0 []: comment, +bug, assign ann"},
		"a brief cut down":            {briefing().WithText("It worked in 2.3 and is broken in 2.4."), "brief/brief round 0 []: comment, +bug, assign ann"},
		"a brief replaced":            {briefing().WithText("This is in the manual."), "none/own round 0 []: comment, +bug, assign ann"},
		"the brief for questions":     {asking().WithBrief(), "brief/brief round 0 []: comment, +bug"},
		"questions for the brief":     {briefing().WithMove(askMove), "ask/ask round 1 [version]: comment, +bug, +needs-info"},
		"a duplicate for questions":   {asking().WithMove(duplicate), "route/duplicate round 0 []: comment"},
		"own words with a question":   {asking().WithOwnWords("Why not?"), "none/own round 0 []: comment, +bug"},
		"own words sent as one":       {asking().WithOwnWords("Why not?").AsQuestion(true), "none/own round 0 []: comment, +bug, +needs-info?"},
		"own words with the label":    {briefing().Cleared().WithOwnWords("Logs, please.").WithLabels([]string{"needs-info"}, nil), "none/own round 0 []: comment, +needs-info?"},
		"no comment":                  {asking().WithoutComment(), "+bug"},
		"the comment back":            {asking().WithoutComment().WithComment(), "ask/ask round 1 [version steps_to_reproduce]: comment, +bug, +needs-info"},
		"the label alone, by choice":  {asking().WithoutComment().WithLabels([]string{"needs-info"}, nil), "+bug, +needs-info"},
		"a proposed label taken back": {briefing().WithoutComment().WithLabels([]string{"ui"}, []string{"BUG", "old"}), "+ui, -old, assign ann"},
		"closing drops questions":     {asking().WithClose(notPlanned), "+bug, close as not planned"},
		"closing drops assignees":     {briefing().WithClose(notPlanned), "+bug, close as not planned"},
		"closing keeps own words":     {asking().WithOwnWords("Out of scope.").WithClose(notPlanned), "none/own round 0 []: comment, +bug, close as not planned"},
		"closing keeps a duplicate":   {asking().WithMove(duplicate).WithClose(notPlanned), "route/duplicate round 0 []: comment, close as not planned"},
		"staying open drops goodbye":  {asking().WithMove(closing).KeptOpen(), "nothing to send"},
		"closing for another reason":  {asking().WithMove(closing).WithClose(card.Close{Reason: thread.Completed}), "close as completed"},
		"closing against another":     {asking().WithMove(duplicate).WithClose(card.Close{Reason: thread.Duplicate, DuplicateOf: 30}), "close as a duplicate of #30"},
		"a reply, twice":              {asking().With(reply).With(reply), "none/own round 0 []: comment, +bug, +upstream, close as not planned"},
		"every other action": {
			asking().Cleared().WithLock("spam").WithTitle(" A\nbetter title").WithType("Bug").WithMilestone("2.0").Reopened(true),
			`reopen the issue, title "A better title", milestone "2.0", type "Bug", lock as spam`,
		},
	} {
		if got := claims(tt.draft); got != tt.want || !tt.draft.Edited {
			t.Errorf("%s (edited: %t):\n got %s\nwant %s", name, tt.draft.Edited, got, tt.want)
		}
	}
}

func TestAnEditLeavesTheCardAlone(t *testing.T) {
	d := asking()
	d.WithLabels([]string{"ui"}, []string{"bug"}).WithClose(card.Close{}).WithBrief()
	if got, want := claims(d)+d.Card.Draft.Summary(), claims(asking())+asking().Card.Draft.Summary(); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
