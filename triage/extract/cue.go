package extract

import (
	_ "embed"
	"slices"

	"github.com/docket/docket/triage/phrase"
)

//go:embed cues.txt
var cueSource string

var book = phrase.NewBook("extract/cues.txt", cueSource)

// The groups of cues.txt, which explains them.
var (
	expects        = book.Group("expects")
	wishes         = book.Group("wishes")
	contrasts      = book.Group("contrasts")
	fails          = book.Group("fails")
	yields         = book.Group("yields")
	vague          = book.Group("vague")
	worksFine      = book.Group("worksFine")
	notHere        = book.Group("notHere")
	instructs      = book.Group("instructs")
	narrates       = book.Group("narrates")
	conditional    = book.Group("conditional")
	gerund         = book.Group("gerund")
	sequence       = book.Group("sequence")
	givesNews      = book.Group("givesNews")
	qualifies      = book.Group("qualifies")
	reproduces     = book.Group("reproduces")
	showsExample   = book.Group("showsExample")
	proposes       = book.Group("proposes")
	motivates      = book.Group("motivates")
	unreproducible = book.Group("unreproducible")
	noError        = book.Group("noError")
	noTrace        = book.Group("noTrace")
	noLog          = book.Group("noLog")
	quotesError    = book.Group("quotesError")
	errorText      = book.Group("errorText")
	namesPage      = book.Group("namesPage")
	installs       = book.Group("installs")
	measures       = book.Group("measures")
	unnumbered     = book.Group("unnumbered")
	corrects       = book.Group("corrects")
	chatter        = book.Group("chatter")
	promises       = book.Group("promises")
	none           = book.Group("none")
	allowsNone     = book.Group("allowsNone")
	forbids        = book.Group("forbids")
	mayRequest     = book.Group("mayRequest")
	requests       = book.Group("requests")
	erratic        = book.Group("erratic")
	circumstance   = book.Group("circumstance")
	delays         = book.Group("delays")
	keepsAlive     = book.Group("keepsAlive")
	persists       = book.Group("persists")
	evades         = book.Group("evades")
	personal       = book.Group("personal")
	addresses      = book.Group("addresses")
	placeholder    = book.Group("placeholder")
	signsOff       = book.Group("signsOff")
)

// idle is the groups that tell nothing about the problem.
var idle = chatter | evades | promises

// denies is the groups that settle a field by saying that there is none to give.
var denies = unreproducible | noError | noTrace | noLog

// The classes of cues.txt that the code looks words up in.
var (
	atVersionWords     = book.Class("$at_version")
	emptyWords         = book.Class("$empty")
	reportingWords     = book.Class("$reporting")
	yesOrNo            = book.Class("$yes_or_no")
	branches           = book.Class("$branch")
	verbs              = book.Class("$verb")
	projectWords       = book.Class("$project")
	waitingWords       = book.Class("$waiting")
	beWords            = book.Class("$be")
	beforeMessageWords = book.Class("$before_message")
	browsers           = book.Class("$browser")
	browsersOrWords    = book.Class("$browser_or_word")
	buildTools         = book.Class("$build_tool")
	channels           = book.Class("$channel")
	clauseBreaks       = book.Class("$turn")
	components         = book.Class("$component")
	configLanguages    = book.Class("$config_language")
	determiners        = book.Class("$determiner")
	faults             = book.Class("$fault")
	incidentalCommands = book.Class("$incidental")
	languages          = book.Class("$language")
	machineWords       = book.Class("$machine")
	numberedThings     = book.Class("$numbered")
	onWords            = book.Class("$on")
	platformKeys       = book.Class("$platform_key")
	productWords       = book.Class("$product")
	programs           = book.Class("$program")
	remarkWords        = book.Class("$remark")
	runWords           = book.Class("$run")
	runtimes           = book.Class("$runtime")
	shells             = book.Class("$shell")
	smallWords         = book.Class("$small")
	systemDetails      = book.Class("$os_detail")
	systems            = book.Class("$os")
	systemsOrWords     = book.Class("$os_or_word")
	tools              = book.Class("$tool")
	units              = book.Class("$unit")
	upgradeWords       = book.Class("$upgrade")
	versionLinks       = book.Class("$version_link")
	versionWords       = book.Class("$version")
	wholeNumberedTools = book.Class("$counted")
)

// excused reports whether the clause around words[i] is about where the
// problem is not: "it works on Linux, but…", "I haven't tried 2.5".
func excused(words []phrase.Word, i int) bool {
	c := clauseAt(words, i)
	return c.Has(notHere) || c.Has(worksFine) && !c.Has(fails)
}

// clauseAt tells what the clause around words[i] does.
func clauseAt(words []phrase.Word, i int) phrase.Cues {
	from, to := i, len(words)
	for from > 0 && !clauseBreaks.Has(words[from-1].Text) {
		from--
	}
	n := slices.IndexFunc(words[i:], func(w phrase.Word) bool { return clauseBreaks.Has(w.Text) })
	if n >= 0 {
		to = i + n
	}
	return book.Cues(words[from:to])
}
