// Package fakegithub is a loopback GitHub for tests: one repository in memory,
// with the quirks that a client must survive, and faults on demand.
package fakegithub

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/docket/docket/triage/thread"
)

// The tokens that every server knows, and whose they are.
const (
	Token    = "maintainer-pass"
	Login    = "maintainer"
	BotToken = "workflow-pass"
	BotLogin = "github-actions[bot]"
)

// Seed is what a server starts with. The zero value is an empty repository.
type Seed struct {
	Repo              thread.Repo // default acme/widget
	Private           bool
	Threads           []thread.Thread // missing ids and dates are filled in
	Pulls             []Pull
	Labels            []string // besides those on the threads
	Archived          []string // labels that cannot be added
	Milestones, Types []string
	Teams             []string          // of the owner, that every person is in
	Roles             map[string]string // login to "read", "triage", "write" or "admin"; Login is an admin
	Tokens            map[string]string // token to login; a login that ends in "[bot]" is an app's
	Code              fs.FS             // nil for a repository with no commit
	Inherited         fs.FS             // the code of the owner's ".github" repository; nil if they have none
	Releases          []Release         // oldest first
	Quota             int               // requests in an hour; default 5000
}

// Pull is a pull request. With Closes set, it was merged and closed that issue.
type Pull struct {
	Number, Closes int
	Reverts        int // a pull request that it took back when it was merged
	Base           string
	Files          []string
}

func (p Pull) merged() bool { return p.Closes != 0 || p.Reverts != 0 }

func (p Pull) thread() thread.Thread {
	issue := thread.Issue{Number: p.Number, Title: "A pull request", Closed: p.merged()}
	switch {
	case p.Closes != 0:
		issue.Body = fmt.Sprintf("Fixes #%d", p.Closes)
	case p.Reverts != 0:
		issue.Title, issue.Body = "Revert a pull request", fmt.Sprintf("Reverts #%d", p.Reverts)
	}
	return thread.Thread{Issue: issue}
}

// Server is the fake. Its methods are safe to call while it serves.
type Server struct {
	URL       string // set by Start
	downloads string // the second host, which serves tarballs
	routes    *http.ServeMux

	mu        sync.Mutex
	seed      Seed
	id        int64
	shared    *Server // the owner's ".github" repository
	oldName   string  // "owner/name" before Rename
	threads   map[int]*thread.Thread
	gone      map[int]int // the status that a deleted or transferred issue answers
	lastID    int64
	remaining int
	log       []Request
	late      []chan struct{} // each closes when its write is stored
	hook      func(Request) Fault
	observe   observer // may be nil
}

// New makes a server to use as an http.Handler. It serves tarballs itself.
func New(seed Seed) *Server {
	seed.Repo = cmp.Or(seed.Repo, thread.Repo{Host: "github.com", Owner: "acme", Name: "widget"})
	seed.Quota = cmp.Or(seed.Quota, 5000)
	seed.Labels = slices.Clone(seed.Labels)
	roles, tokens := map[string]string{Login: "admin"}, map[string]string{Token: Login, BotToken: BotLogin}
	maps.Copy(roles, seed.Roles)
	maps.Copy(tokens, seed.Tokens)
	seed.Roles, seed.Tokens = roles, tokens
	s := &Server{id: 42, seed: seed, threads: map[int]*thread.Thread{}, gone: map[int]int{}, remaining: seed.Quota}
	s.routes = s.newRoutes()
	if seed.Inherited != nil {
		s.shared = New(Seed{Repo: thread.Repo{Owner: seed.Repo.Owner, Name: ".github"}, Code: seed.Inherited})
	}
	for _, th := range seed.Threads {
		s.Add(th)
	}
	for _, pull := range seed.Pulls {
		s.Add(pull.thread())
	}
	return s
}

// AddPull adds a pull request while the server runs.
func (s *Server) AddPull(pull Pull) {
	s.locked(func() { s.seed.Pulls = append(s.seed.Pulls, pull) })
	s.Add(pull.thread())
}

// Start serves a new fake on loopback until the test ends. Tarballs come from
// a second address, which fails the test if it is sent a token.
func Start(t testing.TB, seed Seed) *Server {
	s := New(seed)
	s.observe = conformance(t)
	downloads := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Error("the token followed a redirect to another host")
		}
		s.ServeHTTP(w, r)
	}))
	api := httptest.NewUnstartedServer(s)
	// Set before serving: nothing else orders these writes before a request from another process.
	s.URL, s.downloads = "http://"+api.Listener.Addr().String(), "http://"+downloads.Listener.Addr().String()
	downloads.Start()
	api.Start()
	t.Cleanup(func() {
		api.CloseClientConnections()
		api.Close()
		downloads.Close()
		s.Settle()
	})
	return s
}

func now() time.Time { return time.Now().UTC().Truncate(time.Second) }

func (s *Server) locked(fn func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	fn()
}

