package extract

import (
	"maps"
	"testing"
)

const (
	version  = "version"
	system   = "operating_system"
	steps    = "steps_to_reproduce"
	message  = "error_message"
	expected = "expected_behavior"
)

const prompt = `Thanks for the report. Two details would help us look into it:

1. Which version are you using? For example, 1.2.3.
2. Which operating system are you on (Windows 11, say)?`

const quotedPrompt = `> Thanks for the report. Two details would help us look into it:
>
> 1. Which version are you using? For example, 1.2.3.
> 2. Which operating system are you on (Windows 11, say)?
`

func TestReplies(t *testing.T) {
	type fields = map[string]string
	both, bothGiven := []string{version, system}, fields{version: "2.4.1", system: "Fedora 40"}
	tests := []struct {
		name  string
		asked []string
		text  string
		want  fields
	}{
		{"only a promise", []string{steps}, "Looking into it", fields{}},
		{"only an excuse", []string{steps}, "Going on vacation", fields{}},
		{"numbered", both, "1. 2.4.1\n2. Fedora 40", bothGiven},
		{"numbered otherwise", both, "Sure!\n\n1) v2.4.1\n\n2) Haiku R1\n\nThanks", fields{version: "v2.4.1", system: "Haiku R1"}},
		{"numbered on one line", both, "1. 2.4.1 2. Fedora 40", bothGiven},
		{"numbered within a line", []string{expected, system}, "1) A sorted list 2) Haiku R1", fields{expected: "A sorted list", system: "Haiku R1"}},
		{"numbered in another order", both, "1. Fedora 40\n2. 2.4.1", bothGiven},
		{"numbered as if for other questions", []string{message, steps}, "1. Windows 11\n2. TypeError: x is not a function",
			fields{system: "Windows 11", message: "TypeError: x is not a function"}},
		{"a Mac", both, "I'm on the latest one (3.2), Macbook with Sonoma.", fields{version: "3.2", system: "Macbook"}},
		{"one number only", both, "2. Haiku R1", fields{system: "Haiku R1"}},
		{"numbered evasion", both, "1. I don't know\n2. will check tomorrow", nil},
		{"bullets", both, "- 2.4.1\n- Fedora 40", bothGiven},
		{"two words", both, "2.4.1, Fedora 40", bothGiven},
		{"steps within an answer", []string{steps, version}, "1. Like so:\n   1. Open it\n   2. Save it\n2. 2.4.1",
			fields{steps: "Like so:\n   1. Open it\n   2. Save it", version: "2.4.1"}},
		{"steps alone", []string{steps, expected}, "1. Open it\n2. Save it", fields{steps: "1. Open it\n2. Save it"}},
		{"steps for the only question", []string{steps}, "1. New file\n2. Save\n3. Boom", fields{steps: "1. New file\n2. Save\n3. Boom"}},
		{"block in an answer", []string{message, version}, "1.\n```\nlock is held\n```\n2. 2.4.1", fields{message: "lock is held", version: "2.4.1"}},
		{"prose", both, "I'm on Fedora 40 with 2.4.1.", bothGiven},
		{"not asked for", nil, "Forgot to say: this is version 2.4.1 on Fedora 40.", bothGiven},
		{"bare version", []string{steps, version}, "2.4.1", fields{version: "2.4.1"}},
		{"bare version for a person", []string{version}, "@ann 2.4", fields{version: "2.4"}},
		{"a remark", []string{steps, expected}, "This was reported last year.", nil},
		{"bare short version", []string{version}, "It's 2.4, thanks for looking into it", fields{version: "2.4"}},
		{"bare system", []string{system}, "Haiku R1", fields{system: "Haiku R1"}},
		{"bare sentence", []string{expected, version}, "Hi! A sorted list of names. Thanks.", fields{expected: "A sorted list of names."}},
		{"bare block", []string{message, system}, "```\nlock is held\n```", fields{message: "lock is held"}},
		{"short steps", []string{steps}, "Just run `widget sync` twice.", fields{steps: "Just run `widget sync` twice."}},
		{"quotation alone", both, quotedPrompt, nil},
		{"below a quotation", both, quotedPrompt + "\n2.4.1 on Fedora 40", bothGiven},
		{"numbered below a quotation", both, quotedPrompt + "\n1. 2.4.1\n2. Haiku R1", fields{version: "2.4.1", system: "Haiku R1"}},
		{"between quotations", both, "> 1. Which version are you using? For example, 1.2.3.\n\n2.4.1\n\n> 2. Which operating system are you on (Windows 11, say)?\n\nHaiku R1",
			fields{version: "2.4.1", system: "Haiku R1"}},
		{"renumbered quotation", both, "> 1. Which operating system are you on (Windows 11, say)?\n\nHaiku R1", fields{system: "Haiku R1"}},
		{"inside a quotation", both, "> 1. Which version are you using? For example, 1.2.3.\n> 2.4.1\n> 2. Which operating system are you on (Windows 11, say)? Fedora 40", bothGiven},
		{"somebody else's words", both, "> I see it on Windows 11 with 1.2.3\n\nInteresting.", nil},
		{"mail", both, "2.4.1 on Fedora 40\n\nBest regards,\nAnn Example\nSent from my phone on Android 14\n\nOn 3 May 2026, docket\n<bot@example.com> wrote:\n\n" + quotedPrompt, bothGiven},
		{"mail with history", both, "Will check.\n\n-----Original Message-----\nFrom: docket\n\n" + prompt, nil},
		{"mail signature", both, "Will check.\n\nGet Outlook for Android", nil},
		{"a remark on something else", []string{expected}, "The weather is lovely in Lisbon.", nil},
		{"praise", []string{expected}, "Great tool, by the way!", nil},
		{"version and story", []string{steps, version}, "hey, thanks! im on 2.4.1. basically just open a big file and hit save, then it dies",
			fields{version: "2.4.1", steps: "basically just open a big file and hit save, then it dies"}},
		{"a command for steps", []string{steps, version}, "1. `widget sync --all`\n2. v2.4.1", fields{steps: "`widget sync --all`", version: "v2.4.1"}},
		{"only a command", []string{steps}, "Just `widget sync --all`, nothing else", fields{steps: "Just `widget sync --all`, nothing else"}},
		{"the paste is all", []string{steps, version}, "Yes that's all it takes, I run it with `widget serve`. Version 2.4.1",
			fields{steps: "Yes that's all it takes, I run it with `widget serve`.", version: "2.4.1"}},
		{"a plain no", []string{message, version}, "1. No\n2. 2.4.1", fields{message: "No", version: "2.4.1"}},
		{"no output", []string{message, system}, "It doesn't print anything, it just hangs. Fedora 40", fields{message: "It doesn't print anything, it just hangs.", system: "Fedora 40"}},
		{"answers by name", []string{steps, version}, "version - 2.4.1\nsteps - open it and save", fields{steps: "open it and save", version: "2.4.1"}},
		{"a repository", []string{steps}, "Here you go: https://github.com/ann/sandbox", fields{steps: "https://github.com/ann/sandbox"}},
		{"version output", both, "```\n$ widget --version\n2.4.1\n```\nwill check the OS tomorrow", fields{version: "widget 2.4.1"}},
		{"all in a line", []string{steps, message, version}, "v2.4.1, win11, no error msg. just hit export on any table",
			fields{version: "v2.4.1", system: "win11", message: "no error msg.", steps: "just hit export on any table"}},
		{"bullets with an error", []string{steps, message}, "- export any table\n- Segmentation fault", fields{steps: "export any table", message: "Segmentation fault"}},
		{"in Spanish", []string{steps, message, version}, "Uso la versión 2.4.1. Abro una tabla y pulso Exportar. No sale ningún error.",
			fields{version: "2.4.1", steps: "Abro una tabla y pulso Exportar.", message: "No sale ningún error."}},
		{"an attached log", []string{steps, message}, "log attached\n\n[a.log](https://files.example/a.log)", fields{message: "https://files.example/a.log"}},
		{"a repository among questions", []string{steps, expected}, "Here you go: https://github.com/ann/demo", fields{steps: "https://github.com/ann/demo"}},
		{"a recording", []string{steps, message}, "https://files.example/export.mp4", fields{steps: "https://files.example/export.mp4"}},
		{"one action", []string{steps, message}, "I only click Export", fields{steps: "I only click Export"}},
		{"news, not steps", []string{steps}, "I reinstalled and I rebooted, but it still crashes.", nil},
		{"no steps to give", []string{steps, version}, "I can't reproduce it reliably.", fields{steps: "I can't reproduce it reliably."}},
		{"no error to give", []string{message, steps}, "There is no error message.", fields{message: "There is no error message."}},
	}
	list, pack := checklist(version, system, steps, message, expected), defaultPack(t)
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			for _, known := range []string{"", prompt} {
				got := values(t, Report{Replies: []Reply{{Text: tt.text, Asked: tt.asked, Prompt: known}}}, list, pack)
				if !maps.Equal(got, tt.want) {
					t.Errorf("with a prompt of %d bytes: got %q, want %q", len(known), got, tt.want)
				}
			}
		})
	}
}

