//go:build unix

package ui_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/docket/docket/internal/config"
	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/internal/dev/fakemodel"
)

const modelWords = "Words from the fake model"

// gated is a model that does not write until release is called.
func gated(t *testing.T) (server *fakemodel.Server, release func()) {
	gate := make(chan struct{})
	server = fakemodel.New(t, func(r fakemodel.Request) fakemodel.Reply {
		if r.Schema == "response" {
			select {
			case <-gate:
			case <-t.Context().Done():
			}
		}
		return fakemodel.Reply{}
	})
	return server, func() { close(gate) }
}

func TestModelDraftArrivesWhileTheUserIsElsewhere(t *testing.T) {
	model, release := gated(t)
	u := start(t, setup{issue: vague, env: model.Env(), desk: desk.Options{Config: config.File{AheadCap: 1}}})
	u.types(enter, "response", "esc cancels", "writing")
	u.types("1\r", "widget serve crashes after a while")
	u.types("85\r", "▸85")
	release()
	u.sees("ahead $")
	u.types("81\r", modelWords, "by the model", "tokens")
	u.types("85\rj", "by the model") // drafted ahead
}

func TestModelNeverReplacesAnEdit(t *testing.T) {
	model, release := gated(t)
	u := start(t, setup{issue: vague, env: model.Env()})
	u.types(enter, "response")
	u.types("e\rMy own.", "My own.")
	release()
	u.sees("Your edit of #81 is kept")
	u.types(esc, "edited", "My own.")
	u.types("U", "by the model")
	u.types("U", "My own.")
	u.quits()
	if body := u.saved().Proposal.Body; !strings.HasSuffix(body, "My own.") || strings.Contains(body, modelWords) {
		t.Errorf("saved %q", body)
	}
}

func TestLabelAddedDuringARunIsKept(t *testing.T) {
	model, release := gated(t)
	u := start(t, setup{issue: vague, env: model.Env()})
	u.types(enter, "response")
	u.types("Lmy label\r", "+my label")
	release()
	u.sees(modelWords)
	u.seesNo("esc cancels")
	u.quits()
	if p := u.saved().Proposal; !slices.Contains(p.AddLabels, "my label") || !strings.Contains(p.Body, modelWords) {
		t.Errorf("saved %+v", p)
	}
}

func TestEscCancelsARun(t *testing.T) {
	model := fakemodel.New(t, fakemodel.Always(fakemodel.Reply{Delay: time.Hour}))
	u := start(t, setup{issue: vague, env: model.Env()})
	u.types(enter, "esc cancels")
	u.types(esc, "cancelled", "Draft: follow-up")
}

func TestRedraftWithAnotherModelCanBeUndone(t *testing.T) {
	model := fakemodel.New(t, nil)
	u := start(t, setup{issue: vague, env: model.Env()})
	u.types("mgpt-4o\r"+"iask about the proxy\r", "Redrafted", modelWords)
	if r := model.Requests("response")[0]; r.Model != "gpt-4o" || !strings.Contains(r.Text(), "ask about the proxy") {
		t.Errorf("%s was asked: %s", r.Model, r.Text())
	}
	u.types("U", "Swapped")
	if u.quits(); strings.Contains(u.saved().Proposal.Body, modelWords) {
		t.Error("the redraft was not undone")
	}
}