// Add files an issue, or replaces the one with its number.
func (s *Server) Add(th thread.Thread) {
	s.mu.Lock()
	defer s.mu.Unlock()
	th = clone(th)
	th.ID = cmp.Or(th.ID, 7_000_000+(s.id-42)*1_000_000+int64(th.Number))
	th.Author.Login = cmp.Or(th.Author.Login, "reporter")
	th.CreatedAt = cmp.Or(th.CreatedAt, th.UpdatedAt, now())
	th.UpdatedAt = cmp.Or(th.UpdatedAt, th.CreatedAt)
	for i := range th.Comments {
		c := &th.Comments[i]
		c.ID, c.Issue, c.CreatedAt = cmp.Or(c.ID, s.lastID+1), th.Number, cmp.Or(c.CreatedAt, th.UpdatedAt)
		c.UpdatedAt = cmp.Or(c.UpdatedAt, c.CreatedAt)
		s.lastID = max(s.lastID, c.ID)
	}
	th.Replies = max(th.Replies, len(th.Comments))
	s.threads[th.Number] = &th
	s.seed.Labels = union(s.seed.Labels, th.Labels)
}

func clone(th thread.Thread) thread.Thread {
	th.Labels, th.Assignees, th.Comments = slices.Clone(th.Labels), slices.Clone(th.Assignees), slices.Clone(th.Comments)
	th.Events = slices.Clone(th.Events)
	return th
}

func union(names, more []string) []string {
	for _, name := range more {
		if !thread.Has(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// Thread returns an issue as it stands; zero if there is none.
func (s *Server) Thread(number int) (th thread.Thread) {
	s.locked(func() {
		held := s.threads[number]
		if held != nil {
			th = clone(*held)
		}
	})
	return th
}

// Edit changes an issue, as when Login edits, labels, closes or locks it.
func (s *Server) Edit(number int, change func(*thread.Issue)) {
	s.locked(func() {
		th := s.threads[number]
		recording(th, Login, func() { change(&th.Issue) })
		s.touch(th)
	})
}

func (s *Server) touch(th *thread.Thread) {
	if th.UpdatedAt.Before(now()) {
		th.UpdatedAt = now()
	}
	th.ClosedAt = cmp.Or(th.ClosedAt, now())
	if !th.Closed {
		th.ClosedAt, th.Reason = time.Time{}, ""
	}
	s.seed.Labels = union(s.seed.Labels, th.Labels)
}

// Comment adds somebody's comment.
func (s *Server) Comment(number int, login, body string) (c thread.Comment) {
	s.locked(func() { c = s.addComment(s.threads[number], login, body) })
	return c
}

func (s *Server) addComment(th *thread.Thread, login, body string) thread.Comment {
	s.lastID++
	author := thread.Author{Login: login, Bot: isApp(login), Maintainer: !isApp(login) && s.mayTriage(login)}
	c := thread.Comment{ID: s.lastID, Issue: th.Number, Author: author, Body: body, CreatedAt: now(), UpdatedAt: now()}
	th.Comments = append(th.Comments, c)
	th.Replies++
	s.touch(th)
	return c
}

// EditComment changes a comment's text, and leaves its issue's date alone.
func (s *Server) EditComment(id int64, body string) {
	s.locked(func() {
		th, i := s.findComment(id)
		th.Comments[i].Body, th.Comments[i].UpdatedAt = body, now()
	})
}

// DeleteComment deletes a comment.
func (s *Server) DeleteComment(id int64) { s.locked(func() { s.deleteComment(id) }) }

func (s *Server) deleteComment(id int64) bool {
	th, i := s.findComment(id)
	if th != nil {
		th.Comments = slices.Delete(th.Comments, i, i+1)
		th.Replies--
		s.touch(th)
	}
	return th != nil
}

func (s *Server) findComment(id int64) (*thread.Thread, int) {
	for _, th := range s.threads {
		i := slices.IndexFunc(th.Comments, func(c thread.Comment) bool { return c.ID == id })
		if i >= 0 {
			return th, i
		}
	}
	return nil, 0
}

// Delete deletes an issue, which then answers 410.
func (s *Server) Delete(number int) { s.remove(number, http.StatusGone) }

// Transfer moves an issue away. It then redirects to an issue of the same number in another repository.
func (s *Server) Transfer(number int) { s.remove(number, http.StatusMovedPermanently) }

func (s *Server) remove(number, status int) {
	s.locked(func() {
		delete(s.threads, number)
		s.gone[number] = status
	})
}

// Rename renames the repository. Its old name then redirects.
func (s *Server) Rename(name string) {
	s.locked(func() { s.oldName, s.seed.Repo.Name = s.seed.Repo.String(), name })
}

// Reuse gives the repository's name to a new one, which has no issues yet.
func (s *Server) Reuse() {
	s.locked(func() { s.id, s.threads, s.seed.Pulls = s.id+2, map[int]*thread.Thread{}, nil })
}

// RenameLabel renames a label, and leaves the dates of its issues alone.
func (s *Server) RenameLabel(from, to string) {
	rename := func(names []string) {
		i := slices.Index(names, from)
		if i >= 0 {
			names[i] = to
		}
	}
	s.locked(func() {
		rename(s.seed.Labels)
		for _, th := range s.threads {
			rename(th.Labels)
		}
	})
}

// Push replaces the code.
func (s *Server) Push(code fs.FS) { s.locked(func() { s.seed.Code = code }) }

// Revoke makes a token expire.
func (s *Server) Revoke(token string) { s.locked(func() { delete(s.seed.Tokens, token) }) }

// SetRemaining sets what is left of the quota. At 0, requests are refused for an hour.
func (s *Server) SetRemaining(n int) { s.locked(func() { s.remaining = n }) }
