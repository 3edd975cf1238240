package agent

import (
	"context"
	"errors"
	"strings"

	"github.com/docket/docket/llm"
	"github.com/docket/docket/triage/snip"
)

type summaryAnswer struct {
	Points   []string `json:"points"`
	Standing string   `json:"standing"`
}

// Summarise sums up a thread for a maintainer to read, as a Markdown list. It makes one model call.
func (t *Team) Summarise(ctx context.Context, c Case) (string, error) {
	const threadBytes = 24000
	if c.IsWithheld() {
		return "", errors.New("this may describe a vulnerability, so no model reads it")
	}
	request := t.request(Summary, struct {
		Case
		Transcript string
	}{c, c.transcript(threadBytes)}, llm.SchemaFor[summaryAnswer](string(Summary)))
	w := t.start(Summary, t.Model, &problems{})
	var answer summaryAnswer
	if _, err := w.ask(ctx, request, &answer); err != nil {
		w.fail(err, "there is no summary")
		return "", err
	}
	check := checker{t.Sources(c, request.Messages[0].Text), t.Rubrics.Research}
	check.Maintained += "\n" + check.Evidence // it is never posted, and tells what people said
	check.allowIssuesIn(check.Evidence)
	var list strings.Builder
	for _, point := range append([]string{answer.Standing}, answer.Points...) {
		point = w.checked(ctx, "a point", snip.Flat(point), statement, check)
		if point != "" {
			list.WriteString("- " + point + "\n")
		}
	}
	w.done(list.String())
	if list.Len() == 0 {
		return "", errors.New("the model gave no summary that passes the rule checks")
	}
	return list.String(), nil
}
