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

// finding is a tool's result: text for the model, and a line for the steps.
type finding struct{ text, summary string }

func listing(lines []string, noun string) finding {
	if len(lines) == 0 {
		return finding{"nothing found", "nothing found"}
	}
	return finding{strings.Join(lines, "\n"), card.Count(len(lines), noun) + ": " + lines[0]}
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
func (s *shelf) tools() []tool {
	tools := []tool{
		newTool("get_issue", "Read another issue of this repository.", s.getIssue),
		newTool("search_issues", "Find issues by plain words, with no query syntax.", s.searchIssues),
	}
	if s.Code == nil {
		return tools
	}
	return append(tools,
		newTool("search_code", "Find lines of source by an identifier, a message or plain words.", s.searchCode),
		newTool("search_docs", "Find passages of the documentation by plain words.", s.searchDocs),
		newTool("read_file", "Read 60 lines of a file.", s.readFile),
		newTool("list_directory", "List a directory; . is the root.", s.listDirectory),
		newTool("get_file_history", "List the latest commits to a file.", s.getFileHistory),
	)
}

const (
	maxHits    = 8
	maxWords   = 300 // bytes of a search
	hitBytes   = 160
	issueBytes = 2400
)

func (s *shelf) getIssue(ctx context.Context, in issueInput) (finding, error) {
	if in.Number == s.Thread.Number {
		return finding{}, errors.New("that is the issue being triaged")
	}
	text, err := s.open(ctx, in.Number, issueBytes)
	heading, _, _ := strings.Cut(text, "\n\n")
	return finding{text, strings.Replace(heading, "\nTitle", "", 1)}, err
}

func (s *shelf) searchIssues(_ context.Context, in searchInput) (finding, error) {
	var lines []string
	for _, hit := range s.Issues.Search(snip.Shorten(in.Words, maxWords), maxHits) {
		if hit.Number != s.Thread.Number {
			s.locked(func() { s.listed = append(s.listed, hit.Number) })
			lines = append(lines, fmt.Sprintf("#%d (%s) %s", hit.Number, hit.State, s.title(s.Case, hit.Title, hitBytes)))
		}
	}
	return listing(lines, "issue"), nil
}

func (s *shelf) searchCode(ctx context.Context, in searchInput) (finding, error) {
	var lines []string
	for _, m := range s.search(ctx, snip.Shorten(in.Words, maxWords), false, maxHits) {
		lines = append(lines, fmt.Sprintf("%s:%d %s", m.Path, m.Line, oneLine(m.Text, hitBytes)))
	}
	return listing(lines, "line"), nil
}

// searchDocs shows whole passages, since one line of prose answers little.
func (s *shelf) searchDocs(ctx context.Context, in searchInput) (finding, error) {
	const passages, lines = 3, 14
	var found []string
	for _, m := range s.search(ctx, snip.Shorten(in.Words, maxWords), true, passages) {
		if text, err := s.excerpt(m.Path, m.Line, lines); err == nil {
			found = append(found, text)
		}
	}
	return listing(found, "passage"), nil
}

func (s *shelf) readFile(_ context.Context, in fileInput) (finding, error) {
	text, err := s.excerpt(cleanPath(in.Path), in.Line, 60)
	return finding{text, text}, err
}

func (s *shelf) listDirectory(_ context.Context, in pathInput) (finding, error) {
	const most = 80
	entries, err := fs.ReadDir(s.Code, cleanPath(in.Path))
	if err != nil {
		return finding{}, errors.New("no such directory")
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
	return finding{strings.Join(names, "\n"), card.Count(len(entries), "name")}, nil
}

func (s *shelf) getFileHistory(ctx context.Context, in pathInput) (finding, error) {
	name := cleanPath(in.Path)
	if !exists(s.Code, name) {
		return finding{}, errNoFile
	}
	commits, err := s.Code.History(ctx, name, 5)
	if err != nil {
		return finding{}, errors.New("the history could not be read")
	}
	var lines []string
	for _, c := range commits {
		lines = append(lines, fmt.Sprintf("%.10s %s %s", c.SHA, c.Date.Format(time.DateOnly), s.title(s.Case, c.Subject, hitBytes)))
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
