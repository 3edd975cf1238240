package specpack

import (
	"cmp"
	"strconv"
	"strings"
)

// AskPolicy says when docket asks a reporter for more.
type AskPolicy string

// The values of the key "ask".
const (
	AskWhenBlocked    AskPolicy = "when_blocked" // only if nobody could start work on the report
	AskBelowThreshold AskPolicy = "below_threshold"
)

// BriefPolicy says when a draft posts the brief.
type BriefPolicy string

// The values of the key "brief".
const (
	BriefWhenUseful BriefPolicy = "when_useful" // only if it gathers answers that are spread over the thread
	BriefAlways     BriefPolicy = "always"
	BriefNever      BriefPolicy = "never"
)

// Quiet reports whether judgement decides when to ask. Otherwise the score does.
func (p *Pack) Quiet() bool { return p.Ask == AskWhenBlocked }

// setPolicies makes a pack strict if somebody wrote its checklists, since they chose its thresholds.
func (p *Pack) setPolicies(own spec) {
	ask, brief := AskWhenBlocked, BriefWhenUseful
	if own.checklists != nil {
		ask, brief = AskBelowThreshold, BriefAlways
	}
	p.Ask, p.Brief = cmp.Or(own.ask, ask), cmp.Or(own.brief, brief)
	p.RemindAfter, p.CloseAfter = cmp.Or(own.remindAfter, defaultWait), cmp.Or(own.closeAfter, defaultWait)
	p.BotReminds = own.botReminds
}

// How many days a reporter has to answer a question, and then its reminder.
const defaultWait, longestWait = 14, 3650

func (v value) days() int {
	n, err := strconv.Atoi(strings.TrimSpace(v.text()))
	if !v.blank() && (err != nil || n < 1 || n > longestWait) {
		v.fail("%s must be a whole number from 1 to %d", v.key, longestWait)
	}
	return n
}

// oneOf reads a value that must be one of the choices, however it is spelled.
func oneOf[T ~string](choices ...T) func(value) T {
	return func(v value) T {
		var names []string
		for _, choice := range choices {
			if Key(v.text()) == Key(string(choice)) {
				return choice
			}
			names = append(names, string(choice))
		}
		if !v.blank() {
			v.fail("%s must be one of %s", v.key, strings.Join(names, ", "))
		}
		return ""
	}
}
