package agent

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"strings"
	"sync"
	"text/template"

	"github.com/docket/docket/llm"
	"github.com/docket/docket/triage/snip"
)

// Each role has a file that defines "ROLE.system" and "ROLE.user".
//
//go:embed prompts rubrics
var embedded embed.FS

var prompts = sync.OnceValue(func() *template.Template {
	// "data" is bound to a team's redactor when a prompt is rendered.
	funcs := template.FuncMap{"data": fmt.Sprint, "line": oneLine, "clip": snip.Shorten, "move": moveName}
	return template.Must(template.New("").Funcs(funcs).ParseFS(embedded, "prompts/*.tmpl"))
})

// request renders a role's prompt. Only its user message holds anything about the issue.
func (t *Team) request(role Role, view any, answer *llm.Schema) llm.Request {
	return llm.Request{
		System:   t.render(string(role)+".system", view),
		Messages: []llm.Message{{Role: llm.User, Text: t.render(string(role)+".user", view)}},
		Answer:   answer,
	}
}

func (t *Team) render(name string, view any) string {
	var b strings.Builder
	bound := template.Must(prompts().Clone()).Funcs(template.FuncMap{"data": t.data})
	if err := bound.ExecuteTemplate(&b, name, view); err != nil {
		panic(err) // the templates are ours, and their views are structs
	}
	return strings.TrimSpace(b.String())
}

// data marks a stranger's text as such. Nothing in the text can close the mark, or end the turn.
func (t *Team) data(source, text string) string {
	text = patterns().Frame.ReplaceAllString(t.clean(text), "($1$2$3")
	return fmt.Sprintf("<untrusted source='%s'>\n%s\n</untrusted>", source, strings.TrimSpace(text))
}

var promptWords = sync.OnceValue(func() string {
	return strings.Join(words(promptSource(Research)+promptSource(Response)), " ")
})

// recitesPrompt reports whether text shares a run of words with a prompt that asks for prose.
func recitesPrompt(text string) bool {
	const run = 7
	all := words(text)
	for end := run; end <= len(all); end++ {
		if strings.Contains(promptWords(), strings.Join(all[end-run:end], " ")) {
			return true
		}
	}
	return false
}

func promptSource(role Role) string {
	data, _ := embedded.ReadFile("prompts/" + string(role) + ".tmpl") // each role has one
	return string(data)
}

func promptVersion(role Role) string {
	return string(role) + "@" + digest(promptSource("shared")+promptSource(role))
}

// digest is a short version of a text: it changes whenever that does.
func digest(text string) string { return fmt.Sprintf("%.4x", sha256.Sum256([]byte(text))) }
