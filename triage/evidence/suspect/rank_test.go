package suspect

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/docket/docket/triage/card"
)

func TestRankFindsAndExplains(t *testing.T) {
	ix := kiln(t).open(t)
	tests := []struct{ name, title, body, place, why string }{
		{"words", "Thermocouple offset is wrong after calibrating", "", "sensor/probe.go:12", `Probe.Calibrate matches`},
		{"message", "It will not start", "```\nerror: hold time cannot precede the first ramp segment\n```", "schedule/parse.go:11", "ParseSchedule has wording"},
		{"symbol", "`unity_formula` divides by zero", "", "tools/glaze.py:4", "defines Recipe.unity_formula"},
		{"path", "Blank", "See web/app/[...slug]/page.tsx", "web/app/[...slug]/page.tsx:1", "named in the report"},
		{"docs", "README says to use boiling water for the thermocouple", "", "README.md:0", `"boiling"`},
		{"Go", "Panic", "example.com/kiln/sensor.(*Probe).Read(0x0)\n\t/src/kiln/sensor/probe.go:8 +0x1d", "sensor/probe.go:8", "Probe.Read is in the stack trace"},
		{"another version's line", "Panic", "example.com/kiln/sensor.(*Probe).Read(0x0)\n\t/src/kiln/sensor/probe.go:80 +0x1d", "sensor/probe.go:7", "Probe.Read is in"},
		{"Python", "Crash", "Traceback:\n  File \"C:\\kiln\\tools\\glaze.py\", line 5, in unity_formula", "tools/glaze.py:5", "in the stack trace"},
		{"JavaScript", "Crash", "    at Page (/srv/web/app/[...slug]/page.tsx:2:3)", "web/app/[...slug]/page.tsx:2", "Page is in the stack trace"},
		{"built JavaScript", "Crash", "    at Page (/srv/dist/[...slug]/page.js:2:3)", "web/app/[...slug]/page.tsx:1", "Page is in the stack trace"},
		{"Java", "Crash", "\tat pottery.Alarm.sound(Alarm.java:5)", "server/src/main/java/pottery/Alarm.java:5", "Alarm.sound is in"},
		{"a Java constructor", "Crash", "\tat pottery.Alarm.<init>(Alarm.java:3)", "server/src/main/java/pottery/Alarm.java:3", "Alarm is in the stack trace"},
		{"a PHP class", "Broken", `It comes from Kiln\Tools\Recipe`, "tools/glaze.py:1", "defines Recipe"},
		{".NET", "Crash", "   at Panel.Door.Unlock()", "panel/Door.cs:5", "Door.Unlock is in"},
		{"a compiler's names", "Crash", "   at Panel.Door.Unlock[T](T key)", "panel/Door.cs:5", "Door.Unlock is in"},
		{"gdb, outside a fence", "Crash", "#0  0x4f in open () at src/vent.rs:3", "firmware/src/vent.rs:3", "in the stack trace"},
		{"Rust", "Crash", "thread 'main' panicked at src/vent.rs:3:21:", "firmware/src/vent.rs:3", "in the stack trace"},
		{"a line past the end", "Crash", "thread 'main' panicked at src/vent.rs:6:21:", "firmware/src/vent.rs:0", "in the stack trace"},
		{"template", "Heating element stays on", "Attach the firing schedule, and give the ramp rate of each segment.", "relay/relay.go:4", "Switch matches"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			got := ix.Rank(t.Context(), Report{Title: tt.title, Body: tt.body})
			if len(got) == 0 || fmt.Sprintf("%s:%d", got[0].Path, got[0].Line) != tt.place || !strings.Contains(got[0].Why, tt.why) {
				t.Fatalf("got %+v\nwant %s, because %s", got, tt.place, tt.why)
			}
			if got[0].Confidence == card.Low {
				t.Errorf("%+v is not strong", got[0])
			}
		})
	}
}

func TestUnrelatedReportHasNoStrongSuspect(t *testing.T) {
	ix := kiln(t).open(t)
	for title, body := range map[string]string{
		"":                                "",
		"It doesn't work":                 "Please fix.",
		"Where can I buy stickers?":       "I read that you sell them, and would like some for my laptop.",
		"Cheap flights, open all minutes": "Target the best rate today! Unlock discounts on hotels and rental cars.",
		"Crash in another program":        "Traceback:\n  File \"/lib/other/glaze.py\", line 5, in mix",
		"Crash in a script":               "    at mix (/srv/tools/glaze.js:5:1)",
	} {
		for _, suspect := range ix.Rank(t.Context(), Report{Title: title, Body: body}) {
			if suspect.Confidence != card.Low {
				t.Errorf("%q: %+v", title, suspect)
			}
		}
	}
}

