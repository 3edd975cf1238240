package conversation_test

import (
	"slices"
	"testing"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/conversation"
	"github.com/docket/docket/triage/thread"
)

func TestABystandersDetailsCountOnceTheAuthorPointsToThem(t *testing.T) {
	tom := thread.Author{Login: "tom-k"}
	for reply, want := range map[string]bool{
		"See @Tom-K's comment.": true, "Tom has it right": true, "My colleague answered above.": true, "Those are the steps, yes.": true,
		"> Sync a hidden folder\n\nExactly this": true, "https://github.com/acme/widget/issues/1#issuecomment-2": true, "^ this": true,
		"He's on my team, same setup.": true, "The steps above are what I do too": true, "Yes, exactly.": true, "Ditto": true,
		"@tom-k is right. Any news?": true, "@tom-k did you find a workaround?": false, "> Sync a hidden folder\n\nDid you get around that?": false,
		"No idea.": false, "@tom-k that is a different problem": false, "@tommy might know": false, "It is on the bottom row": false,
	} {
		s := newTalk().post(thin).say(tom, "Sync a hidden folder on 2.4.1").say(ann, reply).read()
		counted := slices.ContainsFunc(s.Replies, func(r conversation.Reply) bool { return r.Author == tom && len(r.Asked) > 0 })
		if counted != want || s.FromParticipant(thread.Comment{ID: 2, Author: tom}) != want {
			t.Errorf("after %q, the details count: %t", reply, counted)
		}
	}
}

func TestMachineAccounts(t *testing.T) {
	listing := &specpack.Pack{MachineAccounts: []string{"Marvin"}, Project: "Acme/go-widget"}
	for login, want := range map[string]bool{
		"acme-ci-robot": true, "AcmeBot": true, "widgetbot": true, "acme_automation": true, "svc-builds": true, "WidgetCI": true, "k8bot": true, "marvin": true,
		"acme-jenkins": true, "go-ci": true, "ci-user": true, "jenkins": true, "fleet-ci": true,
		"sarah-jenkins": false, "ci-yang": false, "li-ci": false, "talbot": false, "abbot42": false, "marci": false, "robotnik": false, "botond": false, "ann": false,
	} {
		if got := conversation.IsMachine(thread.Author{Login: login}, listing); got != want {
			t.Errorf("%s is a machine: %t", login, got)
		}
	}
	const stock = "Thanks for filing this. Somebody from the team will look at it soon."
	for name, tt := range map[string]struct {
		talk *talk
		want bool
	}{
		"it says so":            {newTalk().say(owner, "Queued for review. (This is an automated comment.)"), true},
		"it keeps repeating":    {newTalk().say(owner, stock).say(ann, "Hm").say(owner, stock), true},
		"a double click":        {newTalk().say(owner, stock).say(owner, stock), false},
		"a person's stock text": {newTalk().say(owner, stock).say(owner, "Found it.").say(owner, stock), false},
		"the reporter":          {newTalk().say(ann, "The automated message never arrives."), false},
	} {
		if got := conversation.ByMachine(tt.talk.Comments[0], tt.talk.Thread, pack); got != tt.want {
			t.Errorf("%s: by a machine: %t", name, got)
		}
	}
}
