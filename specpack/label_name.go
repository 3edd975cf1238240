package specpack

import (
	"slices"
	"strings"
)

// LabelRole is what a label's name says that it is for.
type LabelRole int

// The roles.
const (
	UnknownLabel  LabelRole = iota // its name does not say
	TopicLabel                     // what an issue is about
	KindLabel                      // a bug, a request or a question
	WorkflowLabel                  // where an issue stands, or how much it matters
)

// LabelName is a label's name, taken apart.
type LabelName struct {
	Family       string // "area" in "Area: parser" and "a" in "A-parser"; may be empty
	Subject      string // the rest
	Role         LabelRole
	MentionsKind bool // as "possible bug" does
}

// ReadLabel takes a label's name apart.
func ReadLabel(label string) LabelName {
	var n LabelName
	n.Family, n.Subject = splitFamily(label)
	subject := strings.ToLower(strings.Join(words(n.Subject), " ")) + " "
	opens := func(phrase string) bool { return strings.HasPrefix(subject, phrase) && subject[len(phrase)] == ' ' }
	role := senseOf(label).role
	switch {
	case listed("topic_family", n.Family):
		n.Role = TopicLabel
	case isKind(role) && !listed("workflow_family", n.Family):
		n.Role = KindLabel
	case isStage(role), role == OffTopic, listed("workflow_family", n.Family), listed("workflow", Key(n.Subject)):
		n.Role = WorkflowLabel
	case slices.ContainsFunc(labelWords().lists["workflow_opening"], opens):
		n.Role = WorkflowLabel
	case role != "":
		n.Role = TopicLabel
	}
	n.MentionsKind = slices.ContainsFunc(words(n.Subject), func(word string) bool { return isKind(labelWords().senses[Key(word)].role) })
	return n
}

// SaysClosed reports whether the label gives a reason for closing, as "closed:question" does.
func (n LabelName) SaysClosed() bool { return listed("closing_family", n.Family) }

func isKind(role string) bool { return role == Bug || role == Feature || role == Question }

// splitFamily cuts a name after a colon, a single slash, or one letter and a dash.
func splitFamily(label string) (family, subject string) {
	at := strings.Index(label, ":")
	switch {
	case at > 0:
	case strings.Count(label, "/") == 1:
		at = strings.Index(label, "/")
	case strings.Index(label, "-") == 1:
		at = 1
	default:
		first, _, dashed := strings.Cut(label, "-")
		if dashed && listed("topic_family", Key(first)) {
			at = len(first)
		}
	}
	if at <= 0 || Key(label[at:]) == "" {
		return "", label
	}
	return Key(label[:at]), strings.TrimLeft(label[at:], ":/- ")
}

// AreAlternatives reports whether two labels answer one question about an issue: its kind, or that of their family.
func AreAlternatives(a, b string) bool {
	first, second := ReadLabel(a), ReadLabel(b)
	saysKind := func(label string) bool { return ReadLabel(label).Role == KindLabel || senseOf(label).role == Docs }
	return saysKind(a) && saysKind(b) || first.Family != "" && first.Family == second.Family
}
