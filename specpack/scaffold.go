package specpack

import (
	"bytes"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	texttemplate "text/template"
	"unicode"
)

// File is one file of a new pack.
type File struct {
	Path string // relative to the pack's folder, with forward slashes
	Data []byte
}

// Scaffold writes out the pack that a repository gets when it has none: the
// one derived from its issue templates, or the default, fitted to its labels.
// Any pack that src already has is ignored.
func Scaffold(src Sources) ([]File, error) {
	pack := build(spec{}, "", src, new(Problems))
	layouts, err := texttemplate.New("").Funcs(texttemplate.FuncMap{
		"display": display,
		"text":    func(s string) string { return scalar(s, "") },
		"list":    flowList,
		"pattern": func(p Pattern) string { return singleQuoted(p.String()) },
	}).ParseFS(embedded, "scaffold/*.tmpl")
	if err != nil {
		return nil, fmt.Errorf("reading the pack's layouts: %w", err)
	}
	var files []File
	for _, part := range slices.Sorted(maps.Keys(readers)) {
		if part == repliesPart { // there are none to derive
			continue
		}
		var b bytes.Buffer
		if err := layouts.ExecuteTemplate(&b, part+".yaml.tmpl", pack); err != nil {
			return nil, fmt.Errorf("writing %s.yaml: %w", part, err)
		}
		files = append(files, File{part + ".yaml", b.Bytes()})
	}
	for _, c := range pack.Categories {
		if c.Playbook != "" {
			files = append(files, File{path.Join(playbooksDir, c.Name+".md"), []byte(c.Playbook + "\n")})
		}
	}
	return files, nil
}

// scalar writes text for YAML, in quotes only if it needs them or holds one of
// the reserved characters. yaml.Marshal would escape emoji and fold long lines.
func scalar(text, reserved string) string {
	switch {
	case strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }):
		return strconv.Quote(text)
	case text == "" || !unicode.IsLetter([]rune(text)[0]) || strings.EqualFold(text, "null"),
		strings.Contains(text+" ", ": "), strings.Contains(text, " #"), strings.ContainsAny(text, reserved):
		return singleQuoted(text)
	}
	return text
}

func singleQuoted(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// flowList writes a list in brackets, wrapped to stay readable.
func flowList(items []string) string {
	const width, indent = 72, "          "
	var b strings.Builder
	column := 0
	for i, item := range items {
		item = scalar(item, ",[]{}:?")
		switch {
		case i > 0 && column+len(item) > width:
			b.WriteString(",\n" + indent)
			column = 0
		case i > 0:
			b.WriteString(", ")
		}
		b.WriteString(item)
		column += len(item) + len(", ")
	}
	return "[" + b.String() + "]"
}
