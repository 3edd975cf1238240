package triage

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/conversation"
	"github.com/docket/docket/triage/evidence/classify"
	"github.com/docket/docket/triage/evidence/suspect"
	"github.com/docket/docket/triage/extract"
	"github.com/docket/docket/triage/sweep"
	"github.com/docket/docket/triage/thread"
	"github.com/docket/docket/triage/turn"
)

// maxQuery is how many bytes of replies join the report when ranking.
const maxQuery = 32 << 10

// read works out the conversation and redacts the thread. No later stage sees the original.
func (r *run) read(ctx context.Context, t thread.Thread) {
	step := r.begin("read")
	r.talk = conversation.Read(t, r.Pack, r.Trust)
	reader := turn.Reader{Pack: r.Pack, Trust: r.Trust}
	r.answered = t.HasLabel(r.Pack.NeedsInfoLabel) && reader.ReadWith(t, r.talk).Answered
	r.fixedBy = sweep.Rules{Reader: reader, Repo: r.Repo}.FixedBy(t)
	r.thread, r.card.Secrets = r.redactor().WithContext(ctx).Thread(r.talk.WithoutMarkers(t), r.talk.FromParticipant)
	r.withholdDisclosures()
	r.card.Title, r.card.Solved = r.thread.Title, r.talk.Solved
	r.report = extract.Report{Product: r.Repo.Name, Title: r.thread.Title, Body: r.thread.Body}
	for _, reply := range r.talk.Replies {
		r.report.Replies = append(r.report.Replies, extract.Reply{Text: r.text(reply.Comment), Asked: reply.Asked, Prompt: reply.Prompt})
	}

	result := fmt.Sprintf("%s by %s", card.Count(len(t.Comments), "comment"), card.Count(len(r.talk.Participants), "participant"))
	if len(t.Comments) == 0 {
		result = "a new report by " + t.Author.Login
	}
	if len(r.card.Secrets) > 0 {
		r.steps.End(step, card.Warned, result+"; redacted "+strings.Join(r.card.Secrets, ", "))
		return
	}
	r.steps.End(step, card.Done, result)
}

// text returns a comment's redacted text. Id 0 is the report.
func (r *run) text(c thread.Comment) string {
	if i, ok := slices.BinarySearchFunc(r.thread.Comments, c.ID, func(c thread.Comment, id int64) int { return cmp.Compare(c.ID, id) }); ok {
		return r.thread.Comments[i].Body
	}
	return r.thread.Body
}

// whole is the issue with the participants' replies in its body: a trace
// pasted in round two is evidence as much as one in the report.
func (r *run) whole() thread.Issue {
	issue := r.thread.Issue
	for _, reply := range r.report.Replies {
		if len(issue.Body)+len(reply.Text) <= len(r.thread.Body)+maxQuery {
			issue.Body += "\n\n" + extract.OwnWords(reply.Text, r.Pack)
		}
	}
	return issue
}

// classify takes the maintainer's category, else the conversation's, else the evidence's.
func (r *run) classify() {
	step := r.begin("category")
	issue := r.thread.Issue
	if r.talk.Struck() { // they may have come back on topic
		issue = r.whole()
	}
	r.verdict = classify.Category(issue, r.Pack, r.History, r.opts.Replay)
	if chosen, ok := r.Pack.Category(r.opts.Choice.Category); ok {
		r.verdict = settled(chosen.Name, true, "chosen by a maintainer")
	} else if known := r.talk.Category; known != "" && !r.talk.Struck() && !r.relabelled(known) {
		r.verdict = settled(known, !r.talk.Unsure || (r.verdict.Sure && r.verdict.Category == known), "as earlier in the conversation")
	}
	r.verdict.Vulnerability = r.verdict.Vulnerability || r.opts.Choice.Category == "" && r.disclosure == classify.SureDisclosure
	r.card.Category, r.card.CategorySure = r.verdict.Category, r.verdict.Sure
	r.card.Severity = classify.Severity(r.thread.Issue, r.card.Category)

	result := r.card.Category
	if !r.verdict.Sure {
		result += " (unsure)"
	}
	r.steps.End(step, card.Done, fmt.Sprintf("%s, %s severity: %s", result, r.card.Severity, r.verdict.Why))
}

