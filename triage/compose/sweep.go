package compose

import (
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

// Fixed is the comment for closing an issue that a pull request or a commit has fixed.
func Fixed(fix card.Fix) (string, error) {
	return render("close_fixed", view{Comment: Comment{Match: card.SimilarIssue{Fix: fix}}})
}

// Solved is the comment for closing an issue whose reporter says that it is solved.
func Solved() (string, error) { return render("close_solved", view{}) }

// Reminder is the comment that puts a question to somebody again. The question must be redacted.
func Reminder(issue thread.Issue, to, question string) (string, error) {
	return render("remind", view{Case: Case{Issue: issue, Card: card.Card{Turn: card.Turn{Participant: to}}, Latest: question}})
}

// Unanswered is the comment for closing an issue after a reminder had no answer.
func Unanswered() (string, error) { return render("close_unanswered", view{}) }
