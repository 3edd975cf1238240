// Package truth is the right answers for a backtest: what a repository's
// history says about its closed issues, and the file that keeps them.
package truth

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/evidence/learn"
)

// File is the name of the truth among fixtures.
const File = "truth.jsonl"

// Row is what is known about one issue. A nil list is unknown, and is not
// scored; an empty one says that there is nothing to find.
type Row struct {
	Number   int    `json:"number"`
	Category string `json:"category,omitempty"`
	// Alike are the categories that have the same labels as Category, and so are as right.
	Alike      []string   `json:"alike,omitempty"`
	Labels     []string   `json:"labels,omitempty"` // that people gave; only topics are marked
	Type       string     `json:"type,omitempty"`
	Owners     []string   `json:"owners,omitempty"`     // who answered or fixed it, or was assigned
	Move       learn.Move `json:"first_move,omitempty"` // of the maintainers, on an outsider's issue
	Duplicates []int      `json:"duplicates,omitzero"`
	Similar    []int      `json:"similar,omitzero"`
	Files      []string   `json:"files,omitempty"`
	Commit     string     `json:"commit,omitempty"` // the code before the fix
	Missing    []string   `json:"missing,omitzero"` // the checklist's fields that the report lacks
}

// Accepts reports whether category is a right answer.
func (r Row) Accepts(category string) bool {
	is := specpack.Category{Name: category}.Is
	return r.Category != "" && (is(r.Category) || slices.ContainsFunc(r.Alike, is))
}

// Read parses a truth file, and returns its rows in order of number, and
// the keys in it that mean nothing to docket.
func Read(r io.Reader) (rows []Row, unused []string, err error) {
	seen, keys := map[int]bool{}, map[string]json.RawMessage{}
	lines, n := bufio.NewScanner(r), 1
	lines.Buffer(nil, 1<<20)
	for ; lines.Scan(); n++ {
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		var row struct {
			Row
			ExpectedFiles []string `json:"expectedFiles"` // as a scenario names them
		}
		err := cmp.Or(json.Unmarshal(lines.Bytes(), &row), json.Unmarshal(lines.Bytes(), &keys))
		switch {
		case err != nil:
			return nil, nil, fmt.Errorf("%s:%d: %w", File, n, err)
		case row.Number <= 0:
			return nil, nil, fmt.Errorf(`%s:%d: a row needs the "number" of its issue`, File, n)
		case seen[row.Number]:
			return nil, nil, fmt.Errorf("%s:%d: issue %d has a row already; merge the two", File, n, row.Number)
		}
		if row.Files == nil {
			row.Files = row.ExpectedFiles
		}
		seen[row.Number], rows = true, append(rows, row.Row)
	}
	if err := lines.Err(); err != nil {
		return nil, nil, fmt.Errorf("%s:%d: %w", File, n, err)
	}
	slices.SortFunc(rows, func(a, b Row) int { return a.Number - b.Number })
	return rows, slices.DeleteFunc(slices.Sorted(maps.Keys(keys)), isKey), nil
}

// isKey ignores case, as decoding does.
func isKey(key string) bool {
	return strings.EqualFold(key, "expectedFiles") || slices.ContainsFunc(reflect.VisibleFields(reflect.TypeFor[Row]()), func(f reflect.StructField) bool {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		return strings.EqualFold(name, key)
	})
}

// Write saves rows as the truth file of dir. It never replaces one, which a
// person may have corrected.
func Write(dir string, rows []Row) error {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	for _, row := range rows {
		if err := encoder.Encode(row); err != nil {
			return err
		}
	}
	f, err := os.OpenFile(filepath.Join(dir, File), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = data.WriteTo(f)
	if err := errors.Join(err, f.Close()); err != nil {
		return errors.Join(err, os.Remove(f.Name())) // half a file would be read as all of it
	}
	return nil
}
