package specpack

import (
	"errors"
	"io/fs"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

// files makes a file system from names and contents, in turn.
func files(pairs ...string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for pair := range slices.Chunk(pairs, 2) {
		fsys[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	return fsys
}

func mustLoad(t testing.TB, src Sources) *Pack {
	t.Helper()
	pack, err := Load(src)
	if err != nil {
		t.Fatal(err)
	}
	return pack
}

func category(t *testing.T, pack *Pack, name string) Category {
	t.Helper()
	c, ok := pack.Category(name)
	if !ok {
		t.Fatalf("no category %q among %v", name, names(pack))
	}
	return c
}

func names(pack *Pack) []string {
	var list []string
	for _, c := range pack.Categories {
		list = append(list, c.Name)
	}
	return list
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %#v\nwant %#v", what, got, want)
	}
}

func TestDefaultPack(t *testing.T) {
	pack := mustLoad(t, Sources{})
	equal(t, "warnings", pack.Warnings, nil)
	equal(t, "categories", strings.Join(names(pack), " "), "setup build runtime bug performance feature docs question security off_topic")
	for i, c := range pack.Categories {
		if hasChecklist := c.Checklist.Fields != nil; hasChecklist != (i < 5) {
			t.Errorf("%s has a checklist: %v", c.Name, hasChecklist)
		}
		if c.Playbook == "" || c.NextSteps() != nil {
			t.Errorf("%s needs a playbook, with no canned next steps", c.Name)
		}
		for _, f := range c.Checklist.Fields {
			if !strings.Contains(f.Question, "?") {
				t.Errorf("%s.%s has no question", c.Name, f.Name)
			}
		}
	}
}

func TestDefaultThresholds(t *testing.T) {
	pack := mustLoad(t, Sources{})
	for _, tt := range []struct {
		category, given string
		enough          bool
	}{
		{"setup", "steps_to_reproduce error_message version", true},
		{"build", "steps_to_reproduce error_message version", true},
		{"build", "build_command error_message version", true},
		{"runtime", "steps_to_reproduce error_message version", true},
		{"bug", "steps_to_reproduce error_message version", true},
		{"bug", "steps_to_reproduce actual_behavior version", true},
		{"performance", "steps_to_reproduce measurements version", true},
		{"runtime", "error_message stack_trace version operating_system", false},
		{"bug", "actual_behavior expected_behavior error_message version operating_system", false},
		{"build", "build_command version operating_system", false},
	} {
		list := category(t, pack, tt.category).Checklist
		earned, total := 0, 0
		for _, f := range list.Fields {
			total += f.Weight
			if slices.Contains(strings.Fields(tt.given), f.Name) {
				earned += f.Weight
			}
		}
		equal(t, tt.category+" with "+tt.given, 100*earned/total >= list.Threshold, tt.enough)
	}
}

func TestListForm(t *testing.T) {
	pack := mustLoad(t, Sources{Pack: files(
		"categories.yaml", "categories:\n  - {name: Print-Job, description: Jams, keywords: [jam, 0404, 1.10, null, no]}\n",
		"checklists.yaml", `checklists:
  - category: print job
    requiredFields:
      - &tray {name: PaperTray, question: "Which tray?", aliases: [drawer]}
      - {<<: *tray, name: OSVersion, weight: 010, optional: yes}
`,
		"routing.yaml", "routes: [{category: PRINT_JOB, labels: 'jam, c#', assignees: ['@ada']}]\nescalation_mentions: [ada, '@acme/printers']",
		"validators.yaml", `
secret_patterns: ['pin-\d+']
format_validators: {OS Version: '^\d'}
contradiction_rules: [{name: r, field1: paper tray, field2: osversion, condition: "version_mismatch"}]
`,
		"playbooks/print_job.md", "Open the lid.\n",
	)})
	equal(t, "categories", pack.Categories, []Category{{
		Name: "Print-Job", Description: "Jams", Keywords: []string{"jam", "0404", "1.10", "null", "no"},
		Checklist: Checklist{70, []Field{
			{Name: "paper_tray", Label: "Paper tray", Question: "Which tray?", Weight: 10, Aliases: []string{"drawer"}},
			{Name: "os_version", Label: "OS version", Question: "Which tray?", Weight: 10, Optional: true, Aliases: []string{"drawer"}},
		}},
		Route:    Route{[]string{"jam", "c#"}, []string{"ada"}},
		Playbook: "Open the lid.",
	}})
	equal(t, "mentions", pack.EscalationMentions, []string{"@ada", "@acme/printers"})
	equal(t, "rules", pack.Contradictions, []Contradiction{{Name: "r", Field1: "paper_tray", Field2: "os_version", Condition: "version_mismatch"}})
	equal(t, "format", pack.Formats[0].Key, "os_version")
	equal(t, "secret", pack.Secrets[0].Match("pin-42"), true)
	equal(t, "warnings", pack.Warnings, nil)
}

func TestMapForm(t *testing.T) {
	pack := mustLoad(t, Sources{Pack: files(
		"checklists.yaml", "checklists:\n  Bug:\n    - {field: Steps to Reproduce, weight: 30}\n    - {field: macOS Build, required: false}\n",
		"routing.yaml", "routing:\n  bug: {labels: [broken]}\n",
		"validators.yaml", "validators: [{name: HasLog, pattern: 'trace', points: 5}]",
	)})
	c := category(t, pack, "bug")
	equal(t, "checklist", c.Checklist, Checklist{80, []Field{
		{Name: "steps_to_reproduce", Label: "Steps to reproduce", Weight: 30},
		{Name: "macos_build", Label: "macOS build", Weight: 10, Optional: true},
	}})
	equal(t, "route", c.Route.Labels, []string{"broken"})
	equal(t, "bonus ignores case", pack.Bonuses[0].Pattern.Match("TRACE"), true)
	equal(t, "a category that the files leave out", category(t, pack, "runtime").Checklist, Checklist{})
	equal(t, "its route", category(t, pack, "runtime").Route, Route{})
}

func TestMissingFilesFallBack(t *testing.T) {
	standard := category(t, mustLoad(t, Sources{}), "bug")
	pack := mustLoad(t, Sources{Pack: files("categories.yaml", "categories: [BUG, billing]", "routing.yaml", "skip_labels: [mine]")})
	equal(t, "categories", names(pack), []string{"BUG", "billing"})
	equal(t, "checklist", pack.Categories[0].Checklist, standard.Checklist)
	equal(t, "route", pack.Categories[0].Route, standard.Route)
	equal(t, "playbook", pack.Categories[0].Playbook, standard.Playbook)
	equal(t, "billing", pack.Categories[1], Category{Name: "billing"})
	equal(t, "junk", pack.Junk[0].Match("N/A"), true)

	pack = mustLoad(t, Sources{Pack: files("checklists.yaml", "checklists: {billing: [invoice]}", "routing.yaml", "routes: []")})
	equal(t, "a checklist's own category", category(t, pack, "billing").Checklist.Fields[0].Name, "invoice")
	equal(t, "no routes", category(t, pack, "bug").Route, Route{})
}

func TestWhichPack(t *testing.T) {
	const template = ".github/ISSUE_TEMPLATE/bug.yml"
	own := files(Dir+"/categories.yaml", "categories: [own]", template, bugForm)
	for want, src := range map[string]Sources{
		"packs/mine":                       {Pack: files("categories.yaml", "categories: [mine]"), Name: "packs/mine", Repo: own},
		Dir:                                {Repo: own},
		"the repository's issue templates": {Repo: files(Dir+"/README.md", "Soon.", template, bugForm)},
		"the default pack":                 {Repo: files("main.go", "")},
	} {
		equal(t, "origin", mustLoad(t, src).Origin, want)
	}
}

func TestHashFollowsTheContent(t *testing.T) {
	hash := func(pattern string, labels ...string) string {
		return mustLoad(t, Sources{Pack: files("validators.yaml", "junk_patterns: "+pattern), Labels: labels}).Hash
	}
	equal(t, "another pattern", hash("a") == hash("b"), false)
	equal(t, "another label", hash("a", "bug") == hash("a", "C-bug"), false)
	equal(t, "another layout", hash("a"), hash("['a'] # same"))
}

func TestLoadFailsWithFatalProblemsOnly(t *testing.T) {
	_, err := Load(Sources{Repo: files(Dir+"/checklists.yaml", "checklists:\n  bug:\n    - {field: a, weight: heavy}", Dir+"/notes.txt", "")})
	if _, ok := errors.AsType[Problems](err); !ok {
		t.Fatalf("got %v, want Problems", err)
	}
	equal(t, "error", err.Error(), ".supportbot/checklists.yaml:3: weight must be a number")
}

func TestFittingLabels(t *testing.T) {
	for _, tt := range []struct{ labels, want string }{ // the routes of bug, feature and docs, and the needs-info label
		{"Bug,enhancement,documentation,needs more info", "Bug|enhancement|documentation|needs more info"},
		{"C-bug,C-feature-request,C-enhancement,A-docs,T-doc,S-needs-info", "C-bug|C-enhancement|A-docs|S-needs-info"},
		{"kind/bug,kind/feature,area/docs,triage/needs-information", "kind/bug|kind/feature|area/docs|triage/needs-information"},
		{":bug: bug,✨ Feature Request,type: docs :book:", ":bug: bug|✨ Feature Request|type: docs :book:|"},
		{"not a bug,debug,feature flags,docker,info", "|||"},
	} {
		pack := mustLoad(t, Sources{Labels: strings.Split(tt.labels, ",")})
		var got []string
		for _, name := range []string{"bug", "feature", "docs"} {
			got = append(got, strings.Join(category(t, pack, name).Route.Labels, "+"))
		}
		equal(t, tt.labels, strings.Join(append(got, pack.NeedsInfoLabel), "|"), tt.want)
	}

	pack := mustLoad(t, Sources{Labels: []string{"C-bug", "I-crash", "triaged", "needs-triage"}})
	equal(t, "route", category(t, pack, "runtime").Route.Labels, []string{"C-bug"})
	equal(t, "untriaged", pack.UntriagedLabels, []string{"needs-triage"})
	pack = mustLoad(t, Sources{Labels: []string{"bug", "C-bug"}})
	equal(t, "synonyms", pack.Implied([]string{"c-BUG", "other"}), []string{"c-BUG", "other", "bug"})
	equal(t, "no labels at all", category(t, mustLoad(t, Sources{Labels: []string{}}), "bug").Route, Route{})
}

func TestOwnLabelsWin(t *testing.T) {
	pack := mustLoad(t, Sources{
		Pack:   files("routing.yaml", "routes:\n  - category: bug\n    labels: [BUG, needs-triage, absent]\nneeds_info_label: ''\n"),
		Labels: []string{"bug", "needs-triage", "needs info", "needs-maintainer-review"},
	})
	equal(t, "route", category(t, pack, "bug").Route.Labels, []string{"bug", "needs-triage", "absent"})
	equal(t, "a routed label is not taken off", pack.UntriagedLabels, nil)
	equal(t, "turned off", pack.NeedsInfoLabel, "")
	equal(t, "unset", pack.EscalationLabel, "needs-maintainer-review")
	equal(t, "warnings", pack.Warnings, []string{`routing.yaml:3: the repository has no label "absent"`})
}

func TestNextSteps(t *testing.T) {
	for playbook, want := range map[string][]string{
		"## Diagnostic steps\n1. Look\n## Safe next steps\n- Go\n  on\n  - detail\n- [ ] Stop\n## More\n- No": {"Go on", "Stop"},
		"## Causes\n- No\n\n**Troubleshooting:**\n\n1) Look\n```\n- code\n```\n2) Again":                      {"Look", "Again"},
		"- No heading": nil,
	} {
		equal(t, playbook, Category{Playbook: playbook}.NextSteps(), want)
	}
}

func BenchmarkLoad(b *testing.B) {
	own, _ := fs.Sub(embedded, "default")
	for name, src := range map[string]Sources{"default": {}, "own": {Pack: own}, "derived": {Repo: repository()}} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				mustLoad(b, src)
			}
		})
	}
}

func TestAPackWithNoJunkPatternsGetsTheDefaults(t *testing.T) {
	pack, err := Load(Sources{Pack: files("validators.yaml", "validators: [{name: Link, pattern: http, points: 5}]")})
	if err != nil || len(pack.Junk) == 0 || len(pack.Formats) != 0 {
		t.Errorf("got %+v, %v", pack, err)
	}
}
