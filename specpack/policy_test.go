package specpack

import (
	"strings"
	"testing"
	"testing/fstest"
)

func repoOf(files map[string]string) fstest.MapFS {
	repo := fstest.MapFS{}
	for name, text := range files {
		repo[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return repo
}

func TestOnlyAPackWithItsOwnChecklistsIsStrict(t *testing.T) {
	const checklists = "checklists: {bug: [{field: steps}]}"
	for name, tt := range map[string]struct {
		files map[string]string
		want  string
	}{
		"no pack":        {nil, "when_blocked when_useful"},
		"routes alone":   {map[string]string{".supportbot/routing.yaml": "skip_labels: [x]"}, "when_blocked when_useful"},
		"own checklists": {map[string]string{".supportbot/checklists.yaml": checklists}, "below_threshold always"},
		"one key":        {map[string]string{".supportbot/checklists.yaml": checklists, ".supportbot/routing.yaml": "brief: Never"}, "below_threshold never"},
		"both keys":      {map[string]string{".supportbot/routing.yaml": "ask: below threshold\nbrief: always"}, "below_threshold always"},
	} {
		pack, err := Load(Sources{Repo: repoOf(tt.files)})
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		equal(t, name, string(pack.Ask)+" "+string(pack.Brief), tt.want)
	}
	_, err := Load(Sources{Repo: repoOf(map[string]string{".supportbot/routing.yaml": "ask: rarely"})})
	if err == nil || !strings.Contains(err.Error(), "routing.yaml:1: ask must be one of when_blocked, below_threshold") {
		t.Errorf("an unknown policy: %v", err)
	}
}

func TestWhereUsageQuestionsGo(t *testing.T) {
	const (
		config = templatesDir + "/config.yml"
		links  = "contact_links:\n- {name: Home, url: 'https://demo.example', about: Our site}\n"
		forum  = links + "- {name: Forum, url: 'https://forum.example', about: Ask how to use it}\n"
	)
	for name, tt := range map[string]struct {
		files map[string]string
		want  string
	}{
		"a home page is no place to ask": {map[string]string{config: links}, ""},
		"a contact link":                 {map[string]string{config: forum}, "https://forum.example"},
		"a template's own text": {map[string]string{
			templatesDir + "/bug.md": "---\nname: Bug\n---\n<!-- Read https://demo.example/faq first. Questions belong on https://qa.example/. -->\n## Steps",
		}, "https://qa.example/"},
		"questions are welcome here": {map[string]string{config: forum, templatesDir + "/q.md": "---\nname: Question\n---\n## Ask away"}, ""},
	} {
		pack, err := Load(Sources{Repo: repoOf(tt.files)})
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		equal(t, name, pack.Support, tt.want)
	}
}

func TestVerdictLabels(t *testing.T) {
	pack := &Pack{Templates: []Template{{Labels: []string{"help wanted"}}}}
	for label, want := range map[string]string{
		"Status: Confirmed": "accepted", "triage/accepted": "accepted", "won't fix": "declined", "Resolution: Duplicate": "declined",
		"confirmed-bug": "accepted", "bug: confirmed": "accepted", "Bug (Confirmed)": "accepted", "feature: declined": "declined", "not a bug": "declined",
		"unconfirmed bug": "", "unconfirmed": "", "bug": "", "help wanted": "",
	} {
		got := ""
		if accepted, declined := pack.Verdict([]string{label}); accepted != "" {
			got = "accepted"
		} else if declined != "" {
			got = "declined"
		}
		equal(t, label, got, want)
	}
}

func TestSecurityLabels(t *testing.T) {
	for label, want := range map[string]bool{"security": true, "Type: Vulnerability": true, "not-security": false, "no security impact": false, "bug": false} {
		if got := new(Pack).MarksVulnerability([]string{label}); got != want {
			t.Errorf("%q marks a vulnerability: %t", label, got)
		}
	}
}
