package ui

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

// pickAction lists what is done too seldom to have a key of its own.
func (s selection) pickAction() tea.Msg {
	p := &picker{title: "More for " + subject(s.refs...), numbered: true}
	add := func(when bool, name, note string, request tea.Msg) {
		if when {
			p.choices = append(p.choices, choice{name: name, note: note, request: request})
		}
	}
	var issue thread.Issue
	if s.thread != nil {
		issue = s.thread.Issue
	}
	add(true, "milestone", issue.Milestone, s.pickValue("Milestone", s.draft.Proposal.Milestone, s.desk.Facts().Milestones, desk.Draft.WithMilestone))
	add(true, "type", issue.Type, s.pickValue("Type", s.draft.Proposal.Type, s.desk.Facts().Types, desk.Draft.WithType))
	add(s.alone(), "title", "write a better one", s.askTitle())
	add(true, "lock", "the conversation", s.pickLock())
	add(s.alone(), "transfer", "to another repository, in the browser", s.browse())
	add(s.alone(), "convert to a discussion", "in the browser", s.browse())
	add(issue.Closed && !s.draft.Proposal.Reopen, "reopen", "", s.reopen(true))
	add(s.draft.Proposal.Reopen, "leave it closed", "", s.reopen(false))
	add(s.alone() && !s.draft.Outgoing().IsEmpty(), "save as a reply", "in the pack, for the team", s.askReplyName())
	return p.start("")
}

// pickValue offers the names that the repository has, and takes any other that is typed.
func (s selection) pickValue(what, proposed string, names []string, set func(desk.Draft, string) desk.Draft) *picker {
	value := func(name string) choice {
		return choice{name: name, request: s.propose(func(d desk.Draft) desk.Draft { return set(d, name) })}
	}
	p := &picker{title: what + " of " + subject(s.refs...), about: "Choose one, or type its name."}
	p.other = func(name string) (choice, bool) { return value(name), true }
	for _, name := range names {
		p.choices = append(p.choices, value(name))
	}
	if proposed != "" {
		p.choices = append(p.choices, choice{name: "leave it as it is", request: value("").request})
	}
	return p.start("")
}

func (s selection) askTitle() *prompt {
	return &prompt{
		title: "Title of " + subject(s.ref), verb: "propose it", placeholder: "empty leaves it as it is",
		field: newField(cmp.Or(s.draft.Proposal.Title, s.row.Title)),
		submit: func(title string) (tea.Msg, error) {
			if title == s.row.Title {
				title = ""
			}
			return s.propose(func(d desk.Draft) desk.Draft { return d.WithTitle(title) }).once(), nil
		},
	}
}

func (s selection) pickLock() *picker {
	as := func(name, reason string) choice {
		return choice{name: name, request: s.propose(func(d desk.Draft) desk.Draft { return d.WithLock(reason) })}
	}
	p := &picker{title: "Lock " + subject(s.refs...) + " as", numbered: true}
	for _, reason := range card.LockReasons {
		p.choices = append(p.choices, as(reason, reason))
	}
	if s.draft.Proposal.Lock != "" {
		p.choices = append(p.choices, as("leave it unlocked", ""))
	}
	return p.start("")
}

func (s selection) reopen(reopen bool) amendMsg {
	return s.propose(func(d desk.Draft) desk.Draft { return d.Reopened(reopen) })
}

// discardOrReopen reopens a closed issue, as the same key does in gh-dash.
func (s selection) discardOrReopen() tea.Msg {
	if s.thread != nil && s.thread.Closed && !s.draft.Proposal.Reopen {
		return s.single().reopen(true)
	}
	return discardMsg{s.item}
}

func (s selection) askReplyName() *prompt {
	proposal := s.draft.Outgoing()
	return &prompt{
		title: "Save as a reply", verb: "save", placeholder: "its name", field: newField(""),
		submit: func(name string) (tea.Msg, error) {
			if strings.TrimSpace(name) == "" {
				return nil, errors.New("give it a name")
			}
			return s.saveReply(strings.TrimSpace(name), proposal), nil
		},
	}
}

// saveReply writes a proposal to the pack's replies.
func (s selection) saveReply(name string, p card.Proposal) workMsg {
	reply := specpack.Reply{Name: name, Body: p.Body, Labels: p.AddLabels, RemoveLabels: p.RemoveLabels, Assignees: p.Assignees}
	if p.Close != nil {
		reply.Close = specpack.CloseReason(p.Close.Reason)
	}
	return func(ctx context.Context) tea.Msg {
		path, err := s.desk.Drafts.SaveReply(ctx, reply)
		return cmp.Or(failure(err), say("Saved in %s. Commit it to share it.", filepath.Base(path)))
	}
}
