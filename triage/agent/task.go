package agent

import (
	"slices"

	"github.com/docket/docket/llm"
	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/card"
)

// task is what Response is asked, as its prompt sees it.
type task struct {
	Case
	Request
	Findings                       Findings
	Playbook, Transcript, Evidence string
}

func (t *Team) newTask(c Case, f Findings, r Request) task {
	const threadBytes, draftBytes, templateBytes = 4000, 2000, 300
	r.Instruction, r.Current = t.clean(r.Instruction), shrink(c.sendable(t.clean(r.Current)), draftBytes)
	r.Moves = slices.Clone(r.Moves)
	for i, move := range r.Moves {
		r.Moves[i].Why = oneLine(c.sendable(t.clean(move.Why)), templateBytes/2)
		r.Moves[i].Draft.Body = oneLine(c.sendable(t.clean(move.Draft.Body)), templateBytes)
	}
	job := task{
		Case: c, Request: r, Findings: f, Playbook: t.clean(c.category().Playbook), Transcript: c.transcript(threadBytes),
		Evidence: checklist(c.Card.Completeness) + t.ranked(c, false),
	}
	if f.Hypothesis != "" {
		job.Evidence += "Possible cause: " + f.Hypothesis
	}
	return job
}

// Chooses reports whether there is more than one move.
func (job task) Chooses() bool { return len(job.Moves) > 1 }

// Replies reports whether some move is a comment to the reporter.
func (job task) Replies() bool {
	return slices.ContainsFunc(job.Moves, func(m card.Move) bool { return isReply(m.Draft.Purpose) })
}

// Summarises reports whether there is a brief or an escalation to lead.
func (job task) Summarises() bool {
	asking := job.Card.Decision == card.Ask && !job.Chooses()
	return job.Card.Brief != "" && !asking || job.Card.Decision == card.Escalate
}

// Offers reports whether a move has this purpose.
func (job task) Offers(purpose card.Purpose) bool {
	return slices.ContainsFunc(job.Moves, func(m card.Move) bool { return m.Draft.Purpose == purpose })
}

// Missing lists the fields that a question may ask for.
func (job task) Missing() (fields []specpack.Field) {
	for _, name := range job.Card.Completeness.Missing {
		if field, ok := job.category().Checklist.Field(name); ok {
			fields = append(fields, field)
		}
	}
	return fields
}

func (job task) schema() *llm.Schema {
	var moves, unwanted []string
	for _, move := range job.Moves {
		moves = append(moves, moveName(move.Draft.Purpose))
	}
	if !job.Chooses() {
		unwanted = append(unwanted, "reason", "move", "confidence")
	}
	if !job.Offers(card.ToAsk) {
		unwanted = append(unwanted, "asks_for")
	}
	if !job.Replies() {
		unwanted = append(unwanted, "reply")
	}
	if !job.Summarises() {
		unwanted = append(unwanted, "summary")
	}
	return llm.SchemaFor[responseAnswer](string(Response), llm.Without(unwanted...),
		llm.Enum("move", moves...), llm.Enum("confidence", card.High, card.Medium, card.Low),
		llm.Enum("asks_for", append(slices.Clone(job.Card.Completeness.Missing), otherField)...))
}
