package specpack

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"gopkg.in/yaml.v3"
)

const repliesPart = "replies"

// Reply is a saved reply: a comment, and the changes that go with it.
type Reply struct {
	Name         string      `yaml:"name"`
	Body         string      `yaml:"body,omitempty"` // may hold {author}, {number}, {title} and {repo}
	Labels       []string    `yaml:"labels,omitempty,flow"`
	RemoveLabels []string    `yaml:"remove_labels,omitempty,flow"`
	Assignees    []string    `yaml:"assignees,omitempty,flow"`
	Close        CloseReason `yaml:"close,omitempty"`
}

// CloseReason is why a saved reply closes the issue, in GitHub's words. Empty leaves it open.
type CloseReason string

var closeReasons = []CloseReason{"completed", "not_planned", "duplicate"}

// UnmarshalText takes a reason however it is spelled, for the user's config file.
func (r *CloseReason) UnmarshalText(text []byte) error {
	i := slices.IndexFunc(closeReasons, func(reason CloseReason) bool { return Key(string(reason)) == Key(string(text)) })
	if i < 0 {
		return fmt.Errorf("close must be completed, not_planned or duplicate, not %q", text)
	}
	*r = closeReasons[i]
	return nil
}

// Is reports whether the reply has this name, however it is spelled.
func (r Reply) Is(name string) bool { return Key(r.Name) == Key(name) }

func (s *spec) readReplies(file value) int {
	return file.decode(keys{repliesPart: func(all value) {
		var entries []placed[Reply]
		for _, v := range all.items() {
			var r Reply
			v.decode(keys{
				"name":          to(&r.Name, value.text),
				"body":          to(&r.Body, value.text),
				"labels":        to(&r.Labels, value.strings),
				"remove_labels": to(&r.RemoveLabels, value.strings),
				"assignees":     to(&r.Assignees, value.strings),
				"close":         to(&r.Close, oneOf(closeReasons...)),
			})
			entries = append(entries, placed[Reply]{v.place, r.Name, r})
		}
		for _, entry := range unique("reply", entries) {
			s.replies = append(s.replies, entry.item)
		}
	}})
}

// IsRepliesFile reports whether a file of a pack's folder is the one that holds its replies.
func IsRepliesFile(name string) bool {
	stem, ext := splitExt(name)
	return Key(stem) == repliesPart && isYAML(ext)
}

// AddReply returns the text of a replies file, which may be empty, with one more reply. Comments are kept.
func AddReply(text string, r Reply) ([]byte, error) {
	var file, entry yaml.Node
	if err := errors.Join(yaml.Unmarshal([]byte(text), &file), entry.Encode(r)); err != nil {
		return nil, err
	}
	if len(file.Content) == 0 { // it holds comments at most
		return AddReply(text+"\n"+repliesPart+":\n", r)
	}
	pairs := file.Content[0].Content
	i := slices.IndexFunc(pairs, func(key *yaml.Node) bool { return Key(key.Value) == repliesPart })
	if i < 0 || i+1 == len(pairs) {
		return nil, fmt.Errorf("it has no key %q", repliesPart)
	}
	list := pairs[i+1]
	if list.Kind == yaml.MappingNode { // a single reply, with no dash
		list.Content = []*yaml.Node{new(*list)}
	}
	*list = yaml.Node{Kind: yaml.SequenceNode, Content: append(list.Content, &entry)}
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(&file), encoder.Close())
	return out.Bytes(), err
}
