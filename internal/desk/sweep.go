package desk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/docket/docket/ghclient"
	"github.com/docket/docket/internal/queue"
	"github.com/docket/docket/internal/store"
	"github.com/docket/docket/triage"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/release"
	"github.com/docket/docket/triage/sweep"
)

// SweepProposal is what a sweep proposes for one issue.
type SweepProposal struct {
	Repo   string `json:"repo"`
	Number int    `json:"number"`
	Title  string `json:"title"`
	card.Finding
	Draft card.Proposal `json:"draft"`
}

// Swept is what a sweep comes to.
type Swept struct {
	Proposals []SweepProposal // in order of issue
	Warnings  []string
}

// Sweep sweeps every repository. Among several, each warning names its own.
func (w *Workspace) Sweep(ctx context.Context) (all Swept, failed []Failure) {
	desks := w.Desks()
	each := make([]Swept, len(desks))
	failed = w.Update(ctx, func(ctx context.Context, d *Desk) (err error) {
		each[slices.Index(desks, d)], err = d.Sweep(ctx)
		return err
	})
	for i, swept := range each {
		all.Proposals = append(all.Proposals, swept.Proposals...)
		for _, warning := range swept.Warnings {
			all.Warnings = append(all.Warnings, desks[i].About(warning))
		}
	}
	return all, failed
}

// Sweep syncs, works out what can be cleared from the backlog, and saves a
// draft for each proposal in place of the last sweep's. It writes nothing to
// GitHub, and makes do with the mirror if GitHub is out of reach.
func (d *Desk) Sweep(ctx context.Context) (Swept, error) {
	// Merged pull requests come with the history, and old questions only with all the open threads.
	syncErr := d.SyncHistory(ctx)
	if syncErr == nil {
		syncErr = d.Sync(ctx, OpenThreads)
	}
	if syncErr != nil && (!errors.Is(syncErr, ghclient.ErrUnreachable) || d.Status().SyncedAt.IsZero()) {
		return Swept{}, syncErr
	}
	p, err := d.evidence.pipeline(ctx, forever, asHeld)
	if err != nil {
		return Swept{}, err
	}
	s, err := d.newSweeper(ctx, p)
	if err != nil {
		return Swept{}, err
	}
	s.offline = syncErr != nil
	if s.offline {
		s.warn("GitHub is out of reach, so this rests on the last sync.")
	}
	for _, step := range []func(context.Context) error{s.readCode, s.readThreads, s.findDuplicates} {
		if err := step(ctx); err != nil {
			return Swept{}, err
		}
	}
	defer d.status.touch()
	return s.save(ctx)
}

// sweeper is one sweep under way.
type sweeper struct {
	desk      *Desk
	pipeline  triage.Pipeline
	rules     sweep.Rules
	offline   bool
	rows      map[int]queue.Row // of the open issues whose threads are whole
	proposals map[int]sweep.Proposal
	warnings  []string
}

func (d *Desk) newSweeper(ctx context.Context, p triage.Pipeline) (*sweeper, error) {
	rows, err := d.Rows(ctx, 0)
	s := &sweeper{desk: d, pipeline: p, rows: map[int]queue.Row{}, proposals: map[int]sweep.Proposal{}}
	s.rules = sweep.Rules{Reader: d.current().turnReader(), Repo: p.Repo, Labels: d.Facts().Labels}
	unread := 0
	for _, row := range rows {
		switch {
		case row.Closed():
		case row.Unread:
			unread++
		default:
			s.rows[row.Number], s.rules.Now = row, row.Now
		}
	}
	if unread > 0 {
		s.warn("The comments of %s are not fetched yet, so those are left out.", card.Count(unread, "issue"))
	}
	return s, err
}

func (s *sweeper) warn(format string, args ...any) {
	s.warnings = append(s.warnings, fmt.Sprintf(format, args...))
}

// readCode gives the rules the commits that fix issues, and the releases.
func (s *sweeper) readCode(ctx context.Context) (err error) {
	code := s.desk.evidence.code.Load()
	if code == nil {
		return nil
	}
	history := code.forPipeline(!s.offline)
	s.rules.Release = func(fix card.Fix, made time.Time) string {
		return release.Of(history.Tags(ctx), time.Time{}).FirstWith(ctx, history, fix, made)
	}
	oldest := s.rules.Now
	for _, row := range s.rows {
		if row.CreatedAt.Before(oldest) {
			oldest = row.CreatedAt
		}
	}
	s.rules.Commits, s.rules.Reverts, err = code.Fixes(ctx, s.rules.Repo, oldest)
	if err != nil {
		s.warn("Commits that fix issues may be missing: %v.", err)
	}
	return ctx.Err()
}

// readThreads finds what each issue's own thread supports. Where that is
// anything, it reads the timeline too, which may show that the issue was reopened.
func (s *sweeper) readThreads(ctx context.Context) error {
	var candidates []int
	for number, row := range s.rows {
		_, committed := s.rules.Commits[number]
		if row.Replies > 0 || row.LinkedPull || committed {
			candidates = append(candidates, number)
		}
	}
	quick := s.rules
	quick.Release = nil // it costs a walk through the history, or a request
	found, err := s.proposeFor(ctx, quick, candidates)
	if err == nil {
		candidates = slices.Collect(maps.Keys(found))
		err = s.fetchTimelines(ctx, candidates)
	}
	if err == nil {
		s.proposals, err = s.proposeFor(ctx, s.rules, candidates)
	}
	return err
}

