// Package scenario reads scripted conversations, plays them through the
// pipeline as the bot would, and checks what they expect. It writes nothing:
// the thread exists only in memory.
package scenario

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/docket/docket/fixtures"
	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/thread"
)

// maxEvents bounds a scenario, each event of which reads the whole thread again.
const maxEvents = 100

// Scenario is one file.
type Scenario struct {
	File   string // its path inside the folder, less ".json"
	Name   string
	Digest string // of the file

	repo   thread.Repo
	thread thread.Thread
	events []event
	wants  map[string]json.RawMessage // each expectation decodes its own value
}

// event is what wakes the bot. One that changes nothing is the issue's opening.
type event struct {
	Name        string  `json:"eventName"`
	Body        string  `json:"commentBody"`
	Author      string  `json:"commentAuthor"`
	Association string  `json:"commentAssociation"`
	IssueBody   *string `json:"issueBody"` // an edit of the report
}

// errForeign is JSON that was never meant as a scenario, such as a rubric.
var errForeign = errors.New(`it is not a scenario, which has an "issue", and "expected" or "expectations"`)

// Load reads a scenario file, or each .json file in and below a folder. It
// returns the files of other shapes as foreign. The error names the scenarios
// that are broken, and comes beside those that are not.
func Load(path string) (scenarios []*Scenario, foreign []string, err error) {
	if info, err := os.Stat(path); err != nil {
		return nil, nil, fmt.Errorf("read the scenarios: %w", err)
	} else if !info.IsDir() {
		s, err := load(filepath.Dir(path), filepath.Base(path))
		if err != nil {
			return nil, nil, err
		}
		return []*Scenario{s}, nil, nil
	}
	var broken error
	err = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("read the scenarios in %s: %w", path, err)
		case entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case entry.IsDir() || !strings.EqualFold(filepath.Ext(name), ".json"):
			return nil
		}
		switch s, err := load(path, name); {
		case errors.Is(err, errForeign):
			foreign = append(foreign, name)
		case err != nil:
			broken = errors.Join(broken, err)
		default:
			scenarios = append(scenarios, s)
		}
		return nil
	})
	err = errors.Join(err, broken)
	if err == nil && len(scenarios) == 0 {
		err = fmt.Errorf("%s holds no scenario: each is a .json file", path)
	}
	return scenarios, foreign, err
}

func load(dir, name string) (*Scenario, error) {
	path := filepath.Join(dir, name)
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	digest := fmt.Sprintf("%.8x", sha256.Sum256(data))
	data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // these decoders do not fail
	if isForeign(data) {
		return nil, fmt.Errorf("%s: %w", path, errForeign)
	}
	source, err := fixtures.Open(path)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	set, err := source.Read()
	if err != nil {
		return nil, err
	}
	s := &Scenario{File: strings.TrimSuffix(name, filepath.Ext(name)), Digest: digest}
	if err := s.parse(data, set); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

// isForeign reports whether data is JSON with no part of a scenario. With some part, it is a broken one.
func isForeign(data []byte) bool {
	var parts struct{ Issue, Expected, Expectations json.RawMessage }
	_ = json.Unmarshal(data, &parts) // a list has none
	return json.Valid(data) && parts.Issue == nil && parts.Expected == nil && parts.Expectations == nil
}

func (s *Scenario) parse(data []byte, set fixtures.Set) error {
	var file struct {
		Name                   string
		Events                 []event
		Expected, Expectations map[string]json.RawMessage
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return err
	}
	s.wants = map[string]json.RawMessage{}
	maps.Copy(s.wants, file.Expected)
	maps.Copy(s.wants, file.Expectations)
	maps.DeleteFunc(s.wants, func(_ string, want json.RawMessage) bool { return string(want) == "null" })
	switch {
	case len(set.Issues) != 1:
		return errors.New(`a scenario needs one "issue"`)
	case len(s.wants) == 0:
		return errors.New(`it expects nothing: add "expected" or "expectations"`)
	case len(file.Events) > maxEvents:
		return fmt.Errorf("it has over %d events: split it", maxEvents)
	}
	for i, e := range file.Events {
		kind, _, _ := strings.Cut(e.Name, ".")
		if !slices.Contains([]string{"", "issues", "issue_comment"}, kind) {
			return fmt.Errorf("event %d: eventName must be issues or issue_comment, found %.40q", i+1, e.Name)
		}
	}
	s.repo, s.thread = set.Repo, thread.New(set.Issues[0], set.Comments)
	if s.thread.Author.Is(thread.Ghost) { // the bot would have nobody to ask
		s.thread.Author.Login = "reporter"
	}
	s.Name, s.events = cmp.Or(file.Name, s.File), file.Events
	if len(s.events) == 0 {
		s.events = []event{{}}
	}
	return nil
}

// Category returns the category that the scenario expects, or "".
func (s *Scenario) Category() (name string) {
	for _, key := range slices.Sorted(maps.Keys(s.wants)) {
		k := specpack.Key(key)
		if k == "category" || k == "expectedcategory" {
			_ = json.Unmarshal(s.wants[key], &name) // Check reports a value of the wrong type
		}
	}
	return name
}
