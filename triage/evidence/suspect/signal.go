package suspect

// A signal is one kind of evidence about a file. Most run from 0 to 1.
type signal int

const (
	// What the file says.
	hasWords      signal = iota // the report's words, more often than other files have them
	hasPairs                    // its pairs of adjacent words
	hasPassage                  // both, within its two best chunks
	hasDefinition               // its words, in the name of one definition
	hasPath                     // its words, in the path
	hasName                     // one rare word, as the file's name

	// What the report points at.
	isNamed    // by its path
	isInTrace  // most of all, as the innermost of this repository's frames
	hasSymbol  // defines a name that the report writes as code
	isCited    // changed by a commit or pull request that the report cites
	isTested   // has its name in the tests that best match the report
	isNeighbor // shares a folder with other suspects

	// What was said when it changed.
	hadWords  // the report's words, more often than for other files
	hadCommit // the few messages most like the report

	// What it is.
	size // the log of its number of chunks
	isSupport
	isTest
	isExample
	isDoc

	signalCount
)

// relative signals are sums, which mean something only beside the best file's.
var relative = []signal{hasWords, hasPairs, hasPassage, hasDefinition, hasPath, hasSymbol, hadWords, hadCommit}

// weights were fitted by softmax regression, on issues with known fixes. A tree
// with little or no history has its own.
var weights = [signalCount]struct{ withHistory, without float32 }{
	hasWords:      {2.5, 3.4},
	hasPairs:      {0.6, 0.9},
	hasPassage:    {1.1, 1.9},
	hasDefinition: {0.6, 1},
	hasPath:       {0.6, 1.3},
	hasName:       {0.7, 0.8},
	isNamed:       {2.1, 2.2},
	isInTrace:     {2.8, 3.5},
	hasSymbol:     {1.3, 1.3},
	isCited:       {2.6, 2.6},
	isTested:      {0, 0.5},
	isNeighbor:    {0.7, 0.7},
	hadWords:      {2.7, 0},
	hadCommit:     {0.9, 0},
	size:          {0.33, 0.3},
	isSupport:     {-0.8, -0.8},
	isTest:        {-3, -2.4},
	isExample:     {-0.7, -1},
	isDoc:         {-2, -2.2},
}

// minHistory is the fewest commits from which to learn which words go with which files.
const minHistory = 50

func (s *Snapshot) hasHistory() bool { return len(s.history.changes) >= minHistory }
