package ui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/docket/docket/internal/config"
	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/ui/internal/paint"
)

// addHandOffs binds the keys of the user's config. None may take the place of another.
func (k *keymap) addHandOffs(bindings []config.Keybinding) error {
	for _, b := range bindings {
		if !isKey(b.Key) {
			return fmt.Errorf("keybindings: %q is not a key that can be bound: write one such as J, ctrl+r or f5, and no digit", b.Key)
		}
		for _, group := range k.groups() {
			i := slices.IndexFunc(group.keys, func(taken key.Binding) bool { return slices.Contains(taken.Keys(), b.Key) })
			if i >= 0 {
				return fmt.Errorf("keybindings: %q is already the key for %q: choose another for %q", b.Key, group.keys[i].Help().Desc, b.Name)
			}
		}
		k.handOffs = append(k.handOffs, command{bind(paint.Line(b.Name), b.Key), func(s selection) tea.Msg { return s.handOff(b) }, true})
	}
	return nil
}

// isKey reports whether a name can reach the console as one key. A digit starts an issue's number.
func isKey(name string) bool {
	r, size := utf8.DecodeRuneInString(name)
	if size == len(name) {
		return unicode.IsPrint(r) && !unicode.IsDigit(r)
	}
	for k := tea.KeyF20; k <= tea.KeyBackspace; k++ {
		if k != tea.KeyRunes && k.String() == name {
			return true
		}
	}
	return false
}

// handOffKeys is the user's own keys, as the help shows them.
func (k *keymap) handOffKeys() []keyGroup {
	if len(k.handOffs) == 0 {
		return nil
	}
	group := keyGroup{name: "Your commands"}
	for _, c := range k.handOffs {
		group.keys = append(group.keys, c.key)
	}
	return []keyGroup{group}
}

// job is one of the user's commands at work on an issue in the background, or what came of it.
type job struct {
	key    string
	step   card.Step
	cancel context.CancelFunc
	offer  *desk.Draft // its output as the comment
}

func (j *job) running() bool { return j.step.Status == card.Running }

func (it *item) hasRunningJob() bool { return slices.ContainsFunc(it.jobs, (*job).running) }

type (
	handOffMsg struct {
		item    *item
		binding config.Keybinding
		issue   desk.HandOff
	}
	stopJobMsg  struct{ job *job }
	jobEndedMsg struct {
		item  *item
		job   *job
		step  card.Step
		offer *desk.Draft
	}
)

// handOff gives the issue on screen to a command. If that is at work on it already, it offers to stop it.
func (s selection) handOff(b config.Keybinding) tea.Msg {
	name := paint.Line(b.Name)
	i := slices.IndexFunc(s.jobs, func(j *job) bool { return j.key == b.Key && j.running() })
	if i >= 0 {
		p := &picker{title: name + " is running", choices: []choice{{name: "Let it run"}, {name: "Stop it", request: stopJobMsg{s.jobs[i]}}}}
		return p.start("")
	}
	draft := *s.shown()
	return workMsg(func(ctx context.Context) tea.Msg {
		issue, err := s.desk.Outside().HandOff(ctx, draft)
		start := handOffMsg{s.item, b, issue}
		switch {
		case err != nil:
			return failure(err)
		case !issue.Vulnerability:
			return start
		}
		p := &picker{title: "Hand " + subject(s.ref) + " to " + name + "?", about: "It may describe a vulnerability.", choices: []choice{
			{name: "No"}, {name: "Yes", request: start},
		}}
		return p.start("")
	})
}

func (m *issueModel) updateJobs(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case handOffMsg:
		if msg.binding.Background {
			return m.startJob(msg)
		}
		return runInTerminal(m.backend, msg)
	case terminalBackMsg:
		done := cmp.Or(failure(msg.err), say("%s is done.", msg.name))
		return tea.Batch(tea.EnableMouseCellMotion, emit(done))
	case stopJobMsg:
		msg.job.cancel()
	case jobEndedMsg:
		msg.job.step, msg.job.offer = msg.step, msg.offer
		news := noticeMsg{tone: good, text: fmt.Sprintf("%s on %s: %s", msg.step.Name, subject(msg.item.ref), msg.step.Result)}
		if msg.step.Status == card.Failed {
			news.tone = bad
		}
		return emit(news)
	}
	return nil
}

func (m *issueModel) startJob(msg handOffMsg) tea.Cmd {
	it, b := m.item(msg.item.ref), msg.binding
	if slices.ContainsFunc(it.jobs, func(j *job) bool { return j.key == b.Key && j.running() }) {
		return nil // the key was pressed twice
	}
	ctx, cancel := context.WithCancel(m.backend.ctx)
	step := card.Step{Name: b.Name, Status: card.Running, Start: time.Now(), Result: keyName(b.Key) + " stops it"}
	end := jobEndedMsg{item: it, job: &job{key: b.Key, step: step, cancel: cancel}, step: step}
	it.jobs = append(slices.DeleteFunc(it.jobs, func(j *job) bool { return j.key == b.Key }), end.job)
	return m.backend.start(func(context.Context) tea.Msg {
		defer cancel()
		end.run(ctx, msg)
		return end
	})
}

// run runs the command, and words how it ended.
func (end *jobEndedMsg) run(ctx context.Context, msg handOffMsg) {
	stdout, stderr, err := runInBackground(ctx, msg)
	step, complaint := &end.step, msg.issue.Mask(stderr)
	output := msg.issue.Mask(stdout)
	step.Took, step.Detail = time.Since(step.Start), joined("\n\n", output, complaint)
	step.Result, _, _ = strings.Cut(cmp.Or(output, "done"), "\n")
	step.Status = card.Done
	switch {
	case errors.Is(ctx.Err(), context.Canceled):
		step.Status, step.Result = card.Skipped, "stopped"
	case err != nil:
		step.Status, step.Result = card.Failed, joined(": ", err.Error(), complaint[strings.LastIndex(complaint, "\n")+1:])
	case output != "":
		offer, err := msg.issue.Draft(ctx, step.Name, stdout)
		if err != nil {
			step.Status, step.Result = card.Warned, "not offered as the draft: "+err.Error()
			return
		}
		end.offer = &offer
	}
}

// jobOffers lists the commands' outputs that the draft has not taken.
func (s issueView) jobOffers() (offers []*desk.Draft) {
	for _, j := range s.jobs {
		if j.offer != nil && j.offer.Proposal.Body != s.shown().Proposal.Body {
			offers = append(offers, j.offer)
		}
	}
	return offers
}

// jobChoices lets the user take a command's output. The draft that it replaces can be brought back.
func (s selection) jobChoices() (choices []choice) {
	for _, offer := range s.jobOffers() {
		take := s.single().propose(func(desk.Draft) desk.Draft { return *offer }).once()
		take.endsRun = true
		note := ""
		if len(offer.Origin.Flagged) > 0 {
			note = "flagged: " + offer.Origin.Flagged[0]
		}
		choices = append(choices, choice{name: outputName(offer), note: note, detail: describeProposal(offer.Proposal), request: take})
	}
	return choices
}

func outputName(offer *desk.Draft) string { return "the output of " + offer.Origin.Name }
