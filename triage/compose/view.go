package compose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/extract"
)

// shown is how many files or issues a comment names.
const shown = 3

// view is what the templates see.
type view struct {
	Case
	Comment
	Facts []fact
}

// To addresses a participant who is not the author, and so might miss the reply.
func (v view) To() string {
	to := v.Card.Turn.Participant
	if !v.Issue.Author.Is(to) && !strings.ContainsAny(to, " /\n") {
		return "@" + to + " "
	}
	return ""
}

// Files is the suspects worth naming in public.
func (v view) Files() []card.SuspectedFile {
	files := slices.DeleteFunc(slices.Clone(v.Card.Files), func(f card.SuspectedFile) bool { return f.Confidence == card.Low })
	return files[:min(shown, len(files))]
}

// Link names a file, with a permalink if it is known at which commit it was read.
func (v view) Link(path string, line int) string {
	name := path
	if line > 0 {
		name = fmt.Sprintf("%s:%d", path, line)
	}
	if v.Card.Commit == "" || v.Repo.IsZero() {
		return code(name)
	}
	address := strings.NewReplacer("(", "%28", ")", "%29", "@", "%40").Replace(v.Repo.Permalink(v.Card.Commit, path, line))
	return fmt.Sprintf("[%s](%s)", code(name), address)
}

// match is a similar issue that is worth naming in public.
type match struct{ card.SimilarIssue }

// Outcome says how the issue stands or ended.
func (m match) Outcome() string {
	switch {
	case m.State == "open":
		return "open"
	case m.Fixed():
		return fixInWords(m.Fix)
	case m.Reason != "":
		return "closed as " + strings.ReplaceAll(string(m.Reason), "_", " ")
	}
	return "closed"
}

// fixInWords is "fixed by #12 in v1.2", with as much of that as is known.
func fixInWords(f card.Fix) string {
	words := "fixed"
	if f.FixedBy != 0 {
		words += fmt.Sprintf(" by #%d", f.FixedBy)
	} else if f.FixCommit != "" {
		words += fmt.Sprintf(" by %.10s", Text(f.FixCommit))
	}
	if f.Release != "" {
		words += " in " + Text(f.Release)
	}
	return words
}

// Likeness says what the issues have in common. A list of shared words helps
// a maintainer to judge a match, but reads as noise in public.
func (m match) Likeness() string {
	if len(m.SharedWords) > 0 {
		return "similar wording"
	}
	return Text(m.Why)
}

// Similar is the strong matches.
func (v view) Similar() []match {
	var matches []match
	for _, s := range v.Card.Similar {
		if s.Relevance != card.Weak && len(matches) < shown {
			matches = append(matches, match{s})
		}
	}
	return matches
}

// Original is the issue that this one seems to repeat, unless we have said so already.
func (v view) Original() *card.SimilarIssue {
	original, ok := v.Card.Duplicate()
	if !ok || len(v.Earlier) > 0 {
		return nil
	}
	return &original
}

// Pulls is the pull requests worth naming.
func (v view) Pulls() []card.PullRequest {
	return v.Card.PullRequests[:min(shown, len(v.Card.PullRequests))]
}

// Contacts is where to send what does not belong in the tracker.
func (v view) Contacts() []specpack.Contact {
	return v.Pack.Contacts[:min(shown, len(v.Pack.Contacts))]
}

// Objection quotes the reply that disputes our brief.
func (v view) Objection() string {
	if !v.Outcome.Objected {
		return ""
	}
	return excerpt(extract.OwnWords(v.Latest, v.Pack))
}
