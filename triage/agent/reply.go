package agent

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/markdown"
	"github.com/docket/docket/triage/phrase"
	"github.com/docket/docket/triage/snip"
	"github.com/docket/docket/triage/turn"
)

// The reason comes first, so that the move follows from it. The words come last, and stream.
type responseAnswer struct {
	Reason     string          `json:"reason"`
	Move       string          `json:"move"`
	Confidence card.Confidence `json:"confidence"`
	AsksFor    []string        `json:"asks_for"`
	Reply      string          `json:"reply"`
	Summary    string          `json:"summary"`
}

// otherField is what a model calls a question that no field of the checklist covers.
const otherField = "other"

// moveName is what a model calls a purpose.
func moveName(p card.Purpose) string { return cmp.Or(string(p), "nothing") }

// isReply reports whether a comment with this purpose is written whole. A brief or an escalation takes only a summary.
func isReply(p card.Purpose) bool { return p != "" && p != card.ToBrief && p != card.ToEscalate }

// replyChecker lets a reply draw on the instruction, on maintainers' earlier
// replies, and on the issues that the moves point to.
func (t *Team) replyChecker(job task, prompt string) checker {
	check := checker{t.Sources(job.Case, prompt), t.Rubrics.Response}
	check.Maintained += "\n" + job.Instruction
	for _, precedent := range job.Findings.Precedents {
		check.Maintained += "\n" + precedent.Reply
	}
	check.allowIssuesIn(job.Instruction)
	for _, move := range job.Moves {
		check.allowIssuesIn(strings.Join(pointersOf(move), " "))
	}
	return check
}

// checkReply keeps what passes the rule checks, and reports whether that is
// anything. A move goes with its words: if those fail, the rules' move stands.
func (w *worker) checkReply(ctx context.Context, a responseAnswer, job task, check checker) (card.Reply, bool) {
	var reply card.Reply
	if job.Summarises() {
		reply.Summary = w.checked(ctx, "summary", snip.Flat(a.Summary), statement, check)
	}
	chosen := job.chosen(a)
	move := job.Moves[chosen]
	if isReply(move.Draft.Purpose) {
		reply.Body = w.checkBody(ctx, a.Reply, move, job, check)
		if reply.Body == "" {
			return reply, reply.Summary != ""
		}
	}
	reply.Purpose, reply.Confidence = move.Draft.Purpose, a.Confidence
	reply.Reason = w.checked(ctx, "reason", snip.Flat(a.Reason), remark, check)
	reply.Taken = chosen == 0 || job.Instruction != "" || isSureEnough(reply, job.Unattended)
	switch reply.Purpose {
	case card.ToAsk:
		reply.Asked = askedFields(a.AsksFor, move, job.Card.Completeness.Missing)
	case card.ToAnswer:
		reply.Source = job.Findings.Source.Path
	}
	return reply, job.Chooses() || reply.Body+reply.Summary != ""
}

// chosen is the index of an answer's move. One that names none makes the rules'.
func (job task) chosen(a responseAnswer) int {
	return max(0, slices.IndexFunc(job.Moves, func(m card.Move) bool { return moveName(m.Draft.Purpose) == a.Move }))
}

// failsToAsk reports a reply that would leave the issue waiting for an answer to
// nothing. Requests are known only in English, and an instruction may want none.
func (job task) failsToAsk(a responseAnswer) bool {
	mustAsk := job.Moves[job.chosen(a)].Draft.Purpose == card.ToAsk && job.Findings.Language == "en" && job.Instruction == ""
	return mustAsk && a.Reply != "" && !turn.Asks(a.Reply)
}

// isSureEnough reports whether a move may replace the rules'. Speaking unattended takes the most.
func isSureEnough(r card.Reply, unattended bool) bool {
	return r.Confidence == card.High || r.Confidence == card.Medium && (r.Purpose == "" || !unattended)
}

// checkBody returns a reply's Markdown, or "" if it fails a check.
func (w *worker) checkBody(ctx context.Context, body string, move card.Move, job task, check checker) string {
	body = w.checked(ctx, "reply", strings.TrimSpace(body), wholeReply, check)
	pointers := pointersOf(move)
	switch {
	case body == "":
	case len(pointers) > 0 && job.Instruction == "" && !slices.ContainsFunc(pointers, func(p string) bool { return strings.Contains(body, p) }):
		w.remove("reply", Moves)
	case check.rubric.enforces(Repeats) && job.repeatedQuestion(body) != "":
		w.remove("reply", Repeats)
	default:
		return strings.TrimSpace(body + "\n" + markdown.Closer(body))
	}
	return ""
}

// askedFields is the missing fields that a reply says it asks for. If it does not say, they are the move's.
func askedFields(named []string, move card.Move, missing []string) (fields []string) {
	if len(named) == 0 {
		return move.Asked
	}
	for _, name := range named {
		if slices.Contains(missing, name) && !slices.Contains(fields, name) {
			fields = append(fields, name)
		}
	}
	return fields
}

// repeatedQuestion returns a question in text that docket has already asked word for word, if there is one.
func (c Case) repeatedQuestion(text string) string {
	var earlier strings.Builder
	for _, post := range c.Posts {
		earlier.WriteString(strings.Join(words(post.Text), " ") + "\n")
	}
	for _, s := range phrase.Sentences(text, 0, len(text)) {
		question := text[s.Start:s.End]
		if s.IsQuestion() && strings.Contains(earlier.String(), strings.Join(words(question), " ")) {
			return question
		}
	}
	return ""
}

// pointersOf returns the issues or links that are the point of a move. Its reply must name one.
func pointersOf(move card.Move) []string {
	switch move.Draft.Purpose {
	case card.ToDuplicate, card.ToFixed, card.ToRedirect:
		return patterns().Pointer.FindAllString(move.Draft.Body, -1)
	}
	return nil
}
