package extract

import (
	"fmt"
	"strings"
	"testing"
)

const typicalBody = "### Describe the bug\n\nSince I upgraded to 2.4.1, the export hangs when a project has no `[db]` section. " +
	"It worked in 2.3.0. I expected a warning, and an empty file.\n\n### Steps to reproduce\n\n1. Create a project\n2. Run this:\n\n" +
	"```sh\n$ widget export --all\npanic: assignment to entry in nil map\n\ngoroutine 1 [running]:\nmain.load(...)\n\t/src/config/load.go:42 +0x1c\n```\n\n" +
	"<!-- Please fill this in. -->\n| OS | Browser |\n|---|---|\n| Ubuntu 24.04 | Firefox 126 |\n\n**Logs:** _No response_\n"

var everyKind = checklist("os", "version", "node_version", "browser", "environment", "installation", "steps", "expected", "actual", "error",
	"stack_trace", "logs", "command", "config", "input", "screenshots", "description", "doc_location", "proposal", "motivation", "timings", "dag_name")

func FuzzFields(f *testing.F) {
	f.Add("Export hangs on Windows 11", typicalBody, quotedPrompt+"\n1. 2.4.1\n2. Fedora", uint8(0))
	f.Add("版本：2.4", "{code}x{code} <!-- a\r\n--> OS: <pre>\xff\nI get \"no such: file", "> 1. Why? a\n> b\n\nc\n-- \nAnn", uint8(6))
	pack := defaultPack(f)
	f.Fuzz(func(t *testing.T, title, body, reply string, first uint8) {
		var asked []string
		for i := range 1 + int(first)%3 {
			asked = append(asked, everyKind.Fields[(int(first)/3+i)%len(everyKind.Fields)].Name)
		}
		values(t, Report{Replies: []Reply{{Text: reply, Asked: asked, Prompt: title}}}, everyKind, pack)
		for _, value := range values(t, Report{Title: title, Body: body}, everyKind, pack) {
			Verbatim(value)
		}
		Sections(body)
		OwnWords(reply, pack)
	})
}

func BenchmarkFields(b *testing.B) {
	pack := defaultPack(b)
	bug, _ := pack.Category("bug")
	run := func(name string, r Report) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Fields(r, bug.Checklist, pack)
			}
		})
	}
	run("typical", Report{Title: "Export hangs", Body: typicalBody})
	replies := make([]Reply, 5000)
	for i := range replies {
		replies[i] = Reply{Text: quotedPrompt + "\nIt is 2.4.1, and I will check the rest tomorrow.", Asked: []string{version, system}, Prompt: prompt}
	}
	run("5000 replies", Report{Replies: replies})
	// Each of these, as a body and as a reply, should take eight times as long at eight times the size.
	for _, piece := range []string{typicalBody, "a", "on 2.4.1 ", "Steps:\n", "OS: x\n", "# a\n", "I ran `a` \"b. ", "> 1. Why?\n", "1. a\n", "Thanks,\n", "a | b\n", "It broke. ", "<!-- a -->"} {
		for _, size := range []int{32 << 10, 256 << 10} {
			text := strings.Repeat(piece, size/len(piece))
			run(fmt.Sprintf("%.8q/%dKiB", piece, size>>10), Report{Body: text, Replies: []Reply{{Text: text, Asked: []string{expected, "actual_behavior"}, Prompt: prompt}}})
		}
	}
}
