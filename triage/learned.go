package triage

import (
	"slices"
	"strings"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/evidence/classify"
	"github.com/docket/docket/triage/evidence/learn"
	"github.com/docket/docket/triage/thread"
)

const (
	maxSuggested = 5  // labels
	maxOwners    = 3  // suggested
	neighbours   = 40 // the similar issues that owners and stock replies are drawn from
)

// recall asks the repository's past for labels, owners and stock replies. It follows
// findFiles, so that the owners of the suspected files are on the card.
func (r *run) recall() {
	if r.Learned == nil {
		return
	}
	step := r.begin("labels")
	q := learn.Question{Issue: r.thread.Issue, Replay: r.opts.Replay, Policy: r.Pack.Learning, Labels: r.Labels, Unsure: r.NoEvents}
	found := r.Learned.Labels(q)
	r.topics = found.Topics
	r.card.LabelReasons = found.Topics
	if found.Kind.Sure && r.lacksKind() && !r.contradicts(found.Kind.Name) {
		r.card.LabelReasons = slices.Concat([]card.Suggestion{found.Kind}, found.Topics)
	}
	_, retyped := r.thread.LastEvent(thread.Typed)
	retired := len(r.Types) > 0 && !thread.Has(r.Types, found.Type.Name)
	if found.Type.Name != "" && !retyped && !retired {
		found.Type.Sure = found.Type.Sure && !r.contradicts(found.Type.Name)
		r.card.Type = &found.Type
	}

	similar := learn.Neighbours{}
	for _, n := range r.neighbours[:min(len(r.neighbours), neighbours)] {
		similar[n.Number] = n.Likeness
	}
	r.setOwners(r.Learned.Owners(q, similar))
	r.setStock(r.Learned.StockReplies(q, similar))
	r.habits = r.Learned.Habits(q, similar)

	for _, l := range r.card.LabelReasons {
		step.Detail += l.String() + "\n"
	}
	sure := r.card.SureLabels()
	switch {
	case len(sure) > 0:
		r.steps.End(step, card.Done, strings.Join(sure, ", "))
	case len(found.Topics) > 0:
		r.steps.End(step, card.Done, "perhaps "+found.Topics[0].Name)
	default:
		r.steps.End(step, card.Skipped, "no label to suggest")
	}
}

// lacksKind reports whether the category brings no label that says what kind of issue this is.
func (r *run) lacksKind() bool {
	category, _ := r.Pack.Category(r.card.Category)
	isKind := func(label string) bool { return specpack.ReadLabel(label).Role == specpack.KindLabel }
	return !r.card.CategorySure || !slices.ContainsFunc(category.Route.Labels, isKind)
}

// contradicts reports whether a learned kind or type is at odds with a category that is not in doubt.
func (r *run) contradicts(name string) bool {
	theirs, ours := specpack.PurposeOf(name), specpack.PurposeOf(r.card.Category)
	if !r.card.CategorySure || theirs == ours {
		return false
	}
	notBugs := []string{specpack.Feature, specpack.Question}
	return r.opts.Choice.Category != "" || slices.Contains(notBugs, theirs) || theirs == specpack.Bug && slices.Contains(notBugs, ours)
}

// setOwners joins the owners of the suspected files with those who worked on
// similar issues. Anyone who is both comes first.
func (r *run) setOwners(worked []card.Suggestion) {
	const ofFiles = "looks after the suspected files"
	var both, files []card.Suggestion
	for _, login := range r.card.Owners {
		i := slices.IndexFunc(worked, func(s card.Suggestion) bool { return strings.EqualFold(s.Name, login) })
		if i < 0 {
			files = append(files, card.Suggestion{Name: login, Why: ofFiles})
			continue
		}
		worked[i].Why = ofFiles + "; " + worked[i].Why
		both = append(both, worked[i])
		worked = slices.Delete(worked, i, i+1)
	}
	first := min(1, len(files))
	all := slices.Concat(both, files[:first], worked, files[first:])
	r.card.OwnerReasons, r.card.Owners = all[:min(len(all), maxOwners)], nil
	for _, owner := range r.card.OwnerReasons {
		r.card.Owners = append(r.card.Owners, owner.Name)
	}
}

// setStock keeps the stock replies that may be offered. Unattended, those are the ones saved in the pack.
func (r *run) setStock(found []learn.StockReply) {
	for _, stock := range found {
		i := slices.IndexFunc(r.Pack.Replies, func(saved specpack.Reply) bool { return learn.NearlySame(saved.Body, stock.Body) })
		unsafe := r.redactor().Text(stock.Body) != stock.Body || classify.Discloses("", stock.Body, r.Pack) == classify.SureDisclosure
		switch {
		case i >= 0:
			stock.Reply, stock.Saved = r.Pack.Replies[i], true
		case r.opts.Unattended || unsafe:
			continue
		}
		r.stock = append(r.stock, stock)
	}
}

// suggestedLabels returns the best topics that a draft does not add.
func (r *run) suggestedLabels(draft *card.Proposal) (names []string) {
	for _, l := range r.topics {
		if len(names) < maxSuggested && (draft == nil || !thread.Has(draft.AddLabels, l.Name)) {
			names = append(names, l.Name)
		}
	}
	return names
}
