package agent

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/evidence/suspect"
	"github.com/docket/docket/triage/snip"
	"github.com/docket/docket/triage/thread"
)

const maxFileBytes = 1 << 20

// No error repeats what the model asked for, which would make an invented name look seen.
var (
	errNoFile   = errors.New("no such file")
	errNotText  = errors.New("not a text file of at most 1 MiB")
	errWithheld = errors.New("that issue is withheld")
)

// shelf is the repository as Research reads it: redacted, and with a record
// of what the model has been shown, against which its answer is checked.
type shelf struct {
	*Team
	Case

	mu       sync.Mutex
	files    map[string]string
	threads  map[int]thread.Thread
	excerpts map[string]string // by path: what was shown of a file
	opened   map[int]bool      // the issues whose text was shown
	listed   []int             // those whose title was
	shown    []string          // tool results
}

func newShelf(t *Team, c Case) *shelf {
	return &shelf{Team: t, Case: c, files: map[string]string{}, threads: map[int]thread.Thread{}, excerpts: map[string]string{}, opened: map[int]bool{}}
}

func (s *shelf) locked(f func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f()
}

// cleanPath forgives a leading "/" or "./", and the ":27" that models copy from
// the evidence. A path that climbs out stays invalid for an fs.FS.
func cleanPath(name string) string {
	return path.Clean(patterns().Line.ReplaceAllString(strings.TrimLeft(strings.TrimSpace(name), "/"), ""))
}

// file returns a whole file, redacted: a part of one may not show that it is inside a key.
func (s *shelf) file(name string) (text string, err error) {
	var ok bool
	if s.locked(func() { text, ok = s.files[name] }); ok {
		return text, nil
	}
	if s.Code == nil || !fs.ValidPath(name) {
		return "", errNoFile
	}
	info, err := fs.Stat(s.Code, name)
	if err != nil {
		return "", errNoFile
	}
	if info.IsDir() || info.Size() > maxFileBytes {
		return "", errNotText
	}
	data, err := fs.ReadFile(s.Code, name)
	if err != nil || slices.Contains(data, 0) {
		return "", errNotText
	}
	text = s.clean(string(data))
	s.locked(func() { s.files[name] = text })
	return text, nil
}

// excerpt shows up to so many lines of a file, from a little before line.
func (s *shelf) excerpt(name string, line, lines int) (string, error) {
	const bytesPerLine, longestLine = 50, 400
	text, err := s.file(name)
	if err != nil {
		return "", err
	}
	all := strings.Split(strings.TrimRight(text, "\n"), "\n")
	first := max(0, min(line, len(all))-1-lines/3)
	var numbered, bare strings.Builder
	next := first
	for ; next < min(len(all), first+lines) && (bare.Len() < lines*bytesPerLine || next < line); next++ {
		limit := longestLine
		if next < line-1 {
			limit = 2 * bytesPerLine // the lead-in must not crowd out the line that was asked for
		}
		fmt.Fprintf(&numbered, "%d %s\n", next+1, snip.Shorten(all[next], limit))
		bare.WriteString(snip.Shorten(all[next], limit) + "\n")
	}
	s.locked(func() { s.excerpts[name] += bare.String() })
	return fmt.Sprintf("%s, lines %d-%d of %d\n%s", name, first+1, next, len(all), &numbered), nil
}

// search finds lines of code or docs. It leaves out any that redacting the whole file would change.
func (s *shelf) search(ctx context.Context, text string, docs bool, limit int) []suspect.Match {
	if s.Code == nil {
		return nil
	}
	return slices.DeleteFunc(s.Code.Search(ctx, text, docs, limit), func(m suspect.Match) bool {
		file, err := s.file(m.Path)
		return err != nil || !strings.Contains(file, strings.Trim(visible(m.Text), "… \t"))
	})
}

// issue returns another issue with its last few comments, redacted.
func (s *shelf) issue(ctx context.Context, number int) (t thread.Thread, err error) {
	var ok bool
	if s.locked(func() { t, ok = s.threads[number] }); ok {
		return t, nil
	}
	if number <= 0 {
		return t, thread.ErrNotFound
	}
	if t, err = s.Issues.Thread(ctx, number); errors.Is(err, thread.ErrNotFound) {
		return t, thread.ErrNotFound
	} else if err != nil {
		return t, errors.New("the issue could not be read")
	}
	const lastComments = 10
	t.Title, t.Body, t.Comments = s.clean(t.Title), s.clean(t.Body), slices.Clone(t.Comments[max(0, len(t.Comments)-lastComments):])
	for i := range t.Comments {
		t.Comments[i].Body = s.clean(t.Comments[i].Body)
	}
	s.locked(func() { s.threads[number] = t })
	return t, nil
}

// open shows another issue in about limit bytes.
func (s *shelf) open(ctx context.Context, number, limit int) (string, error) {
	t, err := s.issue(ctx, number)
	if err != nil {
		return "", err
	}
	if s.mayDisclose(t.Title, t.Body) {
		return "", errWithheld
	}
	s.locked(func() { s.opened[number], s.listed = true, append(s.listed, number) })
	fromProject := func(c thread.Comment) bool { return c.Author.Maintainer }
	return fmt.Sprintf("#%d, %s\n%s", number, strings.TrimSpace(t.State()+" "+string(t.Reason)), s.condense(t, fromProject, limit)), nil
}

// leads opens the best of the rules' evidence, so that most research needs no tool call.
func (s *shelf) leads(ctx context.Context) string {
	const each, leadBytes, fileLines = 2, 700, 18
	var leads []string
	add := func(text string, err error) {
		if err == nil {
			leads = append(leads, s.sendable(text))
		}
	}
	for _, similar := range s.Card.Similar[:min(len(s.Card.Similar), each)] {
		if similar.Relevance != card.Weak {
			add(s.open(ctx, similar.Number, leadBytes))
		}
	}
	if s.isInquiry() {
		for _, m := range s.search(ctx, s.Thread.Title, true, each) {
			add(s.excerpt(m.Path, m.Line, fileLines))
		}
		return strings.Join(leads, "\n\n")
	}
	for _, file := range s.Card.Files[:min(len(s.Card.Files), each)] {
		if file.Line > 0 {
			add(s.excerpt(file.Path, file.Line, fileLines))
		}
	}
	return strings.Join(leads, "\n\n")
}

// facts is all that Research may cite, given the message that it started from.
func (s *shelf) facts(rubric Rubric, message string) checker {
	f := checker{s.Sources(s.Case, message+"\n"+strings.Join(s.shown, "\n")), rubric}
	for _, similar := range s.Card.Similar {
		f.Issues[similar.Number] = true
	}
	for _, number := range s.listed {
		f.Issues[number] = true
	}
	return f
}
