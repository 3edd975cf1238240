package desk

import (
	"sync"
	"time"

	"github.com/docket/docket/ghclient"
	"github.com/docket/docket/internal/mirror"
	"github.com/docket/docket/triage/card"
)

// Status is what a header shows about the desk.
type Status struct {
	Name     string // "acme/widget", or the name of fixtures that give no repository
	Local    bool   // the demo or fixtures: approvals stay on this machine
	ReadOnly bool   // there is no token
	DryRun   bool

	SyncedAt    time.Time // zero before the first sync, and for a local source
	AllOpen     bool      // every open issue is in the mirror
	Unreachable bool      // the last try to reach GitHub failed for want of a network
	Problem     string    // why the last background work failed; empty if it did not
	Failing     []string  // in a workspace of several, the repositories that have a problem
	Progress    Progress
	Quota       ghclient.Quota // zero until GitHub has answered
	WaitUntil   time.Time      // in the future while a rate limit is waited out
	WaitReason  string

	Model      string     // empty with no model
	Spent      card.Usage // since the desk opened
	SpentAhead card.Usage // the part of it that went on drafting ahead
	AheadCap   float64    // in US dollars

	// Revision grows when rows or rules drafts may have changed: read them again.
	Revision int
}

// SyncedWithin reports whether the last sync was that recent. After the clock was set back, it was not.
func (s Status) SyncedWithin(limit time.Duration) bool {
	age := time.Since(s.SyncedAt)
	return age >= 0 && age <= limit
}

// Progress is how far long work has got. Phase is empty when there is none,
// and Total is 0 when it is unknown.
type Progress struct {
	Phase       string
	Done, Total int
}

// statusFeed holds the status, and tells one listener when it changes.
type statusFeed struct {
	mu      sync.Mutex
	now     Status
	changed chan struct{}
}

func (f *statusFeed) update(change func(*Status)) {
	f.mu.Lock()
	change(&f.now)
	f.mu.Unlock()
	select {
	case f.changed <- struct{}{}:
	default: // the listener has yet to see the last change, and will see this with it
	}
}

func (f *statusFeed) touch() { f.update(func(s *Status) { s.Revision++ }) }

func (f *statusFeed) progress(phase string, done, total int) {
	f.update(func(s *Status) { s.Progress = Progress{phase, done, total} })
}

// report shows how far a sync has come.
func (f *statusFeed) report(p mirror.Progress) {
	f.update(func(s *Status) {
		s.Progress = Progress{p.Phase, p.Done, p.Total}
		if p.Changed && p.Phase != mirror.PhaseClosed { // closed issues are in no queue
			s.Revision++
		}
	})
}

// finish clears the progress, unless other work has taken its place.
func (f *statusFeed) finish(phase string) {
	f.update(func(s *Status) {
		if s.Progress.Phase == phase {
			s.Progress = Progress{}
		}
	})
}

// Status returns the desk's status. It does no I/O.
func (d *Desk) Status() Status {
	d.status.mu.Lock()
	s := d.status.now
	d.status.mu.Unlock()
	info, facts := d.source.Info(), d.current().facts
	s.Name, s.Local, s.ReadOnly, s.Quota = info.Name, info.Local, info.ReadOnly, info.Quota
	s.SyncedAt, s.AllOpen, s.DryRun, s.AheadCap = facts.SyncedAt, facts.AllOpen, d.opts.Env.DryRun, d.opts.Config.AheadCap
	return s
}
