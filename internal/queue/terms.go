package queue

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

// qualifier parses one value of "name:value". Its errors go on from those words: "is unknown".
type qualifier func(value string) (term, error)

var qualifiers = map[string]qualifier{
	"label":     anyText(func(r *Row, v string) bool { return thread.Has(r.Labels, v) }),
	"milestone": anyText(func(r *Row, v string) bool { return isNamed(r.Milestone, v) }),
	"type":      anyText(func(r *Row, v string) bool { return isNamed(r.Type, v) || strings.EqualFold(v, "issue") }),
	"repo": anyText(func(r *Row, v string) bool {
		return strings.EqualFold(r.Repo, v) || strings.EqualFold(path.Base(r.Repo), v)
	}),
	"author": anyLogin(func(r *Row, login string) bool { return strings.EqualFold(r.Author, login) }),
	"assignee": anyLogin(func(r *Row, login string) bool {
		return thread.Has(r.Assignees, login) || (login == "*" && len(r.Assignees) > 0)
	}),
	"mentions":  anyLogin(func(r *Row, login string) bool { return thread.Has(r.Mentions, login) }),
	"comments":  count(func(r *Row) (int, bool) { return r.Replies, true }),
	"reactions": count(func(r *Row) (int, bool) { return r.Reactions, true }),
	"created":   date(func(r *Row) time.Time { return r.CreatedAt }),
	"updated":   date(func(r *Row) time.Time { return r.UpdatedAt }),
	"linked":    oneOf(map[string]term{"pr": {match: func(r *Row) bool { return r.LinkedPull }}}),
	"sweep": oneOf(map[string]term{
		"fixed": found(card.FoundFixed), "duplicate": found(card.FoundDuplicate),
		"remind": found(card.FoundRemind), "unanswered": found(card.FoundUnanswered),
	}),
	"state": oneOf(map[string]term{"open": isOpen, "closed": isClosed}),

	"category": assessed(anyText(func(r *Row, v string) bool { return strings.EqualFold(r.Assessment.Category, v) })),
	"score":    assessed(count(func(r *Row) (int, bool) { return r.Assessment.Score, r.Assessment.Scored })),
	"severity": assessed(severity),

	"no": oneOf(map[string]term{
		"label":     {match: func(r *Row) bool { return len(r.Labels) == 0 }},
		"assignee":  {match: func(r *Row) bool { return len(r.Assignees) == 0 }},
		"milestone": {match: func(r *Row) bool { return r.Milestone == "" }},
		"type":      {match: func(r *Row) bool { return r.Type == "" }},
	}),
	"is": oneOf(map[string]term{
		"inbox":  {closedToo: true, match: func(r *Row) bool { return r.Why != "" }},
		"triage": placed(Triage), "backlog": placed(Backlog), "answered": placed(Answered), "escalated": placed(Escalated),
		"mentioned": placed(Mentioned), "waiting": placed(Waiting), "snoozed": placed(Snoozed), "handled": placed(Handled),
		"open": isOpen, "closed": isClosed,
		"issue":     {match: func(*Row) bool { return true }},
		"draft":     {closedToo: true, match: func(r *Row) bool { return r.Draft != NoDraft }},
		"edited":    {closedToo: true, match: func(r *Row) bool { return r.Draft == Edited }},
		"proposed":  {closedToo: true, match: func(r *Row) bool { return r.Draft == Proposed }},
		"unsent":    {closedToo: true, match: func(r *Row) bool { return r.Draft == Unsent }},
		"sweep":     {match: func(r *Row) bool { return r.Sweep.Kind != "" }},
		"duplicate": {assessed: true, match: func(r *Row) bool { return r.Assessment.Duplicate != 0 }},
		"secret":    {assessed: true, match: func(r *Row) bool { return r.Assessment.Secret }},
	}),
}

var (
	isOpen   = term{match: func(r *Row) bool { return !r.Closed() }}
	isClosed = term{closedToo: true, match: (*Row).Closed}
)

func placed(place Place) term {
	return term{closedToo: place == Snoozed || place == Mentioned, match: func(r *Row) bool { return r.Place == place }}
}

func found(kind card.FindingKind) term {
	return term{match: func(r *Row) bool { return r.Sweep.Kind == kind }}
}

// isNamed compares names without case. As on GitHub, "*" is any name.
func isNamed(name, wanted string) bool {
	return strings.EqualFold(name, wanted) || (wanted == "*" && name != "")
}

// anyText is a qualifier for which every value is valid.
func anyText(match func(r *Row, value string) bool) qualifier {
	return func(value string) (term, error) {
		return term{match: func(r *Row) bool { return match(r, value) }}, nil
	}
}

func anyLogin(match func(r *Row, login string) bool) qualifier {
	return anyText(func(r *Row, value string) bool {
		if strings.EqualFold(value, "@me") {
			return r.Viewer != "" && match(r, r.Viewer)
		}
		return match(r, strings.TrimPrefix(value, "@"))
	})
}

func oneOf(terms map[string]term) qualifier {
	return func(value string) (term, error) {
		if t, ok := terms[strings.ToLower(value)]; ok {
			return t, nil
		}
		names := slices.Sorted(maps.Keys(terms))
		meant := specpack.Nearest(value, names)
		if meant != "" {
			return term{}, fmt.Errorf("is unknown: did you mean %s?", meant)
		}
		return term{}, fmt.Errorf("is unknown: use %s", strings.Join(names, ", "))
	}
}

// assessed marks a qualifier that reads Row.Assessment.
func assessed(parse qualifier) qualifier {
	return func(value string) (term, error) {
		t, err := parse(value)
		t.assessed = true
		return t, err
	}
}

var severities = []card.Severity{card.SeverityLow, card.SeverityMedium, card.SeverityHigh, card.SeverityCritical}
