package fakemodel

import (
	"fmt"
	"slices"
	"strings"
)

// Events frames data as a stream, for a Reply's Body.
func Events(data ...string) string { return "data: " + strings.Join(data, "\n\ndata: ") + "\n\n" }

func (reply Reply) stream(r Request) string {
	if reply.Text == "" && reply.Refusal == "" && len(reply.Calls) == 0 {
		reply.Text = DefaultText
		if r.answer != nil {
			reply.Text = r.answer.fill(reply.With)
		}
		if r.mustCall {
			reply.Calls, reply.Text = []Call{{r.Schema, reply.Text}}, ""
		}
	}
	events := reply.chatEvents
	if strings.HasSuffix(r.Path, "/responses") {
		events = reply.responseEvents
	}
	all := events(r)
	if reply.Cut {
		all = all[:len(all)/2]
	}
	return Events(all...)
}

func callID(r Request, i int) string { return fmt.Sprintf("call_%d_%d", len(r.Messages), i) }

// pieces splits text as a real stream does, in the middle of words and escapes.
func pieces(text string) (all []string) {
	for piece := range slices.Chunk([]rune(text), 7) {
		all = append(all, string(piece))
	}
	return all
}
