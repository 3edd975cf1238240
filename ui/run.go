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
	"github.com/docket/docket/ui/internal/paint"
)

// run is one pass of the pipeline over an issue, as the console watches it.
type run struct {
	cancel  context.CancelFunc
	stopped chan struct{} // closed once it can save nothing more
	started time.Time
	redraft bool

	steps   []card.Step
	partial *desk.Draft // its draft so far
	shutOut bool        // the text is the user's, and the run may not replace it

	ended bool
	took  time.Duration
	err   error
}

// onto lays the run's draft over the user's, keeping what they changed besides the text.
func (r *run) onto(mine *desk.Draft, fresh desk.Draft) *desk.Draft {
	if mine == nil || (!mine.Edited && !r.redraft) {
		return &fresh
	}
	merged := *mine
	merged.Card, merged.Proposal.Body, merged.Edited = fresh.Card, fresh.Proposal.Body, true
	return &merged
}

// engine is what runs use, and how far drafting ahead has got.
type engine struct {
	model     string // instead of the configured one
	rulesOnly bool
	slots     chan struct{}

	ahead, draftingAhead bool // ahead is set once the user has had a model draft
}

const (
	parallelRuns = 4
	aheadIssues  = 3
)

func (m *model) modelName() string {
	if m.engine.rulesOnly {
		return ""
	}
	return cmp.Or(m.engine.model, m.status.Model)
}

// triage starts a run on the current issue, or on each that is selected.
func (m *model) triage() tea.Cmd {
	var cmds []tea.Cmd
	for _, number := range m.list.targets() {
		if it := m.item(number); !it.running() {
			cmds = append(cmds, m.start(it, false, func(ctx context.Context, opts desk.RunOptions) (desk.Draft, error) {
				return m.desk.Triage(ctx, number, opts)
			}))
		}
	}
	return tea.Batch(cmds...)
}

func (m *model) askInstruction(it *item) tea.Cmd {
	switch {
	case m.status.Model == "":
		return m.fail(desk.ErrNoModel)
	case it.running():
		return m.say("A run is under way: wait for it, or cancel it with %s.", m.keys.back.Help().Key)
	}
	return m.open(&prompt{
		keys: m.keys, title: "Redraft " + ref(it.number), verb: "redraft", field: newField(""),
		placeholder: "shorter, and ask about the proxy",
		submit: func(instruction string) (tea.Cmd, error) {
			if strings.TrimSpace(instruction) == "" || it.draft == nil {
				return nil, errors.New("say what to change")
			}
			draft := *it.draft
			return m.start(it, true, func(ctx context.Context, opts desk.RunOptions) (desk.Draft, error) {
				opts.NoModel = false
				return m.desk.Drafts.Redraft(ctx, draft, instruction, opts)
			}), nil
		},
	})
}

func (m *model) start(it *item, redraft bool, work func(context.Context, desk.RunOptions) (desk.Draft, error)) tea.Cmd {
	ctx, cancel := context.WithCancel(m.work.ctx)
	r := &run{cancel: cancel, stopped: make(chan struct{}), started: time.Now(), redraft: redraft}
	r.shutOut = !redraft && it.draft != nil && it.draft.Edited
	it.run, it.steps, it.refusal = r, menu{}, ""
	it.version++

	report := func(change func()) { m.post(resultMsg(func() tea.Cmd { change(); return nil })) }
	opts := desk.RunOptions{
		Model: m.engine.model, NoModel: m.engine.rulesOnly,
		OnStep: func(step card.Step) { report(func() { r.record(step) }) },
		OnDraft: func(draft desk.Draft) {
			if !redraft || draft.Card.Model != "" { // a redraft starts from the text on screen, not from the rules'
				report(func() { r.partial = &draft })
			}
		},
	}
	slots := m.engine.slots
	return call(m.work, func(context.Context) (desk.Draft, error) {
		defer close(r.stopped)
		defer cancel()
		select {
		case slots <- struct{}{}:
			defer func() { <-slots }()
		case <-ctx.Done():
		}
		if err := cmp.Or(m.saver.flush(ctx), ctx.Err()); err != nil {
			return desk.Draft{}, err
		}
		return work(ctx, opts)
	}, func(fresh desk.Draft, err error) tea.Cmd { return m.finish(it, r, fresh, err) })
}

func (r *run) record(step card.Step) {
	if step.ID > len(r.steps) {
		r.steps = append(r.steps, step)
	} else {
		r.steps[step.ID-1] = step
	}
}

