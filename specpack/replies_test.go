package specpack_test

import (
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/docket/docket/specpack"
)

func TestAReplyIsAddedToAnyFileOfReplies(t *testing.T) {
	added := specpack.Reply{Name: "Won't fix: #1", Body: "Hello @{author},\n\n  - no: sorry", Labels: []string{"a, b", "c#"}, Close: "not_planned"}
	for text, before := range map[string]int{
		"":                    0,
		"# Ours\n":            0,
		"# Ours\nreplies:\n":  0,
		"replies: []\n":       0,
		"replies:\n  name: A": 1,
		"# Ours\nreplies:\n- name: A # Ours\n  close: Not planned\n  labels: x, y": 1,
	} {
		saved, err := specpack.AddReply(text, added)
		if err != nil {
			t.Fatalf("%q: %v", text, err)
		}
		pack, err := specpack.Load(specpack.Sources{Pack: fstest.MapFS{"replies.yaml": {Data: saved}}})
		if err != nil || len(pack.Replies) != before+1 || !reflect.DeepEqual(pack.Replies[before], added) {
			t.Errorf("%q became:\n%s\n%v", text, saved, err)
		}
		if strings.Count(string(saved), "# Ours") != strings.Count(text, "# Ours") {
			t.Errorf("%q lost a comment:\n%s", text, saved)
		}
	}
}

func TestRepliesAloneLeaveThePackDerived(t *testing.T) {
	repo := fstest.MapFS{".github/ISSUE_TEMPLATE/bug.md": {Data: []byte("---\nname: Bug\n---\n### Device model\n")}}
	without, _ := specpack.Load(specpack.Sources{Repo: repo})
	repo[".supportbot/replies.yaml"] = &fstest.MapFile{Data: []byte("replies: [{name: Thanks, body: Thank you.}]")}
	with, err := specpack.Load(specpack.Sources{Repo: repo})
	if err != nil || len(with.Replies) != 1 || with.Origin != without.Origin || !reflect.DeepEqual(with.Categories, without.Categories) {
		t.Errorf("got %+v, %v", with, err)
	}
}
