package mirror

import "math"

// Scope is how far one sync goes. Each of them first asks what has changed.
type Scope struct {
	steps       int  // of backfill
	threadSteps int  // how many of those may be for comments
	allThreads  bool // every open issue's comments, however old and whatever they cost
	closed      bool
	pickers     bool // the facts that only a person needs: Assignable, Milestones, Types and Teams
	quick       bool // do not look for deleted issues, or read events
	factsOnly   bool // and whether or not they are due
}

const unlimited = math.MaxInt

// The scopes.
var (
	// RepoFacts is Facts alone.
	RepoFacts = Scope{factsOnly: true, pickers: true}
	// OpenIssues is the open issues, and the latest few hundred comments that they lack.
	OpenIssues = Scope{steps: unlimited, threadSteps: 3, pickers: true}
	// OpenThreads is the open issues with all of their comments.
	OpenThreads = Scope{steps: unlimited, threadSteps: unlimited, allThreads: true, pickers: true}
	// Everything is all issues and pull requests, the comments of those that
	// were active lately, and older comments as far as they are cheap.
	Everything = Scope{steps: unlimited, threadSteps: unlimited, closed: true, pickers: true}
)

// Recent stops after about that many pages of issues.
func Recent(pages int) Scope { return Scope{steps: pages - 1, closed: true, quick: true} }
