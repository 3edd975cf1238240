//go:build linux

package main

import (
	"net/http/httptest"
	"strings"
	"time"

	"github.com/docket/docket/internal/dev/fakemodel"
)

const reply = "Thanks for the report. A crash that comes and goes is hard to pin down from the outside, " +
	"so it would help to know more about when it happens, and what was going on at the time."

// slowModel writes each draft at 50 events a second.
func slowModel() *httptest.Server {
	return httptest.NewServer(fakemodel.Handler(func(r fakemodel.Request) fakemodel.Reply {
		if r.Schema != "response" {
			return fakemodel.Reply{}
		}
		return fakemodel.Reply{With: fakemodel.Properties{"reply": reply}, Pace: 20 * time.Millisecond}
	}))
}

// duringStream moves between two issues. Whenever the one on screen has no
// draft streaming in, it first starts a run and waits for one.
func (c *console) duringStream() ([]time.Duration, error) {
	streaming := func(screen string) bool {
		return strings.Contains(screen, "writing") && strings.Contains(screen, "response")
	}
	return c.keys(func(i int) (time.Duration, error) {
		if !strings.Contains(c.Text(), "esc cancels") {
			if _, err := c.press("\r", streaming); err != nil {
				return 0, err
			}
		}
		return c.move([]string{"j", "k"}[i%2])
	})
}
