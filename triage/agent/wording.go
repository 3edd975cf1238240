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
func (t *turn) vetWording(ctx context.Context, a responseAnswer, job commission, f checker, earlier string) card.Wording {
	const mostSteps = 5
	around := courtesy
	around.mayAsk = job.Instruction != ""
	vet := func(part, text string, as form) string {
		if !job.Wants(part) {
			return "" // a partial answer has not met the schema yet
		}
		return t.checked(ctx, part, text, as, f)
	}
	w := card.Wording{
		Opening: vet("opening", a.Opening, around), Summary: vet("summary", a.Summary, statement),
		Answer: vet("answer", a.Answer, statement), Closing: vet("closing", a.Closing, around),
	}
	if w.Answer != "" {
		w.Source = job.Findings.Source.Path
	}
	for _, step := range a.NextSteps {
		if step = vet("next_steps", step, statement); step != "" && len(w.NextSteps) < mostSteps && !slices.Contains(w.NextSteps, step) {
			w.NextSteps = append(w.NextSteps, step)
		}
	}
	if slices.Contains(w.NextSteps, w.Summary) {
		w.Summary = ""
		t.remove("summary", Repeats)
	}
	if job.Wants("questions") {
		w.Questions = t.vetQuestions(ctx, a.Questions, job, f, earlier)
	}
	return w
}

// vetQuestions keeps one question for each field that the rules chose, in their order, and then any extra ones.
func (t *turn) vetQuestions(ctx context.Context, offered []askedQuestion, job commission, f checker, earlier string) (kept []card.Question) {
	var slots []card.Question
	for _, field := range job.Card.Turn.Asked {
		slots = append(slots, card.Question{Field: field})
	}
	if job.Instruction != "" {
		slots = append(slots, card.Question{}, card.Question{}) // an extra one has no field
	}
	for _, q := range offered {
		slot := slices.IndexFunc(slots, func(s card.Question) bool { return s.Text == "" && cmp.Or(s.Field, extraField) == q.Field })
		text := t.checked(ctx, "a question", q.Text, question, f)
		switch {
		case text == "":
		case slot < 0 || slices.ContainsFunc(slots, func(s card.Question) bool { return s.Text == text }):
			t.remove("a question", Questions)
		case f.rubric.enforces(Repeats) && repeats(text, earlier):
			t.remove("a question", Repeats)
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

func isBlank(w card.Wording) bool { return reflect.ValueOf(w).IsZero() }

func describe(w card.Wording) string {
	switch {
	case isBlank(w):
		return "nothing usable"
	case len(w.Questions) > 0:
		return card.Count(len(w.Questions), "question")
	case w.Source != "":
		return "an answer from " + w.Source
	case len(w.NextSteps) > 0:
		return fmt.Sprintf("a brief with %s", card.Count(len(w.NextSteps), "next step"))
	}
	return cmp.Or(w.Summary, w.Opening, w.Closing)
}

// encodeWording is checked wording in the form in which Response wrote it.
func encodeWording(w card.Wording) string {
	a := responseAnswer{Opening: w.Opening, Summary: w.Summary, Answer: w.Answer, NextSteps: w.NextSteps, Closing: w.Closing}
	for _, q := range w.Questions {
		a.Questions = append(a.Questions, askedQuestion{cmp.Or(q.Field, extraField), q.Text})
	}
	data, _ := json.Marshal(a) // strings always encode
	return string(data)
}
