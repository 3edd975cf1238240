package ghclient

import (
	"context"
	"os"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/docket/docket/internal/pause"
)

const (
	// writeBurst is how many writes go out unpaced. GitHub asks for a pause
	// only in a large number of them, and this is one approval's worth.
	writeBurst = 4
	// maxBooked bounds the wait, in writes, after the clock was set back.
	maxBooked = 16
)

// pace spaces writes out. Each write books one interval after those booked before it.
type pace struct {
	interval time.Duration
	file     string // holds bookedUntil for all processes; empty for this one alone

	mu          sync.Mutex
	bookedUntil time.Time
}

// wait returns when the next write may go out.
func (p *pace) wait(ctx context.Context) error {
	return pause.For(ctx, p.book()-(writeBurst-1)*p.interval)
}

// book takes the next free interval, and returns the time until it starts.
// If the file cannot be used, this process still keeps its own pace.
func (p *pace) book() time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	lock := flock.New(p.file + ".lock")
	if p.file != "" && lock.Lock() == nil {
		defer lock.Close()
		text, _ := os.ReadFile(p.file)
		if theirs, err := time.Parse(time.RFC3339Nano, string(text)); err == nil {
			p.bookedUntil = theirs
		}
		defer func() { _ = os.WriteFile(p.file, []byte(p.bookedUntil.Format(time.RFC3339Nano)), 0o600) }()
	}
	ahead := min(max(time.Until(p.bookedUntil), 0), maxBooked*p.interval)
	p.bookedUntil = time.Now().Add(ahead + p.interval)
	return ahead
}
