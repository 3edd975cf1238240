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
	size        // the log of its length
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
	hasWords:      {"hasWords", 2.33, 3.11},
	hasPairs:      {"hasPairs", 0.38, 0.51},
	hasPassage:    {"hasPassage", 1.38, 2.22},
	hasDefinition: {"hasDefinition", 0.43, 0.93},
	hasPath:       {"hasPath", 0.62, 1.26},
	hasName:       {"hasName", 0.18, 0.62},
	isNamed:       {"isNamed", 2.31, 2.43},
	isInTrace:     {"isInTrace", 1.82, 2.47},
	hasSymbol:     {"hasSymbol", 1.01, 0.91},
	isCited:       {"isCited", 2.34, 3.12},
	isTested:      {"isTested", 0, 0.80},
	hadWords:      {"hadWords", 2.53, 0},
	hadCommit:     {"hadCommit", 1.29, 0},
	fixedSimilar:  {"fixedSimilar", 2.21, 0},
	hadKind:       {"hadKind", 1.68, 0},
	nearSimilar:   {"nearSimilar", 1.21, 0},
	size:          {"size", 0.36, 0.38},
	isSupport:     {"isSupport", 0.94, 1.07},
	isTest:        {"isTest", -2.37, -2.68},
	isExample:     {"isExample", -0.38, -0.83},
	isDoc:         {"isDoc", -1.26, -1.41},
}

// minHistory is the fewest commits from which to learn which words go with which files.
const minHistory = 50

func (s *Snapshot) hasHistory() bool { return len(s.history.changes) >= minHistory }
