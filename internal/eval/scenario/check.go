package scenario

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/conversation"
	"github.com/docket/docket/triage/thread"
)

// Status is what became of an expectation.
type Status string

// The statuses.
const (
	Passed  Status = "passed"
	Failed  Status = "failed"
	Unknown Status = "unknown" // to docket; it counts as failed
	Skipped Status = "skipped" // it needs a model; it counts for nothing
)

// Outcome is the result of one expectation.
type Outcome struct {
	Name   string `json:"name"`
	Want   string `json:"want"`
	Status Status `json:"status"`
	Detail string `json:"detail,omitempty"` // why it did not pass
}

// played is what expectations are checked against.
type played struct {
	turns []Turn
	card  card.Card     // of the last turn
	issue thread.Thread // after it
	talk  *conversation.State
	pack  *specpack.Pack
}

// expectation returns what is wrong, or "" if want is met.
type expectation func(p played, want json.RawMessage) (problem string)

// typed makes an expectation of a function of its value.
func typed[T any](check func(played, T) string) expectation {
	return func(p played, raw json.RawMessage) string {
		var want T
		if err := json.Unmarshal(raw, &want); err != nil {
			return fmt.Sprintf("its value must be of type %T", want)
		}
		return check(p, want)
	}
}

// Check returns the outcome of each expectation, in order of name. With no
// turns, because the run failed, each one fails.
func (s *Scenario) Check(turns []Turn, pipeline *triage.Pipeline) (outcomes []Outcome) {
	p := played{turns: turns, pack: pipeline.Pack}
	if len(turns) > 0 {
		last := turns[len(turns)-1]
		p.card, p.issue = last.Card, last.after(pipeline)
		p.talk = conversation.Read(p.issue, p.pack, pipeline.Trust)
	}
	known := expectations()
	for _, name := range slices.Sorted(maps.Keys(s.wants)) {
		key := specpack.Key(name)
		o := Outcome{Name: name, Want: strings.Join(strings.Fields(string(s.wants[name])), " "), Status: Failed}
		check := known[key]
		switch {
		case check == nil:
			o.Status, o.Detail = Unknown, "docket knows no such expectation"
		case pipeline.Model == nil && (key == "expectedtools" || key == "maxtotaltokens"):
			o.Status, o.Detail = Skipped, "needs a model"
		case len(turns) == 0:
			o.Detail = "the run failed"
		default:
			o.Detail = check(p, s.wants[name])
			if o.Detail == "" {
				o.Status = Passed
			}
		}
		outcomes = append(outcomes, o)
	}
	return outcomes
}

// Tally counts the outcomes that passed, and those that count at all.
func Tally(outcomes []Outcome) (passed, counted int) {
	for _, o := range outcomes {
		if o.Status != Skipped {
			counted++
		}
		if o.Status == Passed {
			passed++
		}
	}
	return passed, counted
}

// Grade is a letter for the share of outcomes that passed. Only a clean sheet gets an A.
func Grade(outcomes []Outcome) string {
	passed, counted := Tally(outcomes)
	switch {
	case counted == 0:
		return "none"
	case passed == counted:
		return "A"
	case passed*100 >= counted*85:
		return "B"
	case passed*100 >= counted*70:
		return "C"
	case passed*100 >= counted*50:
		return "D"
	}
	return "F"
}
