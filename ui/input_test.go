//go:build unix

package ui_test

import (
	"strings"
	"testing"
)

func TestTheTerminalsAnswerRightAfterEscIsNotTakenForKeys(t *testing.T) {
	for _, end := range []string{"\a", esc + `\`} {
		u := start(t, setup{issue: vague})
		u.types("eMine.", "Mine.")
		u.types(esc+esc+"]11;rgb:1717/1818/1c1c"+end+"?", "Keys")
		if u.quits(); !strings.HasSuffix(u.saved().Proposal.Body, "Mine.") {
			t.Errorf("saved %q", u.saved().Proposal.Body)
		}
	}
}
