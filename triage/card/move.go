package card

// Purpose is what a comment is for.
type Purpose string

// The purposes. A proposal with no comment has none.
const (
	ToAsk       Purpose = "ask"
	ToDuplicate Purpose = "duplicate" // point to the issue that this one repeats
	ToFixed     Purpose = "fixed"     // name the fix
	ToAnswer    Purpose = "answer"
	ToRedirect  Purpose = "redirect"
	ToBrief     Purpose = "brief"
	ToEscalate  Purpose = "escalate"
	ToRemind    Purpose = "remind"
	ToClose     Purpose = "close"
	ToSecret    Purpose = "secret" // warn of a leaked secret, and nothing else
	Own         Purpose = "own"    // the maintainer's own words
)

// Move is a ready proposal that a person may take in place of the card's draft.
type Move struct {
	Name  string   `json:"name"` // a few words for a list: "duplicate of #12"
	Why   string   `json:"why"`
	Draft Proposal `json:"draft"`
	// Template is the text of a stock reply that is not in the pack yet, as it would be saved.
	Template string   `json:"template,omitempty"`
	Asked    []string `json:"asked,omitempty"` // the fields that its comment asks for
}

// PullRequest is a pull request that names the issue.
type PullRequest struct {
	Number  int    `json:"number"`
	Title   string `json:"title"`
	State   string `json:"state"`   // "open", "merged" or "closed"
	Closes  bool   `json:"closes"`  // it says that it fixes the issue
	Release string `json:"release"` // the first that holds it, if that is known
}
