package sweep

import (
	"cmp"
	"fmt"
	"maps"
	"math/bits"
	"slices"
	"strings"
	"time"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/compose"
	"github.com/docket/docket/triage/evidence/terms"
	"github.com/docket/docket/triage/extract"
	"github.com/docket/docket/triage/propose"
	"github.com/docket/docket/triage/thread"
)

// Pair is an open issue, and the open issue that docket says it repeats.
type Pair struct {
	Issue, Other thread.Thread
	Card         card.Card // of Issue
}

// DuplicateEvidence is the Evidence for closing an issue as a duplicate of another.
func DuplicateEvidence(of int) string { return fmt.Sprint("issue ", of) }

// Duplicates joins pairs into clusters, and closes the rest of each against its
// best issue. That one is closed against none, so there can be no circle.
func (r Rules) Duplicates(pairs []Pair) ([]Proposal, error) {
	threads, links := map[int]thread.Thread{}, map[int][]Pair{}
	for _, p := range pairs {
		if r.maySweep(p.Issue) && r.maySweep(p.Other) && !r.keptApart(p) && r.isConvincing(p) {
			for _, t := range []thread.Thread{p.Issue, p.Other} {
				threads[t.Number], links[t.Number] = t, append(links[t.Number], p)
			}
		}
	}
	var proposals []Proposal
	reached := map[int]bool{}
	for _, best := range slices.SortedFunc(maps.Values(threads), r.compare) {
		if reached[best.Number] {
			continue
		}
		reached[best.Number] = true
		for next := []int{best.Number}; len(next) > 0; next = next[1:] {
			for _, link := range links[next[0]] {
				t := threads[link.Issue.Number+link.Other.Number-next[0]]
				if reached[t.Number] || !mayClose(t) {
					continue
				}
				reached[t.Number], next = true, append(next, t.Number)
				match, _ := link.Card.Duplicate()
				p, err := r.duplicate(t, best, next[0], match.Why)
				if err != nil {
					return nil, err
				}
				proposals = append(proposals, p)
			}
		}
	}
	return proposals, nil
}

func (r Rules) duplicate(t, best thread.Thread, through int, likeness string) (Proposal, error) {
	f := card.Finding{Kind: card.FoundDuplicate, Evidence: DuplicateEvidence(best.Number), Original: best.Number}
	f.Why = fmt.Sprintf("It repeats #%d (%s): %s.", best.Number, inBrief(r.redacted(best.Title)), likeness)
	if through != best.Number {
		f.Why = fmt.Sprintf("It repeats #%d, and so #%d (%s): %s.", through, best.Number, inBrief(r.redacted(best.Title)), likeness)
	}
	body, err := compose.Duplicate(best.Issue, card.Card{})
	p := r.closing(t, f, card.ToDuplicate, body, thread.Duplicate)
	p.Draft.AddLabels, _ = thread.Split(r.Labels, []string{"duplicate"})
	return p, err
}

// mayClose reports whether nobody has shown that they want the issue itself.
func mayClose(t thread.Thread) bool {
	return len(t.Assignees) == 0 && !hasFixUnderWay(t) && !mayBeReopenedSince(t, time.Time{})
}

// isConvincing reports whether a likeness is enough to close on. People close most
// real duplicates when they first see them, so among issues that a person has
// handled and left open, false alarms prevail. There the titles must agree too.
func (r Rules) isConvincing(p Pair) bool {
	if r.hasOnlyTitle(p.Issue) || r.hasOnlyTitle(p.Other) { // issues that share only a title are as often junk as one problem
		return false
	}
	if !r.Read(p.Issue).Handled {
		return true
	}
	match, _ := p.Card.Duplicate()
	agreement := titleAgreement(r.Pack.BareTitle(p.Issue.Title), r.Pack.BareTitle(p.Other.Title))
	sharesAnError := strings.HasPrefix(match.Why, "same ") && !strings.Contains(match.Why, " its ") // and not only its comments or its duplicates do
	return agreement >= 2.0/3 || sharesAnError && agreement >= 1.0/4
}

func (r Rules) hasOnlyTitle(t thread.Thread) bool {
	return len(r.saidSince(t, time.Time{})) == 0 && propose.OnlyRepeats(t.Title, extract.OwnWords(t.Body, r.Pack))
}

// titleAgreement is the share of two titles' words that both have.
func titleAgreement(a, b string) float64 {
	const inA, inB = 1, 2
	where := map[terms.Term]int{}
	for side, title := range map[int]string{inA: a, inB: b} {
		for token := range terms.Tokens(title) {
			if !token.Compound {
				where[token.Term] |= side
			}
		}
	}
	shared := 0
	for _, sides := range where {
		if sides == inA|inB {
			shared++
		}
	}
	return float64(2*shared) / float64(max(len(where)+shared, 1))
}

// keptApart reports whether people have seen both issues, and left both open.
func (r Rules) keptApart(p Pair) bool {
	return r.knowsOf(p.Issue, p.Other.Number) || r.knowsOf(p.Other, p.Issue.Number)
}

// knowsOf reports whether a thread's report or a maintainer's own words name another issue.
func (r Rules) knowsOf(t thread.Thread, other int) bool {
	names := func(text string) bool {
		numbers, _ := thread.References(text, r.Repo)
		return slices.Contains(numbers, other)
	}
	return names(t.Body) || slices.ContainsFunc(r.saidSince(t, time.Time{}), func(c thread.Comment) bool {
		return c.Author.Maintainer && names(c.Body)
	})
}

// compare puts the best issue to keep first: one that is being worked on, then
// one with far more discussion and reactions, and then the oldest.
func (r Rules) compare(a, b thread.Thread) int {
	worth := func(t thread.Thread) int {
		if !mayClose(t) {
			return bits.UintSize
		}
		return bits.Len(uint(t.Replies+t.Reactions) / 3)
	}
	return cmp.Or(cmp.Compare(worth(b), worth(a)), cmp.Compare(a.Number, b.Number))
}
