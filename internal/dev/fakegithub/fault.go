package fakegithub

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Request is an entry of the log.
type Request struct {
	Method, Path, Query, Body string
	Login                     string // empty without a valid token
	Status                    int    // 0 in a hook, and if no answer was sent
}

// Writes reports whether the request asks for a change.
func (r Request) Writes() bool { return r.Method != http.MethodGet }

// Fault spoils one request. The zero value spoils nothing.
type Fault struct {
	Status  int // answer with this status
	Message string
	Header  http.Header
	Drop    bool          // close the connection without an answer
	Delay   time.Duration // before the answer
	Hang    bool          // stay silent until the client gives up

	Stored bool          // the request takes effect all the same
	After  time.Duration // but only this much later
	Ignore bool          // answer as if all were well, but add no label or assignee
}

// The faults that GitHub is known for.
var (
	Lost      = Fault{Drop: true, Stored: true}
	Stored502 = Fault{Status: http.StatusBadGateway, Stored: true}
	Hang      = Fault{Hang: true, Stored: true}
	Expired   = Fault{Status: http.StatusUnauthorized, Message: "Bad credentials"}
	TooQuick  = Fault{Status: http.StatusUnprocessableEntity, Message: "Validation Failed: was submitted too quickly"}
	Ignored   = Fault{Ignore: true}
)

// Late drops the connection, and stores the write after a delay.
func Late(after time.Duration) Fault { return Fault{Drop: true, Stored: true, After: after} }

// Secondary is a secondary rate limit with status 403 or 429. A negative wait leaves out Retry-After.
func Secondary(status, seconds int) Fault {
	f := Fault{Status: status, Message: "You have exceeded a secondary rate limit.", Header: http.Header{}}
	if seconds >= 0 {
		f.Header.Set("Retry-After", strconv.Itoa(seconds))
	}
	return f
}

// Primary is a spent quota, with status 403 or 429.
func Primary(status int, reset time.Time) Fault {
	return Fault{Status: status, Message: "API rate limit exceeded.", Header: http.Header{
		"X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset": {strconv.FormatInt(reset.Unix(), 10)},
	}}
}

// Hook sets the function that chooses each request's fault; nil for none. It
// runs before the request has any effect, may use the server, and may be called concurrently.
func (s *Server) Hook(hook func(Request) Fault) { s.locked(func() { s.hook = hook }) }

// Fail spoils the next requests with this method whose path ends in suffix, one for each fault.
func (s *Server) Fail(method, suffix string, faults ...Fault) {
	s.locked(func() {
		others := s.hook
		s.hook = func(r Request) (f Fault) {
			var taken bool
			s.locked(func() {
				taken = len(faults) > 0 && r.Method == method && strings.HasSuffix(r.Path, suffix)
				if taken {
					f, faults = faults[0], faults[1:]
				}
			})
			if !taken && others != nil {
				return others(r)
			}
			return f
		}
	})
}

// Settle waits until every late write is stored.
func (s *Server) Settle() {
	var late []chan struct{}
	s.locked(func() { late = s.late })
	for _, stored := range late {
		<-stored
	}
}

// Log returns the requests so far.
func (s *Server) Log() (log []Request) {
	s.locked(func() { log = slices.Clone(s.log) })
	return log
}

// Writes returns the requests so far that asked for a change.
func (s *Server) Writes() []Request {
	return slices.DeleteFunc(s.Log(), func(r Request) bool { return !r.Writes() })
}

// ClearLog empties the log.
func (s *Server) ClearLog() { s.locked(func() { s.log = nil }) }
