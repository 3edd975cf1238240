package card

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/docket/docket/triage/thread"
)

// Attribute is a part of an issue that docket can write, other than its comments.
type Attribute string

// The attributes.
const (
	Label     Attribute = "label"
	Assignee  Attribute = "assignee"
	Milestone Attribute = "milestone"
	Type      Attribute = "type"
	Title     Attribute = "title"
	Closing   Attribute = "closing" // its value is the reason, and empty while the issue is open
	Lock      Attribute = "lock"    // likewise, and empty while it is unlocked
)

// Change takes one attribute from one value to another. Empty stands for none,
// so an added label has only To, and a removed one only From.
type Change struct {
	Attribute   Attribute `json:"attribute"`
	From        string    `json:"from,omitempty"`
	To          string    `json:"to,omitempty"`
	DuplicateOf int       `json:"duplicate_of,omitempty"` // an issue number, for a closing
}

// storage says where an issue keeps an attribute, and how a change to it is worded.
type storage struct {
	setVerb, clearVerb string

	list  *[]string // for an attribute of which an issue has several
	value *string
	isSet *bool // for one that can be set with no known value
}

func (a Attribute) in(i *thread.Issue) storage {
	switch a {
	case Label:
		return storage{setVerb: "label", clearVerb: "unlabel", list: &i.Labels}
	case Assignee:
		return storage{setVerb: "assign", clearVerb: "unassign", list: &i.Assignees}
	case Milestone:
		return storage{setVerb: "milestone", clearVerb: "remove milestone", value: &i.Milestone}
	case Type:
		return storage{setVerb: "type", clearVerb: "remove type", value: &i.Type}
	case Title:
		return storage{setVerb: "title", value: &i.Title}
	case Closing:
		return storage{setVerb: "close", clearVerb: "reopen", value: (*string)(&i.Reason), isSet: &i.Closed}
	}
	return storage{setVerb: "lock", clearVerb: "unlock", value: new(string), isSet: &i.Locked}
}

// Inverse returns the change that undoes this one.
func (c Change) Inverse() Change { return Change{Attribute: c.Attribute, From: c.To, To: c.From} }

// Adds reports whether the change adds a label or an assignee.
func (c Change) Adds() bool { return c.To != "" && c.Attribute.in(new(thread.Issue)).list != nil }

// Is reports whether two changes have the same result.
func (c Change) Is(other Change) bool {
	return c.Attribute == other.Attribute && c.To == other.To && (c.To != "" || c.Attribute == Closing || c.From == other.From)
}

// HoldsOn reports whether an issue is already as the change would leave it.
func (c Change) HoldsOn(i thread.Issue) bool {
	s := c.Attribute.in(&i)
	switch {
	case s.list != nil:
		return thread.Has(*s.list, cmp.Or(c.To, c.From)) == (c.To != "")
	case s.isSet != nil:
		return *s.isSet == (c.To != "") // GitHub keeps the first reason
	case c.Attribute == Title:
		return *s.value == c.To
	default:
		return strings.EqualFold(*s.value, c.To)
	}
}

// Against returns the change with the issue's present value as From, so that it can be undone.
func (c Change) Against(i thread.Issue) Change {
	s := c.Attribute.in(&i)
	if s.value != nil {
		c.From = cmp.Or(*s.value, c.From)
	}
	return c
}

// ApplyTo returns an issue with the change made.
func (c Change) ApplyTo(i thread.Issue) thread.Issue {
	s := c.Attribute.in(&i)
	switch {
	case s.list == nil:
		*s.value = c.To
	case c.To != "":
		*s.list = thread.Union(*s.list, c.To)
	default:
		_, *s.list = thread.Split(*s.list, []string{c.From})
	}
	if s.isSet != nil {
		*s.isSet = c.To != ""
	}
	return i
}

// Describe words the change for a preview: "label" and "bug", or "close" and "as not planned".
func (c Change) Describe() (verb, object string) {
	s := c.Attribute.in(new(thread.Issue))
	switch {
	case c.DuplicateOf != 0:
		return s.setVerb, fmt.Sprintf("as a duplicate of #%d", c.DuplicateOf)
	case s.isSet != nil && c.To != "":
		return s.setVerb, "as " + strings.ReplaceAll(c.To, "_", " ")
	case s.isSet != nil:
		return s.clearVerb, "the issue"
	case c.To == "":
		return s.clearVerb, c.From
	case s.value != nil:
		return s.setVerb, `"` + c.To + `"`
	default:
		return s.setVerb, c.To
	}
}

// String is the change in a few words: "+bug", "assign ann".
func (c Change) String() string {
	switch {
	case c.Attribute == Label && c.To != "":
		return "+" + c.To
	case c.Attribute == Label:
		return "-" + c.From
	}
	verb, object := c.Describe()
	return verb + " " + object
}

// Summarise lists a comment and changes in a few words.
func Summarise(comment bool, changes []Change) string {
	var parts []string
	if comment {
		parts = append(parts, "comment")
	}
	for _, c := range changes {
		parts = append(parts, c.String())
	}
	return cmp.Or(strings.Join(parts, ", "), "nothing to send")
}
