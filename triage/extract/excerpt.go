package extract

import (
	"cmp"
	"slices"
	"strings"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/markdown"
	"github.com/docket/docket/triage/snip"
)

// The most of a report that one field repeats.
const (
	maxQuote      = 160 // bytes
	maxValue      = 2000
	maxValueLines = 30
	maxTerse      = 100 // for a value of a few words
)

// excerpt makes a field of some lines. A lone code block loses its fences.
func (t *text) excerpt(lines []line) card.Field {
	first := slices.IndexFunc(lines, line.says)
	if first < 0 {
		return card.Field{}
	}
	for !lines[len(lines)-1].says() {
		lines = lines[:len(lines)-1]
	}
	said := lines[first:]
	found := card.Field{Quote: t.quote(said[0].start, said[len(said)-1].end())}
	switch {
	case !slices.ContainsFunc(said, func(l line) bool { return l.role != pasted && l.role != blank }):
		found.Value = joinLines(said)
	case len(said) == 1:
		found.Value = joinLines([]line{said[0].item()})
	default:
		found.Value = asMarkdown(trimBlank(lines))
	}
	return found
}

// asMarkdown joins lines of prose and code, with a fence around each run of code.
func asMarkdown(lines []line) string {
	var out []line
	inCode := false
	for i, l := range lines[:min(len(lines), 4*maxValueLines)] {
		if l.role == fence || l.role == blank && i > 0 && lines[i-1].role == blank {
			continue
		}
		isCode := l.role == pasted
		if isCode != inCode && (l.role != blank || lines[i+1].role != pasted) {
			out, inCode = append(out, line{text: "```"}), isCode
		}
		if l.role == heading {
			l.text = "**" + strings.Trim(l.text, "#*_ ") + "**"
		}
		out = append(out, l)
	}
	value := joinLines(out)
	return strings.TrimSuffix(value+"\n"+markdown.Closer(value), "\n")
}

// joinLines joins as many lines as a value may have, less their common indentation.
func joinLines(lines []line) string {
	shown := lines[:min(len(lines), maxValueLines)]
	indent := maxValue
	for _, l := range shown {
		if l.text != "" {
			indent = min(indent, len(l.text)-len(strings.TrimLeft(l.text, " \t")))
		}
	}
	texts := make([]string, len(shown), len(shown)+1)
	for i, l := range shown {
		texts[i] = snip.Shorten(l.text[min(indent, len(l.text)):], maxValue)
	}
	if len(shown) < len(lines) {
		texts = append(texts, "…")
	}
	return snip.Shorten(strings.Join(texts, "\n"), maxValue)
}

// span makes a one-line field of source[start:end].
func (t *text) span(start, end int) card.Field {
	value := snip.Flat(snip.Shorten(t.source[start:end], maxValue))
	return card.Field{Value: value, Quote: t.quote(start, end)}
}

// inContext makes a field of some words of a sentence, and quotes their neighbours too.
func (t *text) inContext(s sentence, from, to int) card.Field {
	const neighbours = 3
	f := t.span(s.Words[from].Start, s.Words[to-1].End)
	f.Value = plainText(f.Value)
	first := from
	for first > max(0, from-neighbours) && !startsWith(s.Words[first-1].Text, isDigit) {
		first-- // but no other number, which would read as the value
	}
	f.Quote = t.quote(s.Words[first].Start, s.Words[to-1].End)
	return f
}

func (t *text) quote(start, end int) string {
	shown, _, _ := strings.Cut(snip.Words(strings.TrimSpace(t.source[start:end]), maxQuote), "<!--")
	return cmp.Or(strings.TrimSpace(shown), "<!--")
}

// between returns the parts of t's lines that lie in source[start:end].
func (t *text) between(start, end int) (lines []line) {
	for _, l := range t.lines {
		if l.end() < start || l.start >= end {
			continue
		}
		l.text = l.text[:min(len(l.text), end-l.start)]
		bullet, _ := markdown.ListItem(l.text)
		if start > l.start+bullet {
			l = l.from(start - l.start)
		}
		lines = append(lines, l)
	}
	return lines
}

// plainText takes Markdown's marks off a few words.
func plainText(value string) string {
	value = strings.ReplaceAll(strings.ReplaceAll(value, "`", ""), "**", "")
	return strings.TrimRight(strings.Trim(value, " \t_*"), ".,;")
}
