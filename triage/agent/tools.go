package agent

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/snip"
)

// toolOutput is a tool's result: text for the model, and a line for the steps.
type toolOutput struct{ text, summary string }

func listing(lines []string, noun string) toolOutput {
	if len(lines) == 0 {
		return toolOutput{"nothing found", "nothing found"}
	}
	return toolOutput{strings.Join(lines, "\n"), card.Count(len(lines), noun) + ": " + lines[0]}
}

type (
	issueInput struct {
		Number int `json:"number"`
	}
	searchInput struct {
		Words string `json:"words"`
	}
	pathInput struct {
		Path string `json:"path"`
	}
	fileInput struct {
		Path string `json:"path"`
		Line int    `json:"line" jsonschema:"a line to show, or 0 for the top"`
	}
)

// tools are bound to one repository and only read. Each result is a few kilobytes at most.
func (r *reader) tools() []tool {
	tools := []tool{
		newTool("get_issue", "Read another issue of this repository.", r.getIssue),
		newTool("search_issues", "Find issues by plain words, with no query syntax.", r.searchIssues),
	}
	if r.Code == nil {
		return tools
	}
	return append(tools,
		newTool("search_code", "Find lines of source by an identifier, a message or plain words.", r.searchCode),
		newTool("search_docs", "Find passages of the documentation by plain words.", r.searchDocs),
		newTool("read_file", "Read 60 lines of a file.", r.readFile),
		newTool("list_directory", "List a directory; . is the root.", r.listDirectory),
		newTool("get_file_history", "List the latest commits to a file.", r.getFileHistory),
	)
}

const (
	maxHits    = 8
	maxWords   = 300 // bytes of a search
	hitBytes   = 160
	issueBytes = 2400
)

func (r *reader) getIssue(ctx context.Context, in issueInput) (toolOutput, error) {
	if in.Number == r.Thread.Number {
		return toolOutput{}, errors.New("that is the issue being triaged")
	}
	text, err := r.open(ctx, in.Number, issueBytes)
	heading, _, _ := strings.Cut(text, "\n\n")
	return toolOutput{text, strings.Replace(heading, "\nTitle", "", 1)}, err
}

func (r *reader) searchIssues(_ context.Context, in searchInput) (toolOutput, error) {
	var lines []string
	for _, hit := range r.Issues.Search(snip.Shorten(in.Words, maxWords), maxHits) {
		if hit.Number != r.Thread.Number {
			r.locked(func() { r.listed = append(r.listed, hit.Number) })
			lines = append(lines, r.row(hit.Number, hit.State, hit.Title))
		}
	}
	return listing(lines, "issue"), nil
}

func (r *reader) searchCode(ctx context.Context, in searchInput) (toolOutput, error) {
	var lines []string
	for _, m := range r.search(ctx, snip.Shorten(in.Words, maxWords), false, maxHits) {
		lines = append(lines, fmt.Sprintf("%s:%d %s", m.Path, m.Line, oneLine(m.Text, hitBytes)))
	}
	return listing(lines, "line"), nil
}

// searchDocs shows whole passages, since one line of prose answers little.
func (r *reader) searchDocs(ctx context.Context, in searchInput) (toolOutput, error) {
	const passages, lines = 3, 14
	var found []string
	for _, m := range r.search(ctx, snip.Shorten(in.Words, maxWords), true, passages) {
		if text, err := r.excerpt(m.Path, m.Line, lines); err == nil {
			found = append(found, text)
		}
	}
	return listing(found, "passage"), nil
}

func (r *reader) readFile(_ context.Context, in fileInput) (toolOutput, error) {
	text, err := r.excerpt(cleanPath(in.Path), in.Line, 60)
	return toolOutput{text, text}, err
}

func (r *reader) listDirectory(_ context.Context, in pathInput) (toolOutput, error) {
	const most = 80
	entries, err := fs.ReadDir(r.Code, cleanPath(in.Path))
	if err != nil {
		return toolOutput{}, errors.New("no such directory")
	}
	var names []string
	for _, entry := range entries[:min(len(entries), most)] {
		name := entry.Name()
		if entry.IsDir() {
			name += "/"
		}
		names = append(names, name)
	}
	if len(entries) > most {
		names = append(names, fmt.Sprintf("[%d more]", len(entries)-most))
	}
	return toolOutput{strings.Join(names, "\n"), card.Count(len(entries), "name")}, nil
}

func (r *reader) getFileHistory(ctx context.Context, in pathInput) (toolOutput, error) {
	name := cleanPath(in.Path)
	if !exists(r.Code, name) {
		return toolOutput{}, errNoFile
	}
	commits, err := r.Code.History(ctx, name, 5)
	if err != nil {
		return toolOutput{}, errors.New("the history could not be read")
	}
	var lines []string
	for _, c := range commits {
		lines = append(lines, fmt.Sprintf("%.10s %s %s", c.SHA, c.Date.Format(time.DateOnly), r.title(r.Case, c.Subject, hitBytes)))
	}
	return listing(lines, "commit"), nil
}

func exists(code Code, name string) bool {
	if code == nil || !fs.ValidPath(name) {
		return false
	}
	_, err := fs.Stat(code, name)
	return err == nil
}