// finish gives a run's draft to the item, unless the user's own text is in the way.
func (m *model) finish(it *item, r *run, fresh desk.Draft, err error) tea.Cmd {
	r.ended, r.took, r.err, r.partial = true, time.Since(r.started), err, nil
	it.draftEpoch, it.threadEpoch = 0, 0 // the desk may have moved an edit onto a changed thread
	it.version++
	switch {
	case errors.Is(err, context.Canceled) || it.sending():
		return nil
	case err != nil:
		return m.fail(fmt.Errorf("%s: %w", ref(it.number), err))
	case it.draft == nil:
		return nil
	}
	m.engine.ahead = m.engine.ahead || fresh.Card.Model != ""
	merged := r.onto(it.draft, fresh)
	var cmd tea.Cmd
	switch {
	case r.shutOut:
		if r.partial = &fresh; fresh.Proposal.Body != "" && fresh.Proposal.Body != it.draft.Proposal.Body {
			it.previous = &fresh
			cmd = m.say("Your edit of %s is kept. %s takes the new draft.", ref(it.number), m.keys.revert.Help().Key)
		}
	case r.redraft:
		it.previous = it.draft
		cmd = tea.Batch(m.save(it, *merged), m.say("Redrafted. %s brings back the last one.", m.keys.revert.Help().Key))
	case merged.Edited:
		cmd = m.save(it, *merged)
	default:
		it.adopt(fresh)
	}
	return tea.Batch(cmd, m.draftAhead())
}

// draftAhead has the model prepare the next few issues.
func (m *model) draftAhead() tea.Cmd {
	e := &m.engine
	if !e.ahead || e.draftingAhead || e.rulesOnly {
		return nil
	}
	e.draftingAhead = true
	numbers, model := m.list.following(aheadIssues), e.model
	return m.work.do(func(ctx context.Context) error { return m.desk.Ahead(ctx, numbers, model) }, func(err error) tea.Cmd {
		if e.draftingAhead = false; err != nil {
			e.ahead = false
			return m.fail(fmt.Errorf("drafting ahead has stopped: %w", err))
		}
		return nil
	})
}

func (m *model) pickModel() tea.Cmd {
	if m.status.Model == "" {
		return m.fail(desk.ErrNoModel)
	}
	use := func(name string) choice {
		c := choice{name: cmp.Or(name, "rules only"), pick: func() tea.Cmd {
			m.engine.model, m.engine.rulesOnly = name, name == ""
			return m.say("%s now triages with %s.", m.keys.enter.Help().Key, cmp.Or(name, "rules only"))
		}}
		if name == m.modelName() {
			c.note = "in use"
		}
		return c
	}
	p := &picker{keys: m.keys, title: "Model", about: "Choose one, or type any model's name.",
		other: func(name string) (choice, bool) { return use(name), true }}
	for _, name := range append(m.desk.Models(), "") {
		p.choices = append(p.choices, use(name))
	}
	return m.open(p.start())
}

// stepEntries lists a run's steps, each with its time at the right.
func stepEntries(t *paint.Theme, r *run, spinner string, width int) []entry {
	var entries []entry
	for _, step := range r.steps {
		status, elapsed := step.Status, step.Took
		if status == card.Running {
			if elapsed = time.Since(step.Start); r.ended {
				status, elapsed = card.Skipped, 0
			}
		}
		mark, style := stepMark(t, status, spinner)
		text := style.Render(mark) + " " + paint.Fit(paint.Line(step.Name), max(paint.Width(step.Name), labelWidth+1))
		if step.Parent != 0 {
			text = "  " + text
		}
		if step.Args != "" {
			text += " " + t.Code.Render(paint.Cut(paint.Line(step.Args), width/3))
		}
		if status != card.Warned && status != card.Failed {
			style = t.Muted
		}
		text += " " + style.Render(paint.Line(step.Result))
		entries = append(entries, entry{text: t.Spread(text, t.Muted.Render(took(elapsed)), width), target: stepTarget(step)})
	}
	if r.err != nil && !errors.Is(r.err, context.Canceled) {
		entries = append(entries, entry{text: t.Bad.Render("✗ " + paint.Line(r.err.Error()))})
	}
	return entries
}

func stepMark(t *paint.Theme, status card.Status, spinner string) (string, paint.Ink) {
	switch status {
	case card.Running:
		return spinner, t.Accent
	case card.Done:
		return "✓", t.Good
	case card.Warned:
		return "!", t.Warn
	case card.Failed:
		return "✗", t.Bad
	}
	return "-", t.Muted
}

// note sums up a run for the edge of its pane.
func (r *run) note(t *paint.Theme, keys *keymap) string {
	var usage card.Usage
	for _, step := range r.steps {
		usage = usage.Plus(step.Usage)
	}
	state := took(r.took)
	switch {
	case !r.ended:
		state = keys.back.Help().Key + " cancels"
	case errors.Is(r.err, context.Canceled):
		state = "cancelled"
	}
	return t.Muted.Render(joined(" · ", spent(usage), state))
}

func spent(usage card.Usage) string {
	if usage.ModelCalls == 0 {
		return ""
	}
	return thousands(usage.InputTokens+usage.OutputTokens) + " tokens " + usage.Price()
}
