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
	isNamed   // by its path
	isInTrace // most of all, as the innermost of this repository's frames
	hasSymbol // defines a name that the report writes as code
	isCited   // changed by a commit or pull request that the report cites
	isTested  // has its name in the tests that best match the report

	// Where earlier changes went.
	hadWords     // its commits have the report's words, more often than other files' do
	hadCommit    // changed by the few commits whose messages are most like the report
	fixedSimilar // changed by the fix for a similar issue

	// The rest make no file a suspect by themselves.
	hadKind     // the commits of hadCommit changed files of its role and extension
	nearSimilar // the fixes for similar issues went to its folder
	size        // the log of its number of chunks, if it is source
	isSupport
	isTest
	isExample
	isDoc

	signalCount
)

// relative signals are sums, which mean something only beside the best file's.
var relative = []signal{hasWords, hasPairs, hasPassage, hasDefinition, hasPath, hasSymbol, hadWords, hadCommit}

// Weight is what a signal counts for, in a tree with a history and in one with little or none.
type Weight struct {
	Signal               string
	WithHistory, Without float64
}

// Weights are fitted by internal/dev/fit, which leaves each 0 as it is.
var Weights = [signalCount]Weight{
	hasWords:      {"hasWords", 2.1, 3.4},
	hasPairs:      {"hasPairs", 0.4, 0.9},
	hasPassage:    {"hasPassage", 1.4, 1.9},
	hasDefinition: {"hasDefinition", 0.4, 1},
	hasPath:       {"hasPath", 0.7, 1.3},
	hasName:       {"hasName", 0.3, 0.8},
	isNamed:       {"isNamed", 2.2, 2.2},
	isInTrace:     {"isInTrace", 2.4, 3.5},
	hasSymbol:     {"hasSymbol", 1, 1.3},
	isCited:       {"isCited", 2.4, 2.6},
	isTested:      {"isTested", 0, 0.5},
	hadWords:      {"hadWords", 2.6, 0},
	hadCommit:     {"hadCommit", 1.4, 0},
	fixedSimilar:  {"fixedSimilar", 2.2, 0},
	hadKind:       {"hadKind", 1.5, 0},
	nearSimilar:   {"nearSimilar", 1.2, 0},
	size:          {"size", 0.3, 0.3},
	isSupport:     {"isSupport", 0.9, -0.8},
	isTest:        {"isTest", -2.5, -2.4},
	isExample:     {"isExample", -0.2, -1},
	isDoc:         {"isDoc", -0.6, -2.2},
}

// minHistory is the fewest commits from which to learn which words go with which files.
const minHistory = 50

func (s *Snapshot) hasHistory() bool { return len(s.history.changes) >= minHistory }