func TestRepliesThatFillNothing(t *testing.T) {
	names := []string{version, system, steps, message, expected, "actual_behavior", "dag_name", "logs"}
	pack := defaultPack(t)
	for _, text := range []string{
		"+1", "👍", "Thanks!", "thank you so much for the quick reply", "will check tomorrow", "I'll try it and get back to you.",
		"Same here", "Any update on this?", "Where do I find that?", "I don't know, sorry", "/diagnose", "N/A", "ok", "bump",
		"I already told you.", "Sorry for the delay, I am on holiday.", "It doesn't work", "Please fix this ASAP!!", "@ann ping",
		"Still happening", "I need this fixed soon", "Not at my computer right now.",
	} {
		for _, name := range names {
			if got := values(t, Report{Replies: []Reply{{Text: text, Asked: []string{name}}}}, checklist(names...), pack); len(got) > 0 {
				t.Errorf("%q, asked for %s: got %q", text, name, got)
			}
		}
	}
}

func TestLaterAnswers(t *testing.T) {
	for _, tt := range []struct{ body, reply, want string }{
		{"Version: latest", "It is 2.4.1", "2.4.1"},
		{"Version: 2.3.0", "Version: 2.4.1", "2.4.1"},
		{"Version: 2.3.0", "Sorry, I am actually on 2.4.1.", "2.4.1"},
		{"Version: 2.4.1", "Version: latest", "2.4.1"},
		{"Version: 2.4.1", "It still worked in 2.3.0.", "2.4.1"},
		{"Version: 2.4.1", "The docs were written for v1.0.0.", "2.4.1"},
	} {
		r := Report{Body: tt.body, Replies: []Reply{{Text: tt.reply}}}
		if got := values(t, r, checklist(version), defaultPack(t))[version]; got != tt.want {
			t.Errorf("%q, then %q: got %q, want %q", tt.body, tt.reply, got, tt.want)
		}
	}
}

