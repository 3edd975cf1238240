package ui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
	"github.com/docket/docket/ui/internal/paint"
)

// run is one pass of the pipeline over an issue, as the console watches it.
type run struct {
	cancel  context.CancelFunc
	stopped chan struct{} // closed once it can save nothing more
	started time.Time
	redraft bool

	steps      []card.Step
	partial    *desk.Draft // its draft so far
	textLocked bool        // the text is the user's, and the run may not replace it

	ended bool
	took  time.Duration
	err   error
}

// onto lays the run's draft over the user's, keeping what they changed besides the text.
func (r *run) onto(mine *desk.Draft, fresh desk.Draft) *desk.Draft {
	if mine == nil || (!mine.Edited && !r.redraft) {
		return &fresh
	}
	return new(mine.WithRewrite(fresh))
}

// runSettings are what runs use, and how far drafting ahead has got.
type runSettings struct {
	model     string // instead of the configured one
	rulesOnly bool
	slots     chan struct{}

	ahead               bool // set once the user has had a model's draft
	aheadDue, aheadBusy bool
}

const (
	parallelRuns = 4
	aheadIssues  = 3
)

type (
	triageMsg  []thread.Ref
	redraftMsg struct {
		item        *item
		instruction string
	}
	stepMsg struct {
		run  *run
		step card.Step
	}
	partialDraftMsg struct {
		run   *run
		draft desk.Draft
	}
	runEndedMsg struct {
		item  *item
		run   *run
		draft desk.Draft
		err   error
	}
	draftedAheadMsg struct{ err error }
	useModelMsg     string // empty for rules only
)

func (m *issueModel) updateRuns(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case triageMsg:
		var cmds []tea.Cmd
		for _, ref := range msg {
			cmds = append(cmds, m.start(m.item(ref), ""))
		}
		return tea.Batch(cmds...)
	case redraftMsg:
		return m.start(msg.item, msg.instruction)
	case stepMsg:
		r := msg.run
		if msg.step.ID > len(r.steps) {
			r.steps = append(r.steps, msg.step)
		} else {
			r.steps[msg.step.ID-1] = msg.step
		}
	case partialDraftMsg:
		msg.run.partial = &msg.draft
	case runEndedMsg:
		return m.finish(msg)
	case draftedAheadMsg:
		m.runs.aheadBusy = false
		if msg.err != nil {
			m.runs.ahead = false
			return emit(failure(fmt.Errorf("drafting ahead has stopped: %w", msg.err)))
		}
	case useModelMsg:
		m.runs.model, m.runs.rulesOnly = string(msg), msg == ""
		return emit(say("%s now triages with %s.", m.keys.enter.Help().Key, cmp.Or(msg, "rules only")))
	}
	return nil
}

// start triages an issue or, given an instruction, redrafts its comment.
func (m *issueModel) start(it *item, instruction string) tea.Cmd {
	redraft, mine := instruction != "", it.draft
	if it.running() || (redraft && mine == nil) {
		return nil
	}
	b, post, slots := m.backend, m.post, m.runs.slots
	ctx, cancel := context.WithCancel(b.ctx)
	r := &run{cancel: cancel, stopped: make(chan struct{}), started: time.Now(), redraft: redraft}
	r.textLocked = !redraft && mine != nil && mine.Edited
	it.run, it.steps, it.refusal = r, menu{}, ""
	it.version++

	opts := desk.RunOptions{
		Model: m.runs.model, NoModel: m.runs.rulesOnly && !redraft,
		OnStep: func(step card.Step) { post(stepMsg{r, step}) },
		OnDraft: func(draft desk.Draft) {
			if !redraft || draft.Card.Model != "" { // a redraft starts from the text on screen, not from the rules'
				post(partialDraftMsg{r, draft})
			}
		},
	}
	return b.start(func(context.Context) tea.Msg {
		defer close(r.stopped)
		defer cancel()
		select {
		case slots <- struct{}{}:
			defer func() { <-slots }()
		case <-ctx.Done():
		}
		end := runEndedMsg{item: it, run: r, err: cmp.Or(b.flush(ctx), ctx.Err())}
		switch {
		case end.err != nil:
		case redraft:
			end.draft, end.err = it.desk.Drafts.Redraft(ctx, *mine, instruction, opts)
		default:
			end.draft, end.err = it.desk.Triage(ctx, it.ref.Number, opts)
		}
		return end
	})
}

