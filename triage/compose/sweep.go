package compose

import (
	"strings"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

// Fixed is the comment for closing an issue that a pull request or a commit has fixed.
func Fixed(fix card.Fix) (string, error) {
	return render("close_fixed", view{Comment: Comment{Match: card.SimilarIssue{Fix: fix}}})
}

// Solved is the comment for closing an issue whose reporter says that it is solved.
func Solved() (string, error) { return render("close_solved", view{}) }

// Reminder is the comment that puts a question to somebody again. The question must be
// redacted. Its quotation is short and inert, so it links to the comment that asked it.
func Reminder(issue thread.Issue, to, question, url string) (string, error) {
	if !strings.HasPrefix(url, "https://") || strings.ContainsAny(url, " \n()<>") {
		url = ""
	}
	c := Case{Issue: issue, Card: card.Card{Turn: card.Turn{Participant: to}}, Latest: question, LatestURL: url}
	return render("remind", view{Case: c})
}

// Unanswered is the comment for closing an issue after a reminder had no answer.
func Unanswered() (string, error) { return render("close_unanswered", view{}) }