func TestBetterAnswersReplaceWeakOnes(t *testing.T) {
	const story = "I open a table with merged cells, then I click Export and choose CSV. Then I save the file."
	const list = "1. Open a table\n2. Click Export\n3. Choose CSV"
	for _, tt := range []struct{ field, body, reply, want string }{
		{steps, "Steps: export something", story, story},
		{steps, "I can't reproduce it reliably.", story, story},
		{steps, "Steps: export something", "I cleared the cache. I also removed my settings.", "export something"},
		{steps, "Steps:\n```\nx = load()\nsave(x)\n```", story, "x = load()\nsave(x)"},
		{version, "Version: 2.4.1", "It still hangs. The code dates from version 1.0.0.", "2.4.1"},
		{steps, "Steps:\n" + list, story, list},
		{message, "There is no error message.", "Found this:\n```\nTypeError: x is undefined\n```", "TypeError: x is undefined"},
	} {
		r := Report{Body: tt.body, Replies: []Reply{{Text: tt.reply}}}
		if got := values(t, r, checklist(tt.field), defaultPack(t))[tt.field]; got != tt.want {
			t.Errorf("%q, then %q: got %q, want %q", tt.body, tt.reply, got, tt.want)
		}
	}
}

func TestAReplyToOurQuestionIsItsAnswer(t *testing.T) {
	for field, replies := range map[string][]string{
		steps: {
			"merge two cells, that's it", "any file with a dot in front", "2.4.1, simply sync a hidden folder", "You only have to hit the sync button.",
			"nothing fancy, default settings", "Hidden folder -> right click -> Sync", "happens as soon as the folder is hidden", "syncing is enough",
			"I have a folder called .notes and I press the button", "widget sync .notes", "Ordner verstecken und dann synchronisieren",
			"im on 2.4.1, all i do is hide a folder and sync it", "File menu → second entry → frozen", "Скрываю папку, синхронизирую.",
		},
		version: {"the main branch at commit 8ec962d", "built from master this morning", "build 4512 from the store", "8ec962d", "v3", "nightly", "r1234, I think"},
	} {
		for _, reply := range replies {
			r := Report{Title: formTitle, Product: "widget", Replies: []Reply{{Text: reply, Asked: []string{field}}}}
			if found, ok := Fields(r, checklist(steps, version), defaultPack(t))[field]; !ok || found.Invalid {
				t.Errorf("%q does not give the %s: %+v", reply, field, found)
			}
		}
	}
}

func TestOnlyHolds(t *testing.T) {
	for want, replies := range map[bool][]string{
		true: {
			"Will do, thanks!", "I'm off until the 12th, sorry.", "Give me a couple of days.", "Let me put a repro together.", "Still relevant.",
			"Please don't close this", "Haven't had time yet, but I haven't forgotten.", "I'll test 2.5 on Linux when I get home.", "/remove-lifecycle stale",
			"Need to ask our admin first, back soon", "On it!", "This is still an issue for us", "commenting to keep the bot away", "Ich melde mich morgen.",
			"Trying to reproduce it", "Building a minimal example",
			"Sorry, busy week. More to come.", "I can check on Thursday", "Noted, I'm collecting the logs now.", "Waiting for my colleague to send me the file.",
		},
		false: {
			"+1", "I don't know", "Still happening on 2.4.1", "It crashed on Monday.", "Open a folder and sync. I'll send the log later.",
			"The window does not close.", "```\nskipped 3\n```\nMore tomorrow", "I leave it open overnight and it hangs", "> I will get back to you\n\nNo",
		},
	} {
		for _, reply := range replies {
			if OnlyHolds(reply) != want {
				t.Errorf("OnlyHolds(%q) = %t", reply, !want)
			}
		}
	}
}
