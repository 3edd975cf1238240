package specpack

import (
	"slices"
	"strings"

	"github.com/docket/docket/triage/lazy"
)

func (s *spec) readRouting(file value) int {
	routes := func(all value) {
		list := all.items()
		if all.isMap() {
			list = all.entries()
		}
		for _, v := range list {
			entry := placed[Route]{at: v.place}
			if all.isMap() {
				entry.name = v.key
			}
			v.decode(keys{
				"category":  to(&entry.name, value.text),
				"labels":    to(&entry.item.Labels, s.readLabels),
				"assignees": to(&entry.item.Assignees, value.logins),
			})
			s.routes = append(s.routes, entry)
		}
		s.routes = unique("category", s.routes)
	}
	return file.decode(keys{
		"routes":              routes,
		"routing":             routes,
		"ask":                 to(&s.ask, oneOf(AskWhenBlocked, AskBelowThreshold)),
		"brief":               to(&s.brief, oneOf(BriefWhenUseful, BriefAlways, BriefNever)),
		"remind_after_days":   to(&s.remindAfter, value.days),
		"close_after_days":    to(&s.closeAfter, value.days),
		"bot_reminders":       to(&s.botReminds, value.bool),
		"escalation_mentions": to(&s.mentions, value.logins),
		"machine_accounts":    to(&s.machines, value.logins),
		"needs_info_label":    to(&s.needsInfo, s.readLabel),
		"escalation_label":    to(&s.escalation, s.readLabel),
		"untriaged_labels":    to(&s.untriaged, s.readLabels),
		"label_precision":     to(&s.precision, value.precision),
		"exclude_labels":      to(&s.excluded, value.strings),
		"skip_labels":         to(&s.skip, s.readLabels),
	})
}

func (s *spec) readLabels(v value) []string {
	return s.noteLabels(v.texts())
}

// noteLabels never returns nil: a key that is set but empty turns its label off.
func (s *spec) noteLabels(items []value) []string {
	labels := []string{}
	for _, item := range items {
		label := item.word()
		if label != "" {
			labels = append(labels, label)
			s.labels = append(s.labels, placed[struct{}]{at: item.place, name: label})
		}
	}
	return labels
}

func (s *spec) readLabel(v value) []string {
	labels := s.noteLabels(v.items())
	if len(labels) > 1 {
		v.fail("%s takes one label", v.key)
	}
	return labels
}

var loginOrTeam = lazy.Regexp(`^\w[\w-]*(\[bot\]|/\w[\w.-]*)?$`)

// logins reads people and teams, and returns them without their "@".
func (v value) logins() []string {
	var logins []string
	for _, item := range v.texts() {
		login := strings.TrimPrefix(item.word(), "@")
		switch {
		case login == "" || slices.Contains(logins, login):
		case loginOrTeam().MatchString(login):
			logins = append(logins, login)
		default:
			item.ignore("%q is not a GitHub login or team, so it is ignored", login)
		}
	}
	return logins
}
