package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/docket/docket/internal/queue"
	"github.com/docket/docket/llm"
	"github.com/docket/docket/specpack"
)

// File is the user's config.yaml.
type File struct {
	Repos   []string             `yaml:"repos"`  // worked as one queue
	Model   string               `yaml:"model"`  // the default, unless OPENAI_MODEL names one
	Models  []string             `yaml:"models"` // offered in the console
	Prices  map[string]llm.Price `yaml:"prices"`
	Queues  []queue.Queue        `yaml:"queues"`
	Replies []specpack.Reply     `yaml:"replies"`
	// Keybindings are the only commands that docket runs for a file, so no other file may hold them.
	Keybindings []Keybinding `yaml:"keybindings"`
	// AheadCap is the most, in US dollars, that drafting ahead may spend while the console is open.
	AheadCap float64 `yaml:"ahead_cap"`
}

// Load reads config.yaml, or config.yml, from dir. Without one, the defaults apply.
func Load(dir string) (File, error) {
	file := File{AheadCap: 0.25}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return file, err
	}
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool {
		return !strings.EqualFold(e.Name(), "config.yaml") && !strings.EqualFold(e.Name(), "config.yml")
	})
	if len(entries) == 0 {
		return file, nil
	}
	if len(entries) > 1 {
		return file, fmt.Errorf("%s holds both %s and %s: keep one", dir, entries[0].Name(), entries[1].Name())
	}
	path := filepath.Join(dir, entries[0].Name())
	data, err := os.ReadFile(path)
	if err == nil {
		err = file.decode(data)
	}
	if err != nil {
		return file, fmt.Errorf("%s: %w", path, err)
	}
	return file, nil
}

func (f *File) decode(data []byte) error {
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	if err := decoder.Decode(f); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	var second any
	if err := decoder.Decode(&second); second != nil || err != nil && !errors.Is(err, io.EOF) {
		return errors.New(`it holds a second YAML document: remove the "---" and merge the two`)
	}
	if f.AheadCap < 0 {
		return errors.New("ahead_cap must be 0 or more")
	}
	if slices.ContainsFunc(f.Replies, func(r specpack.Reply) bool { return r.Name == "" }) {
		return errors.New("each reply needs a name")
	}
	for _, k := range f.Keybindings {
		if err := k.check(); err != nil {
			return err
		}
	}
	for _, q := range f.Queues {
		if q.Name == "" {
			return fmt.Errorf("the queue with filter %q needs a name", q.Filter)
		}
		if _, err := queue.ParseFilter(q.Filter); err != nil {
			return fmt.Errorf("queue %q: %w", q.Name, err)
		}
	}
	return nil
}
