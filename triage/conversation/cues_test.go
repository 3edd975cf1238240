package conversation

import (
	"strings"
	"testing"
)

func TestWhatCountsAsSolved(t *testing.T) {
	for comment, want := range map[string]bool{
		"It was fixed in 2.0, then 2.2 reintroduced it.":                   false,
		"That was resolved last year; this is a new occurrence.":           false,
		"Works now and again.":                                             false,
		"It works now about half the time.":                                false,
		"Fixed it for small files. Big ones lose rows.":                    false,
		"It works now. Oh wait, no.":                                       false,
		"The crash is gone. The colours are missing, though.":              false,
		"This is fixed on Linux, Windows has it as before.":                false,
		"Restarting fixed it for an hour.":                                 false,
		"I fixed the issue title.":                                         false,
		"It's fixed in the preview, not in the export.":                    false,
		"Solved? Hardly.":                                                  false,
		"I wish it was solved.":                                            false,
		"#12 is fixed, this one remains.":                                  false,
		"That did the trick once.":                                         false,
		"It works now with CSV. XLSX has the same problem.":                false,
		"Never mind, it happened a second time.":                           false,
		"I figured it out: it happens with merged cells.":                  false,
		"This was fixed in 2.1.":                                           false,
		"Solved, thanks again!":                                            true,
		"Never mind, it's not a bug.":                                      true,
		"That fixed it. It doesn't happen anymore.":                        true,
		"It works now. You can close this. The docs could say so, though.": true,
		"Never mind!":                                                 true,
		"nvm about the logs, found them":                              false,
		"nvm, it was my config":                                       true,
		"It works now.":                                               true,
		"Works now, thanks":                                           true,
		"I figured it out.":                                           true,
		"Feel free to close this issue.":                              true,
		"You can close this, thanks":                                  true,
		"Closing as it was my mistake.":                               true,
		"Updating to 2.5 fixed it for me, thanks!":                    true,
		"Ah, I had a corrupt config. Works after deleting it.":        true,
		"Seems to be fixed in 2.5.0":                                  true,
		"I can no longer reproduce this.":                             true,
		"It was my mistake, sorry for the noise.":                     true,
		"Hat sich erledigt, danke.":                                   true,
		"问题已解决，谢谢":                                                    true,
		"还没解决了":                                                       false,
		"The changelog says it was fixed in 2.3.":                     false,
		"Is this fixed in 2.5?":                                       false,
		"Restarting fixed it, but it came back.":                      false,
		"Sorry, that was my mistake: it is 2.4.1.":                    false,
		"I updated and fixed the typo in the title.":                  false,
		"After the export the file is gone.":                          false,
		"I click Save and it is gone.":                                false,
		"2.4.1\n\nFrom: docket\nSent: Tuesday\n\nYou can close this.": false,
		"Never mind the typo above.":                                  false,
		"Closing it crashes the app.":                                 false,
		"You can close the dialog and it hangs.":                      false,
		"The socket can be closed twice.":                             false,
		"I fixed it by downgrading to 2.3.":                           false,
		"The error happens before this is resolved.":                  false,
		"> It works now\n\nHow?":                                      false,
	} {
		if got := solvedAfter(false, comment); got != want {
			t.Errorf("%q: solved is %t", comment, got)
		}
	}
}

func TestWhatCountsAsAnObjection(t *testing.T) {
	for comment, want := range map[string]bool{
		"I don't think that's the cause.":                                         true,
		"You misunderstood the report.":                                           true,
		"I still get the same error.":                                             true,
		"No, that's not it. It drops the first row.":                              true,
		"This is still wrong.":                                                    true,
		"I already tried that.":                                                   true,
		"Das stimmt nicht.":                                                       true,
		"Thanks! The header is not correct either.":                               false,
		"Any news? Still happening in 2.5":                                        false,
		"Thanks, that's right. I already tried 2.5 too.":                          false,
		"Sorry, I misunderstood the docs.":                                        false,
		"I'm still getting the hang of it.":                                       false,
		"I don't think it matters much.":                                          false,
		strings.Repeat("Some more background. ", 20) + "The flag does not apply.": false,
	} {
		if got := objects(comment); got != want {
			t.Errorf("%q: objection is %t", comment, got)
		}
	}
}

func TestAMailsHistoryGivesNoCommand(t *testing.T) {
	if got := commandIn("2.4.1\n\n-----Original Message-----\n/stop"); got != "" {
		t.Errorf("obeyed %s", got)
	}
}

func FuzzCommandsCountOnlyAsOwnWords(f *testing.F) {
	for _, seed := range []string{"/stop", "/diagnose please\r\n/STOP.", "```\n/stop", "/\u00a0", "<!--\n/stop\n-->", "a\r/stop"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, comment string) {
		if found := commandIn(comment); !strings.Contains(strings.ToLower(comment), string(found)) {
			t.Errorf("found %s in %q", found, comment)
		}
		quoted := "> " + strings.NewReplacer("\r\n", "\n> ", "\n", "\n> ", "\r", "\n> ").Replace(comment)
		if found := commandIn(quoted); found != "" {
			t.Errorf("obeyed %s in the quotation %q", found, quoted)
		}
		if found := commandIn("/stop\n" + comment); found != stop {
			t.Errorf("%q overrode /stop", comment)
		}
	})
}
