package outbox_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/docket/docket/ghclient"
	"github.com/docket/docket/internal/dev/fakegithub"
	"github.com/docket/docket/internal/outbox"
	"github.com/docket/docket/internal/store"
	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/conversation"
	"github.com/docket/docket/triage/draft"
	"github.com/docket/docket/triage/thread"
)

const (
	worlds         = 8
	issuesPerWorld = 80
	settle         = 5 * time.Millisecond
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// TestSimulation approves drafts while requests fail, processes die, and other
// people act. The seed fixes the stories and the faults; goroutines still race.
func TestSimulation(t *testing.T) {
	var wg sync.WaitGroup
	all := make([]*world, worlds)
	for i := range all {
		all[i] = newWorld(t, uint64(i))
		wg.Go(func() {
			for number := 1; number <= issuesPerWorld && !t.Failed(); number++ {
				all[i].play(number)
			}
		})
	}
	wg.Wait()
	total := map[string]int{}
	for _, w := range all {
		for what, n := range w.tally {
			total[what] += n
		}
	}
	t.Log(total)
	for what, least := range map[string]int{"approvals": 1000, "kills": 100, "late comments": 50, "copies deleted": 20, "posted": 300, "drafts kept": 100} {
		if total[what] < least && !t.Failed() {
			t.Errorf("only %d %s, so the simulation proves too little", total[what], what)
		}
	}
}

// world is one repository with two maintainers, each on a machine of their own.
type world struct {
	t          *testing.T
	seed       uint64
	server     *fakegithub.Server
	alice, bob *machine

	mu     sync.Mutex
	dice   *rand.Rand // nil while the weather is calm
	number int        // the issue in play
	late   []lateComment
	reply  bool // the reporter is about to comment
	tally  map[string]int
}

// lateComment is one that GitHub has dropped, and will store after some more requests.
type lateComment struct {
	login, body string
	requests    int
	by          time.Time // at the latest: GitHub's lateness has a bound
}

func newWorld(t *testing.T, seed uint64) *world {
	w := &world{t: t, seed: seed, tally: map[string]int{}}
	w.server = fakegithub.Start(t, fakegithub.Seed{
		Quota: 1 << 20, Roles: map[string]string{"alice": "write", "bob": "write"}, Tokens: map[string]string{"alice": "alice", "bob": "bob"},
	})
	w.server.Hook(w.weather)
	w.alice, w.bob = w.newMachine("alice"), w.newMachine("bob")
	return w
}

func (w *world) locked(fn func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	fn()
}

// weather chooses a request's fault, and lets other things happen just before it.
func (w *world) weather(r fakegithub.Request) fakegithub.Fault {
	w.mu.Lock()
	defer w.mu.Unlock()
	var later []lateComment
	for _, c := range w.late {
		if c.requests--; c.requests > 0 && w.dice != nil && time.Now().Before(c.by) {
			later = append(later, c)
		} else {
			w.server.Comment(w.number, c.login, c.body)
		}
	}
	if w.late = later; w.dice == nil {
		return fakegithub.Fault{}
	}
	if w.reply && w.dice.IntN(6) == 0 {
		w.reply = false
		w.server.Comment(w.number, "reporter", "One more thing.")
	}
	if r.Method == http.MethodPost && strings.HasSuffix(r.Path, "/comments") && w.dice.IntN(5) == 0 {
		var posted struct{ Body string }
		must(0, json.Unmarshal([]byte(r.Body), &posted))
		w.late = append(w.late, lateComment{r.Login, posted.Body, 1 + w.dice.IntN(12), time.Now().Add(10 * settle)})
		w.tally["late comments"]++
		return fakegithub.Fault{Drop: true}
	}
	faults := []fakegithub.Fault{
		fakegithub.Lost, fakegithub.Stored502, {Drop: true}, {Status: http.StatusBadGateway},
		fakegithub.Secondary(http.StatusForbidden, 0), fakegithub.Secondary(http.StatusTooManyRequests, 0), fakegithub.Expired,
	}
	odds := 12
	if r.Writes() {
		odds = 4
	}
	if w.dice.IntN(odds) > 0 {
		return fakegithub.Fault{}
	}
	w.tally["faults"]++
	return faults[w.dice.IntN(len(faults))]
}

// machine is one maintainer's state file and token.
type machine struct {
	*outbox.Outbox
	w     *world
	login string
	text  string // their latest words on the issue in play
}

func (w *world) newMachine(login string) *machine {
	dir := w.t.TempDir()
	state := must(store.Open(w.t.Context(), dir, "acme/widget"))
	w.t.Cleanup(func() { state.Close() })
	client := must(ghclient.New(ghclient.Options{
		BaseURL: w.server.URL, Token: login, Repo: thread.Repo{Owner: "acme", Name: "widget"},
		WritePace: time.Microsecond, Backoff: time.Microsecond, Timeout: time.Minute,
	}))
	return &machine{w: w, login: login, Outbox: &outbox.Outbox{
		Store: state, Remote: mortal{client, w}, Repo: "acme/widget", Pack: must(specpack.Load(specpack.Sources{})),
		Lock: filepath.Join(dir, "lock"), Settle: settle, Fresh: time.Minute,
	}}
}

// mortal is the real client in a process that may die around a request. Ending
// the goroutine frees the lock and records nothing, as a kill would.
type mortal struct {
	*ghclient.Client
	w *world
}

func (m mortal) mayDie() {
	m.w.mu.Lock()
	defer m.w.mu.Unlock()
	if m.w.dice != nil && m.w.dice.IntN(20) == 0 {
		m.w.tally["kills"]++
		runtime.Goexit()
	}
}

func (m mortal) Thread(ctx context.Context, number int) (thread.Thread, error) {
	m.mayDie()
	t, err := m.Client.Thread(ctx, number)
	for i := range t.Comments {
		t.Comments[i].CreatedAt = time.Time{} // whole seconds mean nothing at this pace
	}
	return t, err
}

func (mortal) FetchReverts(context.Context, int) error { return nil }

func (m mortal) Apply(ctx context.Context, number int, changes ...card.Change) (thread.Issue, error) {
	m.mayDie()
	now, err := m.Client.Apply(ctx, number, changes...)
	m.mayDie()
	return now, err
}

func (m mortal) Comment(ctx context.Context, number int, body string) (thread.Comment, error) {
	m.mayDie()
	c, err := m.Client.Comment(ctx, number, body)
	m.mayDie()
	return c, err
}

func (m mortal) DeleteComment(ctx context.Context, id int64) error {
	m.mayDie()
	err := m.Client.DeleteComment(ctx, id)
	m.w.locked(func() { m.w.tally["copies deleted"]++ })
	m.mayDie()
	return err
}

// processes runs each function as a process of its own, and waits until all have ended or died.
func processes(all ...func()) {
	var wg sync.WaitGroup
	for _, run := range all {
		wg.Go(run)
	}
	wg.Wait()
}

// approve returns the process that approves the maintainer's new words.
func (m *machine) approve(seen thread.Thread, text string, closing bool) func() {
	ctx := m.w.t.Context()
	words := draft.Draft{
		Card:     card.Card{Number: seen.Number, Decision: card.Ask, Round: 1, Turn: card.Turn{Participant: "reporter"}},
		Proposal: card.Proposal{Body: text, AddLabels: []string{"theirs", "bug", "needs-info"}}, Edited: true, NeedsInfo: "needs-info",
		Basis: seen.Snapshot(func(thread.Comment) bool { return true }),
	}
	if m.text = text; closing {
		words.Proposal.Close = &card.Close{Reason: thread.NotPlanned}
	}
	must(0, m.Store.SaveDraft(ctx, words))
	return func() {
		m.w.locked(func() { m.w.tally["approvals"]++ })
		_, _ = m.Finish(ctx, must(m.Store.Approve(ctx, must(m.Prepare(words))))) // how it ends is judged from GitHub
	}
}

// flush finishes what is unfinished on the issue in play.
func (m *machine) flush() {
	for _, a := range must(m.Store.Approvals(m.w.t.Context(), m.w.number)) {
		if a.Status == store.Pending || a.Doubtful {
			_, _ = m.Finish(m.w.t.Context(), a)
		}
	}
}

// story is what happens around Alice's approval.
type story struct{ stale, reply, twice, rival, rewrite, undo, closing bool }

func (w *world) play(number int) {
	dice := rand.New(rand.NewPCG(w.seed, uint64(number)))
	one := func(in int) bool { return dice.IntN(in) == 0 }
	s := story{one(20), one(6), one(4), one(4), one(5), one(7), one(6)}
	w.server.Add(thread.Thread{Issue: thread.Issue{Number: number, Title: "It crashes", Labels: []string{"theirs"}}})
	seen := w.server.Thread(number)
	if s.stale {
		w.server.Comment(number, "reporter", "Never mind.")
	}
	w.locked(func() { w.dice, w.number, w.reply = dice, number, s.reply })

	approvers := []func(){w.alice.approve(seen, "Which version?", s.closing)}
	if s.twice {
		approvers = append(approvers, approvers[0])
	}
	if w.bob.text = ""; s.rival {
		approvers = append(approvers, w.bob.approve(seen, "Which system?", false))
	}
	processes(approvers...)
	if s.rewrite {
		processes(w.alice.approve(seen, "Which version, please?", s.closing))
	}
	undo := func() { _, _ = w.alice.Undo(w.t.Context(), number, "") }
	if s.undo {
		processes(undo)
	}
	processes(w.alice.flush, w.bob.flush)

	w.locked(func() { w.dice = nil })
	must(w.alice.Remote.Thread(w.t.Context(), number)) // lets the last late comments land
	processes(w.alice.flush, w.bob.flush)
	if s.undo {
		undo()
	}
	w.judge(s)
	w.server.ClearLog()
}

func (w *world) judge(s story) {
	ctx, final := w.t.Context(), w.server.Thread(w.number)
	var posts []string
	for _, c := range final.Comments {
		if text, _, marked := conversation.CutMarker(c.Body); marked {
			posts = append(posts, text)
		}
	}
	fail := func(format string, args ...any) {
		w.t.Errorf("world %d, #%d, %+v: %s; GitHub has %q %q", w.seed, w.number, s, fmt.Sprintf(format, args...), posts, final.Labels)
	}
	switch {
	case len(posts) > 1:
		fail("a comment is doubled")
	case s.stale && (len(posts) > 0 || len(final.Labels) > 1 || final.Closed):
		fail("a stale draft went out")
	case !s.stale && !s.reply && !s.undo && (len(posts) == 0 || !final.HasLabel("bug")):
		fail("an approval is lost")
	case s.closing && s == story{closing: true, twice: s.twice} && !final.Closed:
		fail("the issue was left open")
	case final.HasLabel("needs-info") && len(posts) == 0 && (!s.undo || !s.rival):
		fail("needs-info stands without a question")
	case !final.HasLabel("theirs"):
		fail("somebody else's label is gone")
	case s.undo && !s.rival && !s.rewrite && !s.twice && (len(posts) > 0 || len(final.Labels) > 1 || final.Closed):
		fail("the undo left something")
	}
	w.tally["posted"] += len(posts)
	for _, m := range []*machine{w.alice, w.bob} {
		if m.text != "" && !slices.Contains(posts, m.text) {
			if draft, err := m.Store.Draft(ctx, w.number); err != nil || draft.Proposal.Body != m.text {
				fail("%s's words are lost: the draft is %q, %v", m.login, draft.Proposal.Body, err)
			}
			w.tally["drafts kept"]++
		}
		for _, a := range must(m.Store.Approvals(ctx, w.number)) {
			posted := slices.Contains(posts, a.Draft.Proposal.Body)
			if a.Status == store.Pending || a.Status == store.Sent && !posted && !s.undo {
				fail("%s's approval is %s", m.login, a.Status)
			}
		}
	}
}
