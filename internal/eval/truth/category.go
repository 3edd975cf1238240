package truth

import (
	"slices"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/thread"
)

// categories returns those that an issue's type and labels stand for. Where types
// are in use they take the place of labels such as "bug", and the labels that are
// left, such as "documentation", would give a truth for only a few odd issues.
func categories(labels []string, issueType string, pack *specpack.Pack) []string {
	var typed []string
	purpose := specpack.PurposeOf(issueType)
	if issueType != "" {
		for _, c := range pack.Categories {
			if c.Is(issueType) || purpose != "" && sameKind(purpose, specpack.PurposeOf(c.Name)) {
				typed = append(typed, c.Name)
			}
		}
	}
	// The category that is named like the type leads.
	exact := func(name string) bool { return specpack.PurposeOf(name) == purpose }
	i := slices.IndexFunc(typed, exact)
	if i > 0 {
		typed[0], typed[i] = typed[i], typed[0]
	}
	return thread.Union(typed, labelled(labels, pack)...)
}

// sameKind reports whether a category's purpose is that of a type. A crash is a bug.
func sameKind(ofType, ofCategory string) bool {
	return ofType == ofCategory || ofType == specpack.Bug && ofCategory == specpack.Runtime
}

// labelled returns the categories that labels stand for. There are
// several where routes have the same labels, and the one named like its label
// comes first. There are none where the labels are silent or disagree.
func labelled(labels []string, pack *specpack.Pack) (names []string) {
	found := wholeRoutes(labels, pack)
	if len(found) == 0 {
		found = ownLabels(labels, pack)
	}
	for _, c := range found {
		switch {
		case !within(c.Route.Labels, found[0].Route.Labels):
			return nil
		case slices.ContainsFunc(c.Route.Labels, c.Is):
			names = slices.Insert(names, 0, c.Name)
		default:
			names = append(names, c.Name)
		}
	}
	return names
}

// wholeRoutes returns the categories whose every label is there, less any whose
// route is only a part of another's that is.
func wholeRoutes(labels []string, pack *specpack.Pack) []specpack.Category {
	whole := slices.DeleteFunc(slices.Clone(pack.Categories), func(c specpack.Category) bool {
		return len(c.Route.Labels) == 0 || !within(c.Route.Labels, labels)
	})
	return slices.DeleteFunc(slices.Clone(whole), func(c specpack.Category) bool {
		return slices.ContainsFunc(whole, func(other specpack.Category) bool {
			return len(other.Route.Labels) > len(c.Route.Labels) && within(c.Route.Labels, other.Route.Labels)
		})
	})
}

// ownLabels returns the categories with a label there that no other route has.
func ownLabels(labels []string, pack *specpack.Pack) (found []specpack.Category) {
	for _, c := range pack.Categories {
		own, _ := thread.Split(c.Route.Labels, labels)
		for _, other := range pack.Categories {
			if other.Name != c.Name {
				_, own = thread.Split(own, other.Route.Labels)
			}
		}
		if len(own) > 0 {
			found = append(found, c)
		}
	}
	return found
}

func within(some, all []string) bool {
	_, outside := thread.Split(some, all)
	return len(outside) == 0
}
