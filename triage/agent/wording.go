package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/snip"
)

// vetWording keeps the parts of an answer that pass the rule checks.
func (w *worker) vetWording(ctx context.Context, a responseAnswer, job commission, f checker, earlier string) card.Wording {
	const mostSteps = 5
	around := courtesy
	around.mayAsk = job.Instruction != ""
	vet := func(part, text string, as form) string {
		if !job.Wants(part) {
			return "" // a partial answer has not met the schema yet
		}
		return w.checked(ctx, part, text, as, f)
	}
	out := card.Wording{
		Opening: vet("opening", a.Opening, around), Summary: vet("summary", a.Summary, statement),
		Answer: vet("answer", a.Answer, statement), Closing: vet("closing", a.Closing, around),
	}
	if out.Answer != "" {
		out.Source = job.Findings.Source.Path
	}
	for _, step := range a.NextSteps {
		if step = vet("next_steps", step, statement); step != "" && len(out.NextSteps) < mostSteps && !slices.Contains(out.NextSteps, step) {
			out.NextSteps = append(out.NextSteps, step)
		}
	}
	if slices.Contains(out.NextSteps, out.Summary) {
		out.Summary = ""
		w.remove("summary", Repeats)
	}
	if job.Wants("questions") {
		out.Questions = w.vetQuestions(ctx, a.Questions, job, f, earlier)
	}
	return out
}

// vetQuestions keeps one question for each field that the rules chose, in their order, and then any extra ones.
func (w *worker) vetQuestions(ctx context.Context, offered []askedQuestion, job commission, f checker, earlier string) (kept []card.Question) {
	var slots []card.Question
	for _, field := range job.Card.Turn.Asked {
		slots = append(slots, card.Question{Field: field})
	}
	if job.Instruction != "" {
		slots = append(slots, card.Question{}, card.Question{}) // an extra one has no field
	}
	for _, q := range offered {
		slot := slices.IndexFunc(slots, func(s card.Question) bool { return s.Text == "" && cmp.Or(s.Field, extraField) == q.Field })
		text := w.checked(ctx, "a question", q.Text, question, f)
		switch {
		case text == "":
		case slot < 0 || slices.ContainsFunc(slots, func(s card.Question) bool { return s.Text == text }):
			w.remove("a question", Questions)
		case f.rubric.enforces(Repeats) && repeats(text, earlier):
			w.remove("a question", Repeats)
		default:
			slots[slot].Text = text
		}
	}
	for _, q := range slots {
		if q.Text != "" {
			kept = append(kept, q)
		}
	}
	return kept
}

// earlierWords is what has lately been said in the thread, reduced to its words.
func (c Case) earlierWords() string {
	const lastComments, longestComment = 50, 4000
	var b strings.Builder
	for _, comment := range c.Thread.Comments[max(0, len(c.Thread.Comments)-lastComments):] {
		b.WriteString(strings.Join(words(snip.Shorten(comment.Body, longestComment)), " ") + "\n")
	}
	return b.String()
}

func repeats(question, earlier string) bool {
	return strings.Contains(earlier, strings.Join(words(question), " "))
}

func isBlank(out card.Wording) bool { return reflect.ValueOf(out).IsZero() }

func describe(out card.Wording) string {
	switch {
	case isBlank(out):
		return "nothing usable"
	case len(out.Questions) > 0:
		return card.Count(len(out.Questions), "question")
	case out.Source != "":
		return "an answer from " + out.Source
	case len(out.NextSteps) > 0:
		return fmt.Sprintf("a brief with %s", card.Count(len(out.NextSteps), "next step"))
	}
	return cmp.Or(out.Summary, out.Opening, out.Closing)
}

// encodeWording is checked wording in the form in which Response wrote it.
func encodeWording(out card.Wording) string {
	a := responseAnswer{Opening: out.Opening, Summary: out.Summary, Answer: out.Answer, NextSteps: out.NextSteps, Closing: out.Closing}
	for _, q := range out.Questions {
		a.Questions = append(a.Questions, askedQuestion{cmp.Or(q.Field, extraField), q.Text})
	}
	data, _ := json.Marshal(a) // strings always encode
	return string(data)
}
