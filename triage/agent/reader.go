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
	errNoFile  = errors.New("no such file")
	errNotText = errors.New("not a text file of at most 1 MiB")
)

// reader is the repository as Research reads it: redacted, and with a record
// of what the model has been shown, against which its answer is checked.
type reader struct {
	*Team
	Case
	vulnerabilities []int // the issues that a maintainer has called so

	mu       sync.Mutex
	files    map[string]string
	threads  map[int]func() (thread.Thread, error)
	excerpts map[string]string // by path: what was shown of a file
	opened   map[int]bool      // the issues whose text was shown
	listed   []int             // those whose title was
	shown    []string          // tool results
}

func newReader(t *Team, c Case) *reader {
	return &reader{Team: t, Case: c, files: map[string]string{}, threads: map[int]func() (thread.Thread, error){}, excerpts: map[string]string{}, opened: map[int]bool{}}
}

func (r *reader) locked(f func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	f()
}

// cleanPath forgives a leading "/" or "./", and the ":27" that models copy from
// the evidence. A path that climbs out stays invalid for an fs.FS.
func cleanPath(name string) string {
	return path.Clean(patterns().Line.ReplaceAllString(strings.TrimLeft(strings.TrimSpace(name), "/"), ""))
}

// file returns a whole file, redacted. Redacting only an excerpt would miss a key that starts above it.
func (r *reader) file(name string) (text string, err error) {
	var known bool
	r.locked(func() { text, known = r.files[name] })
	if known {
		return text, nil
	}
	if r.Code == nil || !fs.ValidPath(name) {
		return "", errNoFile
	}
	info, err := fs.Stat(r.Code, name)
	if err != nil {
		return "", errNoFile
	}
	if info.IsDir() || info.Size() > maxFileBytes {
		return "", errNotText
	}
	data, err := fs.ReadFile(r.Code, name)
	if err != nil || slices.Contains(data, 0) {
		return "", errNotText
	}
	text = r.clean(string(data))
	r.locked(func() { r.files[name] = text })
	return text, nil
}

// excerpt shows up to so many lines of a file, from a little before line.
func (r *reader) excerpt(name string, line, lines int) (string, error) {
	const bytesPerLine, longestLine = 50, 400
	text, err := r.file(name)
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
	r.locked(func() { r.excerpts[name] += bare.String() })
	return fmt.Sprintf("%s, lines %d-%d of %d\n%s", name, first+1, next, len(all), &numbered), nil
}

// search finds lines of code or docs. It leaves out any that redacting the whole file would change.
func (r *reader) search(ctx context.Context, text string, docs bool, limit int) []suspect.Match {
	if r.Code == nil {
		return nil
	}
	return slices.DeleteFunc(r.Code.Search(ctx, text, docs, limit), func(m suspect.Match) bool {
		file, err := r.file(m.Path)
		return err != nil || !strings.Contains(file, strings.Trim(visible(m.Text), "… \t"))
	})
}

// issue returns another issue as it was written. Each is fetched once.
func (r *reader) issue(ctx context.Context, number int) (thread.Thread, error) {
	if number <= 0 {
		return thread.Thread{}, thread.ErrNotFound
	}
	var fetch func() (thread.Thread, error)
	r.locked(func() {
		if r.threads[number] == nil {
			r.threads[number] = sync.OnceValues(func() (thread.Thread, error) { return r.Issues.Thread(ctx, number) })
		}
		fetch = r.threads[number]
	})
	t, err := fetch()
	if errors.Is(err, thread.ErrNotFound) {
		return t, thread.ErrNotFound
	}
	if err != nil {
		return t, errors.New("the issue could not be read")
	}
	return t, nil
}

// open shows another issue and its last few comments, redacted, in about limit bytes.
func (r *reader) open(ctx context.Context, number, limit int) (string, error) {
	t, err := r.issue(ctx, number)
	if err != nil {
		return "", err
	}
	if r.withholds(t.Issue) {
		return "", ErrWithheld
	}
	lastComments := max(10, limit/240)
	t.Replies = len(t.Comments)
	t.Comments = t.Comments[max(0, len(t.Comments)-lastComments):]
	t = t.MapText(r.clean)
	r.locked(func() { r.opened[number], r.listed = true, append(r.listed, number) })
	fromProject := func(c thread.Comment) bool { return c.Author.Maintainer }
	return fmt.Sprintf("#%d, %s\n%s", number, strings.TrimSpace(t.State()+" "+string(t.Reason)), r.condense(t, fromProject, limit, max(commentBytes, limit/4))), nil
}

// row is an issue in a list.
func (r *reader) row(number int, standing, title string) string {
	return fmt.Sprintf("#%d (%s) %s", number, standing, r.title(r.Case, title, hitBytes))
}

// openBest opens the best of the rules' evidence, so that most research needs no tool call.
func (r *reader) openBest(ctx context.Context) string {
	const each, leadBytes, fileLines = 2, 700, 18
	var leads []string
	add := func(text string, err error) {
		if err == nil {
			leads = append(leads, r.sendable(text))
		}
	}
	for _, similar := range r.Card.Similar[:min(len(r.Card.Similar), each)] {
		if similar.Relevance != card.Weak {
			add(r.open(ctx, similar.Number, leadBytes))
		}
	}
	if r.isInquiry() {
		for _, m := range r.search(ctx, r.Thread.Title, true, each) {
			add(r.excerpt(m.Path, m.Line, fileLines))
		}
		return strings.Join(leads, "\n\n")
	}
	for _, file := range r.Card.Files[:min(len(r.Card.Files), each)] {
		if file.Line > 0 {
			add(r.excerpt(file.Path, file.Line, fileLines))
		}
	}
	return strings.Join(leads, "\n\n")
}

// checker holds Research to what it was shown, given the message that it started from.
func (r *reader) checker(rubric Rubric, message string) checker {
	f := checker{r.Sources(r.Case, message+"\n"+strings.Join(r.shown, "\n")), rubric}
	for _, similar := range r.Card.Similar {
		f.Issues[similar.Number] = true
	}
	for _, number := range r.listed {
		f.Issues[number] = true
	}
	return f
}
