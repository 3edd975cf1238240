package agent

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/docket/docket/triage/vet"
)

// Rubrics holds the standard for each agent's output. The Critic and eval share it.
type Rubrics struct{ Triage, Research, Response Rubric }

// Rubric is the standard for one agent's output.
type Rubric struct {
	Pass     float64     `yaml:"pass"` // out of 10
	Checks   []vet.Check `yaml:"checks"`
	Criteria []Criterion `yaml:"criteria"`
}

// Criterion is one thing that a model marks.
type Criterion struct {
	Name     string  `yaml:"name"`
	Weight   float64 `yaml:"weight"`
	Question string  `yaml:"question"`
}

// Judged lists the roles that have a rubric.
func Judged() []Role { return []Role{Triage, Research, Response} }

// For returns a role's rubric, or nil if it has none.
func (r *Rubrics) For(role Role) *Rubric {
	switch role {
	case Triage:
		return &r.Triage
	case Research:
		return &r.Research
	case Response:
		return &r.Response
	}
	return nil
}

// Version identifies the prompts together with these rubrics, which may be the user's.
func (r Rubrics) Version() string {
	return digest(fmt.Sprint(promptVersion(Triage), promptVersion(Research), promptVersion(Response), promptVersion(Critic), r))
}

// LoadRubrics reads the built-in rubrics. Each is replaced by ROLE.yaml in override, if that has one.
func LoadRubrics(override fs.FS) (Rubrics, error) {
	var rubrics Rubrics
	for _, role := range Judged() {
		name := string(role) + ".yaml"
		data, err := []byte(nil), fs.ErrNotExist
		if override != nil {
			data, err = fs.ReadFile(override, name)
		}
		if errors.Is(err, fs.ErrNotExist) {
			data, err = embedded.ReadFile("rubrics/" + name)
		}
		if err == nil {
			err = rubrics.For(role).parse(data)
		}
		if err != nil {
			return Rubrics{}, fmt.Errorf("rubric %s: %w", name, err)
		}
	}
	return rubrics, nil
}

// UnusedRubrics names the files in override that look like rubrics, and that LoadRubrics does not read.
func UnusedRubrics(override fs.FS) []string {
	names, _ := fs.Glob(override, "*") // the pattern is sound
	return slices.DeleteFunc(names, func(name string) bool {
		read := slices.Contains(Judged(), Role(strings.TrimSuffix(name, ".yaml")))
		return read || !slices.Contains([]string{".json", ".yaml", ".yml"}, path.Ext(name))
	})
}

func (r *Rubric) parse(data []byte) error {
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	if err := decoder.Decode(r); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if len(r.Criteria) == 0 {
		return errors.New("list at least one item under criteria")
	}
	if !(r.Pass > 0 && r.Pass <= fullMarks) {
		return fmt.Errorf("pass must be above 0 and at most %d", fullMarks)
	}
	known := append(vet.Checks(), Quotes, Questions, Moves, Repeats, Echoes, Length)
	for _, check := range r.Checks {
		if !slices.Contains(known, check) {
			return fmt.Errorf("there is no check %q: choose from %v", check, known)
		}
	}
	name := regexp.MustCompile(`^[a-z][a-z0-9_]*$`)
	for i, c := range r.Criteria {
		again := slices.ContainsFunc(r.Criteria[:i], func(earlier Criterion) bool { return earlier.Name == c.Name })
		if again || !name.MatchString(c.Name) || !(c.Weight > 0) || c.Question == "" {
			return fmt.Errorf("criterion %d needs a name of its own in snake case, a weight above 0 and a question", i+1)
		}
	}
	return nil
}

// enforces reports whether what fails a check is removed. No rubric can turn off the safety checks.
func (r Rubric) enforces(check vet.Check) bool {
	return !slices.Contains(optionalChecks, check) || slices.Contains(r.Checks, check)
}
