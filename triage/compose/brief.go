package compose

import "slices"

// HasLeads reports whether the brief can say anything that the thread does not show.
func HasLeads(c Case) bool { return view{Case: c}.HasLeads() }

// HasLeads is the same for a template.
func (v view) HasLeads() bool {
	versions := v.Versions.Regression() || v.Versions.Behind() > 0
	return versions || len(v.Files())+len(v.Similar())+len(v.Card.PullRequests) > 0
}

// Replied is what the replies added to the report.
func (v view) Replied() []fact { return v.factsThat(func(f fact) bool { return f.replied }) }

// Given names the fields that the report itself supplies.
func (v view) Given() (labels []string) {
	for _, f := range v.Category().Checklist.Fields {
		found, ok := v.Card.Completeness.Fields[f.Name]
		if ok && !found.Invalid && !slices.ContainsFunc(v.Replied(), func(r fact) bool { return r.Label == f.Label }) {
			labels = append(labels, lowerFirst(f.Label))
		}
	}
	return labels
}

// NextSteps is the first of those in the pack's playbook.
func (v view) NextSteps() []string {
	const most = 2
	if v.Outcome.Objected {
		return nil
	}
	steps := v.Category().NextSteps()
	return steps[:min(most, len(steps))]
}
