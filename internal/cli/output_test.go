package cli

import (
	"strings"
	"sync"
	"testing"
)

func TestANoteNeverFollowsAStatusOnItsLine(t *testing.T) {
	var screen strings.Builder
	o := &output{stdout: &screen, stderr: &screen, interactive: true}
	var wg sync.WaitGroup
	for _, show := range []func(){func() { o.status("working") }, func() { o.note("a warning") }} {
		wg.Go(func() {
			for range 20_000 {
				show()
			}
		})
	}
	wg.Wait()
	if n := strings.Count(screen.String(), "workinga warning"); n > 0 {
		t.Errorf("%d notes were printed after a status that was not cleared", n)
	}
}
