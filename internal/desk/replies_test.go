package desk_test

import (
	"path/filepath"
	"testing"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/thread"
)

func TestASavedReplyJoinsThePack(t *testing.T) {
	t.Parallel()
	reply, clone := specpack.Reply{Name: "Thanks", Body: "Thanks, @{author}.", Close: "completed"}, t.TempDir()
	if _, err := newPosting(t).desk.Drafts.SaveReply(t.Context(), reply); err == nil {
		t.Error("it was saved with no pack on this machine")
	}
	p := newPosting(t, func(o *desk.Options) { o.Checkout = func(thread.Repo) string { return clone } })
	if path := must(p.desk.Drafts.SaveReply(t.Context(), reply)); path != filepath.Join(clone, ".supportbot", "replies.yaml") {
		t.Errorf("saved to %s", path)
	}
	if _, err := p.desk.Drafts.SaveReply(t.Context(), reply); err == nil {
		t.Error("its name was taken twice")
	}
	got := p.desk.Drafts.Replies(p.Thread(1).Issue)
	if len(got) != 1 || got[0].Draft.Body != "Thanks, @ann." || got[0].Why != "comment, close as completed" {
		t.Errorf("got %+v", got)
	}
}