func TestFrameOfBundleLeadsToSource(t *testing.T) {
	ix := (&fakeTree{files: map[string]string{"src/a.ts": "function drawCone() {\n}\nfunction draw() {\n}\n"}}).open(t)
	for name, want := range map[string]bool{"drawCone": true, "draw": false} {
		got := ix.Rank(t.Context(), Report{Title: "Crash", Body: "    at " + name + " (/srv/dist/kiln.esm.js:900:1)"})
		if traced := len(got) > 0 && strings.Contains(got[0].Why, "stack trace"); traced != want {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestHistoryLeadsToFiles(t *testing.T) {
	tree := busyKiln(t)
	tree.commit("bo", "Stop the overshoot near cone six", "relay/duty.go")
	sha := tree.commit("cy", "Tidy (#412)", "panel/Door.cs")
	ix := tree.open(t)

	got := ix.Rank(t.Context(), Report{Title: "Overshoot at cone six"})
	if len(got) == 0 || got[0].Path != "relay/duty.go" || !strings.Contains(got[0].Why, "commits") {
		t.Errorf("by message: %+v", got)
	}
	for _, body := range []string{"It began with #412.", "Bisected to " + sha[:12]} {
		got := ix.Rank(t.Context(), Report{Title: "The latch sticks", Body: body})
		if len(got) == 0 || !strings.Contains(got[0].Why, sha[:shortSHA]) || len(got[0].Commits) != 1 || got[0].Commits[0] != tree.commits[0].Commit {
			t.Errorf("%q: %+v", body, got)
		}
	}
}

// busyKiln has enough history to learn from.
func busyKiln(t *testing.T) *fakeTree {
	tree := kiln(t)
	for i := range minHistory {
		tree.commit("ada", "Tidy", []string{"sensor/probe.go", "schedule/parse.go", "relay/relay.go"}[i%3])
	}
	return tree
}

func TestHistoryLeadsToFilesThatAreNotSource(t *testing.T) {
	tree := busyKiln(t)
	tree.files["Makefile"] = "all:\n\tcc -o kiln\n"
	tree.commit("bo", "Link statically for musl", "Makefile")
	if got := tree.open(t).Rank(t.Context(), Report{Title: "Does not link with musl"}); len(got) == 0 || got[0].Path != "Makefile" {
		t.Errorf("got %+v", got)
	}
}

func TestFixOfASimilarIssueLeadsToItsFiles(t *testing.T) {
	tree := busyKiln(t)
	sha := tree.commit("cy", "Debounce (#412), for #300", "panel/Door.cs")
	ix := tree.open(t)
	for _, p := range []Precedent{{Number: 300}, {Number: 9, Fix: card.Fix{FixedBy: 412}}, {Number: 9, Fix: card.Fix{FixCommit: sha}}} {
		p.Likeness = 0.4
		got := ix.Rank(t.Context(), Report{Title: "It rattles", Precedents: []Precedent{p}})
		if len(got) != 1 || got[0].Path != "panel/Door.cs" || got[0].Why != "changed in "+sha[:shortSHA]+" for a similar issue" {
			t.Errorf("%+v: got %+v", p, got)
		}
	}
}

func TestLaterCommitsDoNotCount(t *testing.T) {
	tree := busyKiln(t)
	tree.commit("cy", "Stop the rattle (#412)", "panel/Door.cs")
	ix, made := tree.open(t), tree.commits[0].Date
	for _, r := range []Report{{Title: "It rattles"}, {Title: "Since #412"}, {Precedents: []Precedent{{Number: 412, Likeness: 1}}}} {
		for asOf, want := range map[time.Time]int{made: 1, made.Add(-time.Hour): 0} {
			r.AsOf = asOf
			if got := ix.Rank(t.Context(), r); len(got) != want {
				t.Errorf("%+v: got %+v", r, got)
			}
		}
	}
}

func TestRankIsRepeatableInParallel(t *testing.T) {
	ix := kiln(t).open(t)
	want := ix.Rank(t.Context(), Report{Title: "The element is on during Probe.Read"})
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			if got := ix.Rank(t.Context(), Report{Title: "The element is on during Probe.Read"}); !reflect.DeepEqual(got, want) {
				t.Errorf("got %v, want %v", got, want)
			}
		})
	}
	group.Wait()
}

func TestLog1pIsClose(t *testing.T) {
	for x := 0.0; x < 1e9; x = x*1.1 + 0.001 {
		if got := float64(log1p(float32(x))); math.Abs(got-math.Log1p(x)) > 0.002 {
			t.Fatalf("log1p(%v) = %v", x, got)
		}
	}
}

// FuzzRank takes its text as a report, and as a file of the tree.
func FuzzRank(f *testing.F) {
	f.Add("a.go", "")
	f.Add(".go", "func (\nimpl for \nconst \npub(crate) \nx>( {\n File \"/\", line 1, in <>\n#12 `a..b`")
	f.Add("test_/test_.py", "at a.b(.java:1)\n"+strings.Repeat("`w", 3000))
	f.Fuzz(func(t *testing.T, name, text string) {
		tree := &fakeTree{files: map[string]string{name: text, "b.go": text, "CODEOWNERS": text}}
		ix := tree.open(t)
		for _, suspect := range ix.Rank(t.Context(), Report{Title: name, Body: text}) {
			if _, ok := tree.files[suspect.Path]; !ok || suspect.Why == "" || len(suspect.Why) > 400 || suspect.Line > strings.Count(text, "\n")+1 {
				t.Errorf("bad suspect %+v", suspect)
			}
		}
		ix.Search(t.Context(), text, false, 3)
		ix.Owners(t.Context(), []string{name})
	})
}

// BenchmarkRank uses 3,000 files of random words, some far more common than others.
func BenchmarkRank(b *testing.B) {
	zipf := rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.1, 10, 30_000)
	words := func(n int) string {
		var text strings.Builder
		for range n {
			fmt.Fprintf(&text, "w%d ", zipf.Uint64())
		}
		return text.String()
	}
	tree := &fakeTree{files: map[string]string{}}
	for i := range 3000 {
		for range 6 {
			tree.files[fmt.Sprintf("p%d/f%d.py", i/20, i)] += "def " + words(1) + "():\n    " + words(50) + "\n"
		}
	}
	ix, title, body := tree.open(b), words(8), words(200)
	for b.Loop() {
		ix.Rank(b.Context(), Report{Title: title, Body: body})
	}
}