// relabelled reports whether the issue's labels now name a category other than the one remembered.
func (r *run) relabelled(remembered string) bool {
	labels := r.Pack.Implied(r.thread.Labels)
	routedBy := func(name string) bool {
		category, _ := r.Pack.Category(name)
		return thread.Issue{Labels: labels}.HasLabel(category.Route.Labels...)
	}
	return routedBy(r.verdict.Category) && !routedBy(remembered)
}

func settled(category string, sure bool, why string) classify.Verdict {
	is := specpack.Category{Name: category}.Is
	return classify.Verdict{
		Category: category, Sure: sure, Fixed: true, Why: why,
		OffTopic: is(specpack.OffTopic), Vulnerability: is(specpack.Security) && sure,
	}
}

func (r *run) findSimilar() {
	step := r.begin("similar")
	limit := neighbours
	if r.Code != nil {
		limit = suspect.MaxPrecedents
	}
	similar, nearest := r.History.Compare(r.whole(), r.opts.Replay, limit)
	r.setSimilar(similar)
	r.neighbours = nearest
	result := "nothing close"
	for i, s := range r.card.Similar {
		if i == 0 && s.Relevance != card.Weak {
			result = fmt.Sprintf("#%d %s, %s: %s", s.Number, s.State, s.Relevance, s.Why)
		}
		step.Detail += fmt.Sprintf("#%d %s (%s, %s): %s\n", s.Number, s.Title, s.State, s.Relevance, s.Why)
	}
	r.steps.End(step, card.Done, result)
}

// setSimilar redacts other issues' titles, which come from the mirror as they were written.
func (r *run) setSimilar(similar []card.SimilarIssue) {
	for i, s := range similar {
		similar[i].Title, similar[i].Ending = r.redactor().Text(s.Title), r.redactor().Text(s.Ending)
		if s.Ending != "" && classify.Discloses(s.Title, s.Ending, r.Pack) != classify.NoDisclosure { // a comment may quote it
			similar[i].Ending = ""
		}
	}
	r.card.Similar = similar
}

// codeQuery is the whole report, with the issues whose fixes may show where this one's belongs.
func (r *run) codeQuery() suspect.Report {
	report := suspect.Report{Title: r.thread.Title, Body: r.whole().Body}
	if r.opts.Replay {
		report.AsOf = r.thread.CreatedAt
	}
	for _, n := range r.neighbours {
		report.Precedents = append(report.Precedents, suspect.Precedent(n))
	}
	return report
}

func (r *run) findFiles(ctx context.Context) {
	step := r.begin("files")
	if r.Code == nil {
		r.steps.End(step, card.Skipped, "no code to search")
		return
	}
	r.card.Commit = r.Code.Commit()
	r.card.Files = slices.DeleteFunc(r.Code.Rank(ctx, r.codeQuery()), func(f card.SuspectedFile) bool {
		return r.redactor().Text(f.Path) != f.Path // masked, it would name no file
	})
	strong := r.card.StrongSuspects()
	for _, f := range r.card.Files {
		for i, commit := range f.Commits {
			f.Commits[i].Subject = r.redactor().Text(commit.Subject)
		}
		step.Detail += fmt.Sprintf("%s (%s): %s\n", f.Path, f.Confidence, f.Why)
	}
	if len(strong) == 0 {
		r.steps.End(step, card.Done, "no strong suspect")
		return
	}
	r.card.Owners = r.Code.Owners(ctx, strong)
	r.steps.End(step, card.Done, strings.Join(strong, ", "))
}
