package eval

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Dir is a folder of results. Its files are private to the user, as titles may be.
type Dir string

// SummaryFile is the path of the latest run's summary.
func (d Dir) SummaryFile() string { return filepath.Join(string(d), "eval_summary.json") }

func (d Dir) history() string      { return filepath.Join(string(d), "history.jsonl") }
func (d Dir) runs() string         { return filepath.Join(string(d), "runs") }
func (d Dir) run(id string) string { return filepath.Join(d.runs(), filepath.Base(id)+".json") }

func (d Dir) save(s Summary) error {
	whole, err := json.MarshalIndent(s, "", "  ")
	if err != nil {
		return err
	}
	for _, path := range []string{d.run(s.ID), d.SummaryFile()} {
		if err := os.WriteFile(path, append(whole, '\n'), 0o600); err != nil {
			return err
		}
	}
	history, err := os.OpenFile(d.history(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(history).Encode(s.Brief()), history.Close())
}

// History returns a row for each run, oldest first, without the results of each case.
func (d Dir) History() (runs []Summary, err error) {
	data, err := os.ReadFile(d.history())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for i, line := range bytes.Split(data, []byte("\n")) {
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		s, err := parseSummary(line)
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w; remove the line", d.history(), i+1, err)
		}
		runs = append(runs, s)
	}
	if len(runs) == 0 {
		return nil, fmt.Errorf("%s holds no runs: `docket eval` makes one, and --out chooses the folder", d)
	}
	return runs, nil
}

// Load returns whole runs. A name is a .json file, or else means the latest run
// with that model or with an id that starts so. With no names, it returns the
// latest run, after the last one before it of the same kind and source.
func (d Dir) Load(names ...string) (runs []Summary, err error) {
	if len(names) == 0 {
		names, err = d.latestPair()
		if err != nil {
			return nil, err
		}
	}
	for _, name := range names {
		path, err := d.find(name)
		if err != nil {
			return nil, err
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		s, err := parseSummary(data)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		runs = append(runs, s)
	}
	return runs, nil
}

func (d Dir) latestPair() (ids []string, err error) {
	history, err := d.History()
	for _, s := range slices.Backward(history) {
		latest := history[len(history)-1]
		if len(ids) < 2 && s.Kind == latest.Kind && s.Source == latest.Source {
			ids = slices.Insert(ids, 0, s.ID)
		}
	}
	return ids, err
}

func (d Dir) find(name string) (path string, err error) {
	if strings.HasSuffix(name, ".json") {
		return name, nil
	}
	history, err := d.History()
	if err != nil {
		return "", err
	}
	for _, s := range slices.Backward(history) {
		if strings.HasPrefix(s.ID, name) || s.Model == name {
			return d.run(s.ID), nil
		}
	}
	return "", fmt.Errorf("%s holds no run %q: `docket eval report --list` lists them", d, name)
}

func parseSummary(data []byte) (s Summary, err error) {
	err = json.Unmarshal(data, &s)
	if err == nil && len(s.Arms) < 2 {
		err = errors.New("not a summary that `docket eval` wrote")
	}
	return s, err
}
