package card

// FindingKind is the kind of evidence that a sweep of the backlog acts on.
type FindingKind string

// The kinds of finding.
const (
	FoundFixed      FindingKind = "fixed"
	FoundDuplicate  FindingKind = "duplicate"
	FoundRemind     FindingKind = "remind"
	FoundUnanswered FindingKind = "unanswered"
)

// Finding is why a sweep proposes something for an issue.
type Finding struct {
	Kind FindingKind `json:"kind"`
	Why  string      `json:"why"`
	// Evidence names what it rests on, such as "pull 12". A dropped proposal returns only if that changes.
	Evidence string `json:"evidence"`
	Original int    `json:"duplicate_of,omitempty"`
}
