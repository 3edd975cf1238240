package specpack

import (
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

// Limits on a document with its aliases expanded.
const (
	maxValues   = 100_000
	maxEntries  = 2_000 // in one list or mapping
	maxExpanded = 4 * maxFileSize
)

// parseYAML returns the one document in text, or false if it is broken or empty.
func parseYAML(at place, text string) (value, bool) {
	var root *yaml.Node
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var doc yaml.Node
		err := decoder.Decode(&doc)
		switch {
		case errors.Is(err, io.EOF) && root == nil:
			at.warn("is empty, so it is treated as missing")
			return value{}, false
		case errors.Is(err, io.EOF):
			left := (budget{maxValues, maxExpanded})
			if !left.covers(root) {
				at.fail("holds more than %d values or %d MiB once its aliases are expanded", maxValues, maxExpanded>>20)
				return value{}, false
			}
			return value{place: at}.child("the file", root), true
		case err != nil:
			reportSyntax(at, text, err)
			return value{}, false
		case doc.Content[0].Tag == "!!null":
		case root != nil:
			at.line = doc.Line
			at.fail(`a second YAML document starts here; remove the "---" and merge the two`)
			return value{}, false
		default:
			root = doc.Content[0]
		}
	}
}

type budget struct{ values, bytes int }

func (b *budget) covers(n *yaml.Node) bool {
	b.values--
	b.bytes -= len(n.Value)
	if b.values < 0 || b.bytes < 0 {
		return false
	}
	if n.Alias != nil {
		return b.covers(n.Alias)
	}
	return !slices.ContainsFunc(n.Content, func(child *yaml.Node) bool { return !b.covers(child) })
}

// reportSyntax turns the parser's error into a line, and advice for the usual slips.
func reportSyntax(at place, text string, err error) {
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	at.line = 1 // which the parser leaves out
	where, rest, ok := strings.Cut(message, ": ")
	if ok && strings.HasPrefix(where, "line ") {
		at.line, _ = strconv.Atoi(strings.TrimPrefix(where, "line "))
		message = rest
	}
	switch {
	case strings.Contains(message, "escape"), strings.Contains(message, "hexdecimal"): //nolint:misspell // as the parser spells it
		message += "; put patterns in single quotes"
	case strings.Contains(message, "cannot start any token") && strings.Contains("\n"+text, "\n\t"):
		message += "; indent with spaces, not tabs"
	case strings.Contains(message, "cannot start any token"):
		message += "; indent with spaces, and put text that starts with @, ` or % in quotes"
	case strings.Contains(message, "control characters"):
		message += "; save the file as UTF-8"
	case strings.Contains(message, "mapping values are not allowed"):
		message += `; check the indentation, and put text that holds ": " in quotes`
	case strings.Contains(message, "did not find expected"):
		message += "; check the indentation, brackets and quotes from here on"
	}
	at.fail("not valid YAML: %s", message)
}
