package specpack

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

// value is a YAML node that reports its own problems, by line and by the key
// that it stands under. Decoding into structs would lose both, and would read
// 010 as 8 and 1.9 as 1.
type value struct {
	place
	key  string
	node *yaml.Node
}

func (v value) child(key string, n *yaml.Node) value {
	v.key, v.line, v.node = key, n.Line, n
	if n.Alias != nil {
		v.node = n.Alias
	}
	return v
}

func (v value) blank() bool  { return v.node.Tag == "!!null" }
func (v value) isList() bool { return v.node.Kind == yaml.SequenceNode }
func (v value) isMap() bool  { return v.node.Kind == yaml.MappingNode }

func (v value) tooLong(entries int) bool {
	if entries > maxEntries {
		v.fail("%s has more than %d entries", v.key, maxEntries)
	}
	return entries > maxEntries
}

// entries returns the values of a mapping, each placed at its key, with "<<" merged in.
func (v value) entries() []value {
	if !v.isMap() {
		if !v.blank() {
			v.fail(`%s must hold "key: value" pairs`, v.key)
		}
		return nil
	}
	if v.tooLong(len(v.node.Content) / 2) {
		return nil
	}
	var own, merged []value
	lines := map[string]int{}
	for pair := range slices.Chunk(v.node.Content, 2) {
		entry := v.child(pair[0].Value, pair[1])
		entry.line = pair[0].Line
		// "labels: #bug" is a key with no value, and a comment.
		comment := pair[0].LineComment + pair[1].LineComment
		if entry.blank() && len(comment) > 1 && !strings.ContainsAny(comment, " \t") {
			entry.ignore(`%s is empty; put %s in quotes, or it is a comment`, entry.key, comment)
		}
		if first, repeated := lines[Key(entry.key)]; repeated {
			entry.fail("%q is already set on line %d", entry.key, first)
		} else if pair[0].Tag == "!!merge" {
			for _, base := range entry.items() {
				merged = append(merged, base.entries()...)
			}
		} else {
			lines[Key(entry.key)] = entry.line
			own = append(own, entry)
		}
	}
	for _, entry := range merged {
		if _, overridden := lines[Key(entry.key)]; !overridden {
			lines[Key(entry.key)] = entry.line
			own = append(own, entry)
		}
	}
	return own
}

// items returns the members of a list. A lone value counts as a list of one.
func (v value) items() []value {
	if v.blank() {
		return nil
	}
	if !v.isList() {
		return []value{v}
	}
	if v.tooLong(len(v.node.Content)) {
		return nil
	}
	items := make([]value, len(v.node.Content))
	for i, n := range v.node.Content {
		items[i] = v.child("an entry of "+v.key, n)
	}
	return items
}

// keys says what to do with each key that a mapping may have.
type keys map[string]func(value)

// to stores what read makes of a key's value.
func to[T any](target *T, read func(value) T) func(value) {
	return func(v value) { *target = read(v) }
}

// decode hands each entry of a mapping to its reader, and returns how many had one.
func (v value) decode(known keys) int {
	var used []string
	var strangers []value
	for _, entry := range v.entries() {
		name := entry.key
		if known[name] == nil {
			name = snake(name)
		}
		read := known[name]
		if read != nil {
			read(entry)
			used = append(used, name)
		} else if !strings.HasPrefix(entry.key, "x-") {
			strangers = append(strangers, entry)
		}
	}
	for _, entry := range strangers {
		names := slices.Sorted(maps.Keys(known))
		// "threshold" is far from "completeness_threshold", yet plainly meant for it.
		i := slices.IndexFunc(names, func(name string) bool { return !slices.Contains(used, name) && shareWord(name, entry.key) })
		switch {
		case Nearest(entry.key, names) == "" && entry.node.Anchor != "": // only there to be reused
		case Nearest(entry.key, names) == "" && i >= 0:
			entry.fail("unknown key %q; did you mean %q?", entry.key, names[i])
		default:
			entry.unknown("key", entry.key, names)
		}
	}
	return len(used)
}

// text returns a scalar as it was written, so that the keyword 1.10 keeps its zero.
func (v value) text() string {
	if v.node.Kind != yaml.ScalarNode {
		v.fail(`%s must be text; put it in quotes if it holds ": " or starts with a bracket`, v.key)
	} else if v.blank() {
		return ""
	}
	return strings.TrimSpace(v.node.Value)
}

// texts returns the members of a list, or the parts of "a, b".
func (v value) texts() []value {
	if v.node.Kind != yaml.ScalarNode || v.blank() {
		return v.items()
	}
	var parts []value
	for part := range strings.SplitSeq(v.node.Value, ",") {
		if strings.TrimSpace(part) != "" {
			parts = append(parts, v.child(v.key, &yaml.Node{Kind: yaml.ScalarNode, Style: v.node.Style, Value: part, Line: v.line}))
		}
	}
	return parts
}

func (v value) strings() []string {
	var list []string
	for _, item := range v.texts() {
		text := item.word()
		if text != "" {
			list = append(list, text)
		}
	}
	return list
}

// word is text that may not be left out. Here "null" is a word like any other.
func (v value) word() string {
	if v.inCurlyQuotes() {
		v.fail("%s is in curly quotes; use straight ones", v.key)
	}
	if !v.blank() {
		return v.text()
	}
	if v.node.Value == "" {
		v.ignore(`%s is empty; put it in quotes if it starts with "#"`, v.key)
	}
	return v.node.Value
}

// inCurlyQuotes reports whether a word processor has had its way with a value's quotes.
func (v value) inCurlyQuotes() bool {
	text := v.node.Value
	return v.node.Style == 0 && strings.TrimLeft(text, "“‘") != text && strings.TrimRight(text, "”’") != text
}

// upTo reads a whole number from 0 to limit.
func upTo(limit int) func(value) int {
	return func(v value) int {
		n, err := strconv.ParseFloat(strings.TrimSpace(v.node.Value), 64)
		if err != nil {
			v.fail("%s must be a number", v.key)
		} else if n < 0 || n > float64(limit) || n != float64(int(n)) {
			v.fail("%s must be a whole number from 0 to %d", v.key, limit)
		}
		return int(n)
	}
}

func (v value) bool() bool {
	switch strings.ToLower(v.node.Value) {
	case "true", "yes", "on":
		return true
	case "false", "no", "off":
	default:
		v.fail("%s must be true or false", v.key)
	}
	return false
}
