package learn

import (
	"slices"
	"time"

	"github.com/docket/docket/triage/thread"
)

// mark is a label that an example has, or had.
type mark struct {
	label labelID
	giver giver
}

// giver says whose choice a label was.
type giver uint8

const (
	byPerson     giver = iota
	byBot              // and nobody has said whether it is right
	byBotRemoved       // which a person took off
)

// fate is something that followed a label, and that shows it to be a stage of the work.
type fate struct {
	place
	label labelID
	kind  fateKind
}

type fateKind uint8

const (
	removed   fateKind = iota // it was taken off again
	dismissed                 // the issue was closed with no fix, or as the label was given
	awaited                   // it came with a question, and stood until the reporter answered
	fateKinds
)

// together is how close two actions are when they are parts of one.
const together = 10 * time.Minute

func near(a, b time.Time) bool { return a.Sub(b).Abs() <= together }

// marksOf returns an issue's labels and type, and when the last of them was chosen.
func (u *update) marksOf(t thread.Thread) (marks []mark, known time.Time) {
	known = t.CreatedAt
	add := func(l label, event thread.Event, g giver) {
		marks = append(marks, mark{u.idOf(l), g})
		if g != byBot && event.At.After(known) {
			known = event.At
		}
	}
	for _, name := range everLabelled(t) {
		given, _ := lastGiving(t, name)
		last, _ := t.LastLabelEvent(name)
		automatic := u.bot.gave(t, name)
		switch {
		case t.HasLabel(name) && automatic:
			add(label{name: name}, given, byBot)
		case t.HasLabel(name):
			add(label{name: name}, given, byPerson)
		case automatic && !u.bot.is(last.Actor):
			add(label{name: name}, last, byBotRemoved)
		}
	}
	if t.Type != "" {
		given, _ := t.LastEvent(thread.Typed)
		if u.bot.is(given.Actor) {
			add(label{t.Type, true}, given, byBot)
		} else {
			add(label{t.Type, true}, given, byPerson)
		}
	}
	return marks, known
}

// Bot identifies the labels that docket gave with no review. Nothing is learned
// from those, nor from any other bot's.
type Bot struct {
	Login  string
	Labels map[int][]string // by issue: those that docket's own records show
}

// Chosen returns the labels and the type that people gave an issue.
func (b Bot) Chosen(t thread.Thread) (labels []string, issueType string) {
	labels = slices.DeleteFunc(slices.Clone(t.Labels), func(name string) bool { return b.gave(t, name) })
	typed, _ := t.LastEvent(thread.Typed)
	if b.is(typed.Actor) {
		return labels, ""
	}
	return labels, t.Type
}

func (b Bot) is(a thread.Author) bool { return a.Bot || a.Login != "" && a.Is(b.Login) }

// gave reports whether a bot was the last to give a label. Under a person's token only
// docket's records show that, and they hold until somebody gives the label again.
func (b Bot) gave(t thread.Thread, name string) bool {
	given, _ := lastGiving(t, name)
	if b.is(given.Actor) {
		return true
	}
	if !thread.Has(b.Labels[t.Number], name) {
		return false
	}
	givings := 0
	for _, e := range t.Events {
		if e.Kind == thread.Labeled && e.Name == name {
			givings++
		}
	}
	return givings < 2
}

// everLabelled returns the labels that an issue has or had.
func everLabelled(t thread.Thread) []string {
	names := t.Labels
	for _, e := range t.Events {
		if e.Kind == thread.Labeled && !thread.Has(names, e.Name) {
			names = append(slices.Clip(names), e.Name)
		}
	}
	return names
}

func lastGiving(t thread.Thread, name string) (thread.Event, bool) {
	for _, e := range slices.Backward(t.Events) {
		if e.Kind == thread.Labeled && e.Name == name {
			return e, true
		}
	}
	return thread.Event{}, false
}

// fatesOf returns what followed the labels that people gave an issue.
func (u *update) fatesOf(t thread.Thread) (fates []fate) {
	for _, name := range everLabelled(t) {
		given, dated := lastGiving(t, name)
		if u.bot.is(given.Actor) {
			continue
		}
		add := func(kind fateKind, at time.Time) {
			fates = append(fates, fate{place{at.Unix(), int32(t.Number)}, u.idOf(label{name: name}), kind})
		}
		last, _ := t.LastLabelEvent(name)
		unfixed := t.Reason == thread.NotPlanned || t.Reason == thread.Duplicate
		switch {
		case !t.HasLabel(name):
			add(removed, last.At)
		case t.Closed && (unfixed || dated && near(given.At, t.ClosedAt)):
			add(dismissed, t.ClosedAt)
		}
		if at, ok := awaitedAnswer(t, name); ok {
			add(awaited, at)
		}
	}
	return fates
}

// awaitedAnswer reports whether a label behaved as a request for information
// does: it came with a maintainer's question, and either came off after the
// reporter wrote again or is still on while they have not.
func awaitedAnswer(t thread.Thread, name string) (at time.Time, ok bool) {
	given, dated := lastGiving(t, name)
	var question, answer time.Time
	for _, c := range t.Comments {
		switch {
		case c.Author.Is(t.Author.Login):
			if !question.IsZero() && answer.IsZero() {
				answer = c.CreatedAt
			}
		case c.Author.Maintainer && (!dated || near(c.CreatedAt, given.At)) && asks(c.Body):
			question, answer = c.CreatedAt, time.Time{}
		}
	}
	if t.HasLabel(name) {
		return question, !question.IsZero() && answer.IsZero()
	}
	last, _ := t.LastLabelEvent(name)
	return last.At, !answer.IsZero() && !last.At.Before(answer)
}