// finish gives a run's draft to the item, unless the user's own text is in the way.
func (m *issueModel) finish(end runEndedMsg) tea.Cmd {
	it, r, fresh := end.item, end.run, end.draft
	r.ended, r.took, r.err, r.partial = true, time.Since(r.started), end.err, nil
	it.draftEpoch, it.threadEpoch = 0, 0 // the desk may have moved an edit onto a changed thread
	it.version++
	switch {
	case it.sending():
		return nil
	case end.err != nil:
		return emit(failure(fmt.Errorf("%s: %w", subject(it.ref), end.err)))
	case it.draft == nil:
		return nil
	}
	m.runs.ahead, m.runs.aheadDue = m.runs.ahead || fresh.Card.Model != "", true
	merged, revertKey := r.onto(it.draft, fresh), m.keys.revert.Help().Key
	switch {
	case r.textLocked:
		r.partial = &fresh
		if fresh.Proposal.Body != "" && fresh.Proposal.Body != it.draft.Proposal.Body {
			it.previous = &fresh
			kept := "Your edit of "
			if it.draft.Origin.Untouched {
				kept = "The proposal for "
			}
			return emit(say("%s is kept. %s takes the new draft.", kept+subject(it.ref), revertKey))
		}
	case r.redraft:
		it.previous = it.draft
		return tea.Batch(m.save(it, *merged), emit(say("Redrafted. %s brings back the last one.", revertKey)))
	case merged.Edited:
		return m.save(it, *merged)
	default:
		it.adopt(fresh)
	}
	return nil
}

// draftAhead has the model prepare the next few issues, after a run or an approval.
func (m *issueModel) draftAhead(refs []thread.Ref) tea.Cmd {
	s := &m.runs
	due := s.aheadDue && s.ahead && !s.aheadBusy && !s.rulesOnly
	s.aheadDue = false
	if !due {
		return nil
	}
	s.aheadBusy = true
	b, model := m.backend, s.model
	return b.start(func(ctx context.Context) tea.Msg {
		for _, ref := range refs {
			if err := b.desk(ref).Ahead(ctx, []int{ref.Number}, model); err != nil {
				return draftedAheadMsg{err}
			}
		}
		return draftedAheadMsg{}
	})
}

// manyRuns is how many issues one key may send to a model without a question.
const manyRuns = 20

func (s selection) triage() tea.Msg {
	if s.model == "" || len(s.refs) <= manyRuns {
		return triageMsg(s.refs)
	}
	p := &picker{title: "Have " + paint.Line(s.model) + " triage " + subject(s.refs...) + "?", choices: []choice{
		{name: "No"}, {name: "Yes", note: "each one costs model calls", request: triageMsg(s.refs)},
	}}
	return p.start("")
}

func (s selection) askInstruction() tea.Msg {
	switch {
	case s.status.Model == "":
		return failure(desk.ErrNoModel)
	case s.running():
		return say("A run is under way: wait for it, or cancel it with %s.", s.keys.back.Help().Key)
	}
	return &prompt{
		title: "Redraft " + subject(s.ref), verb: "redraft", field: newField(""), placeholder: "shorter, and ask about the proxy",
		submit: func(instruction string) (tea.Msg, error) {
			if strings.TrimSpace(instruction) == "" {
				return nil, errors.New("say what to change")
			}
			return redraftMsg{s.item, instruction}, nil
		},
	}
}

func pickModel(d *desk.Desk, inUse string) tea.Msg {
	if d.Status().Model == "" {
		return failure(desk.ErrNoModel)
	}
	use := func(name string) choice {
		c := choice{name: cmp.Or(name, "rules only"), request: useModelMsg(name)}
		if name == inUse {
			c.note = "in use"
		}
		return c
	}
	p := &picker{title: "Model", about: "Choose one, or type any model's name.", other: func(name string) (choice, bool) { return use(name), true }}
	for _, name := range append(d.Models(), "") {
		p.choices = append(p.choices, use(name))
	}
	return p.start("")
}
