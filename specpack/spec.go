package specpack

// What a pack gets for a number that it leaves out.
const (
	defaultWeight     = 10
	listFormThreshold = 70
	mapFormThreshold  = 80
)

const (
	maxNames       = 250 // of categories, or of fields in one checklist
	maxWeight      = 1_000_000
	maxNameLength  = 200
	maxPatternSize = 10_000
)

// placed is something that a file says under a name, kept with its line until
// the other files are read and the name can be checked.
type placed[T any] struct {
	at   place
	name string
	item T
}

// spec is what the files of one folder say, before defaults fill the gaps.
// A nil part is one that the folder leaves to the default pack.
type spec struct {
	categories []placed[Category]
	checklists []placed[Checklist]
	routes     []placed[Route]
	playbooks  []placed[string]
	validators *validators
	replies    []Reply

	ask   AskPolicy
	brief BriefPolicy

	remindAfter, closeAfter int
	botReminds              bool

	precision float64
	excluded  []string

	mentions, machines                     []string
	needsInfo, escalation, untriaged, skip []string
	labels                                 []placed[struct{}] // each label named anywhere
}

type validators struct {
	junk, secrets  []Pattern
	formats        []Format
	bonuses        []Bonus
	contradictions []placed[Contradiction]
}

// unique drops and reports the entries that have no usable name, or one already taken.
// Its result is never nil.
func unique[T any](kind string, list []placed[T]) []placed[T] {
	kept := []placed[T]{}
	if len(list) > maxNames {
		list[maxNames].at.fail("this %s is past the limit of %d", kind, maxNames)
		return kept
	}
	seen := map[string]place{}
	for _, entry := range list {
		first, repeated := seen[Key(entry.name)]
		switch {
		case Key(entry.name) == "":
			entry.at.fail("the %s's name is missing", kind)
		case len(entry.name) > maxNameLength:
			entry.at.fail("the %s's name is longer than %d bytes", kind, maxNameLength)
		case repeated && first.line == 0:
			entry.at.fail("%s is for the same %s; keep one of them", first.file, kind)
		case repeated:
			entry.at.fail("duplicate %s %q; the first is on line %d", kind, entry.name, first.line)
		default:
			seen[Key(entry.name)] = entry.at
			kept = append(kept, entry)
		}
	}
	return kept
}
