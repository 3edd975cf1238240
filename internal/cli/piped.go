package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode"
)

// issuesIn reads issues as programs print them: words, and JSON strings, rows and arrays of those.
func issuesIn(text string) (issues []string, err error) {
	separates := func(r rune) bool { return unicode.IsSpace(r) || r == ',' }
	for {
		text = strings.TrimLeftFunc(text, separates)
		if text == "" {
			return issues, nil
		}
		if !strings.ContainsAny(text[:1], `{["`) {
			end := strings.IndexFunc(text, separates)
			if end < 0 {
				end = len(text)
			}
			issues, text = append(issues, text[:end]), text[end:]
			continue
		}
		var piped pipedIssues
		decoder := json.NewDecoder(strings.NewReader(text))
		if decoder.Decode(&piped) != nil {
			return nil, fmt.Errorf("standard input has JSON that names no issue: %s", clip(text[:min(len(text), 200)], 60))
		}
		issues, text = append(issues, piped...), text[decoder.InputOffset():]
	}
}

// pipedIssues is the issues in one JSON value.
type pipedIssues []string

func (p *pipedIssues) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '[':
		var list []pipedIssues
		err := json.Unmarshal(data, &list)
		for _, issues := range list {
			*p = append(*p, issues...)
		}
		return err
	case '{':
		var row struct { // as docket prints it, or gh
			Number     int
			Repo, URL  string
			Repository struct{ NameWithOwner string }
		}
		if err := json.Unmarshal(data, &row); err != nil || row.Number == 0 && row.URL == "" {
			return errors.New("not a row")
		}
		*p = append(*p, cmp.Or(row.URL, fmt.Sprintf("%s#%d", cmp.Or(row.Repo, row.Repository.NameWithOwner), row.Number)))
	default:
		*p = append(*p, strings.Trim(string(data), `"`))
	}
	return nil
}