func (s *sweeper) proposeFor(ctx context.Context, rules sweep.Rules, numbers []int) (map[int]sweep.Proposal, error) {
	proposals := map[int]sweep.Proposal{}
	for _, number := range numbers {
		t, _, err := s.desk.source.Held(ctx, number)
		if err != nil {
			return nil, err
		}
		p, err := rules.Of(t)
		if err != nil {
			return nil, err
		}
		if p.Kind != "" && s.isWanted(ctx, number, p.Evidence) {
			proposals[number] = p
		}
	}
	return proposals, nil
}

func (s *sweeper) fetchTimelines(ctx context.Context, numbers []int) error {
	if s.offline {
		return nil
	}
	const atOnce = 4
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	for _, number := range numbers {
		group.Go(func() error {
			_ = s.desk.source.FetchTimeline(ctx, number) // without it, an issue that was ever reopened is left alone
			return ctx.Err()
		})
	}
	return group.Wait()
}

// isWanted reports whether the user has neither snoozed an issue, nor dropped
// or sent a proposal on this evidence. One that cannot be looked up is not.
func (s *sweeper) isWanted(ctx context.Context, number int, evidence string) bool {
	note, noteErr := s.desk.store.Note(ctx, number)
	approvals, err := s.desk.store.Approvals(ctx, number)
	sent := slices.ContainsFunc(approvals, func(a Approval) bool {
		return a.Draft.Finding.Evidence == evidence && (a.Status == store.Sent || a.Status == store.Undone)
	})
	return cmp.Or(noteErr, err) == nil && !sent && !slices.Contains(note.Dropped, evidence) && s.rows[number].Place != queue.Snoozed
}

// findDuplicates closes the open duplicates that have no other reason to close.
func (s *sweeper) findDuplicates(ctx context.Context) error {
	rows, err := s.desk.Assess(ctx, slices.SortedFunc(maps.Values(s.rows), func(a, b queue.Row) int { return a.Number - b.Number }))
	if err != nil {
		return err
	}
	rows = slices.DeleteFunc(rows, func(row queue.Row) bool {
		other := row.Assessment.Duplicate
		return other == 0 || !s.mayPair(ctx, row.Number, other) || !s.mayPair(ctx, other, row.Number)
	})
	pairs := make([]sweep.Pair, len(rows))
	for i, row := range rows {
		pairs[i], err = s.pair(ctx, row.Number, row.Assessment.Duplicate)
		if err != nil {
			return err
		}
	}
	proposals, err := s.rules.Duplicates(pairs)
	for _, p := range proposals {
		if s.isWanted(ctx, p.Thread.Number, p.Evidence) {
			s.proposals[p.Thread.Number] = p
		}
	}
	return err
}

// mayPair reports whether an issue may be paired with another. One that is about
// to close may not, or each could end up closed against the other.
func (s *sweeper) mayPair(ctx context.Context, number, other int) bool {
	row, open := s.rows[number]
	if !open || row.Draft == queue.Unsent || s.proposals[number].Draft.Close != nil {
		return false
	}
	if row.Draft == queue.Edited || row.Draft == queue.Proposed {
		saved, err := s.desk.store.Draft(ctx, number)
		if err != nil || saved.Proposal.Close != nil && saved.Finding.Original != other {
			return false
		}
	}
	return s.isWanted(ctx, number, sweep.DuplicateEvidence(other))
}

func (s *sweeper) pair(ctx context.Context, number, other int) (p sweep.Pair, err error) {
	var issueErr, otherErr error
	p.Issue, _, issueErr = s.desk.source.Held(ctx, number)
	p.Other, _, otherErr = s.desk.source.Held(ctx, other)
	if err := cmp.Or(issueErr, otherErr); err != nil {
		return p, err
	}
	p.Card, _, err = s.pipeline.Run(ctx, p.Issue, triage.Options{})
	return p, err
}

// save stores the drafts. An approval that still waits in the outbox is listed
// again, so that the same pipe to `approve` finishes it.
func (s *sweeper) save(ctx context.Context) (Swept, error) {
	unsent, err := s.desk.store.Unsent(ctx)
	if err != nil {
		return Swept{}, err
	}
	var fresh, kept []Draft
	for _, a := range unsent {
		delete(s.proposals, a.Number())
		if a.Draft.Finding.Kind != "" && !a.Unattended {
			kept = append(kept, a.Draft)
		}
	}
	for _, number := range slices.Sorted(maps.Keys(s.proposals)) {
		p := s.proposals[number]
		saved, err := s.desk.store.Draft(ctx, number)
		switch {
		case err != nil && !errors.Is(err, ErrNoDraft):
			return Swept{}, err
		case saved.Edited && saved.Finding.Evidence == p.Evidence:
			kept = append(kept, saved)
		case saved.Edited || saved.Single && saved.Card.Model != "":
			s.warn("#%d is left out, since you have a draft of your own for it.", number)
		default:
			d, err := s.draft(ctx, p)
			if err != nil {
				return Swept{}, err
			}
			fresh = append(fresh, d)
		}
	}
	swept := Swept{Warnings: s.warnings}
	for _, d := range slices.Concat(fresh, kept) {
		swept.Proposals = append(swept.Proposals, SweepProposal{s.desk.Repo().String(), d.Card.Number, d.Card.Title, d.Finding, d.Outgoing()})
	}
	slices.SortFunc(swept.Proposals, func(a, b SweepProposal) int { return a.Number - b.Number })
	return swept, s.desk.store.SaveSweep(ctx, fresh)
}

// draft puts a proposal on the issue's card. Its basis is the thread that the
// proposal was made for, so that a reply which has come in since stops it.
func (s *sweeper) draft(ctx context.Context, p sweep.Proposal) (Draft, error) {
	run := s.desk.runner.runOn(ctx, &s.pipeline, p.Thread, RunOptions{Batch: true})
	return run.draft.Swept(p.Finding, p.Draft), run.err
}
