package history

import "math"

// The constants in this file were chosen to put known duplicates first.
// docs/quality.md has the method.

var kindWeight = [...]float64{word: 1, identifier: 0.8, numeral: 0.44, phrase: 0.6, errorLine: 2, stockError: 0.8, callChain: 1.5}

// weigh sets how much a feature matters to its own report. People say what is
// wrong first, and in their own words.
func (f *feature) weigh() {
	zone := 1.0
	switch {
	case f.count[inTitle] > 0 && f.kind == phrase:
		zone = 0.8 // its words weigh much already, and siblings share it too
	case f.count[inTitle] > 0:
		zone = 1.28
	case f.count[inProse] > 0 || f.count[inError] > 0:
	case f.count[inCode] > 0:
		zone = 0.52
	default:
		zone = 0.45
	}
	var count float32
	for _, n := range f.count {
		count += n
	}
	f.weight = kindWeight[f.kind] * zone * math.Exp(0.29*math.Log(float64(count))-0.28*math.Log(1+float64(f.place)/20))
	f.stored = stored(max(1, math.Round(min(f.weight, maxWeight)*weightSteps)))
}

// usage is how the visible issues use a term.
type usage struct {
	issues, titles int // that have it
	of             int // all that are visible
}

// rarity is the term's inverse document frequency. It imagines a few more issues
// without the term, or among two or three a shared word would be a common one.
func (u usage) rarity() float64 { return math.Log(float64(u.of+12) / float64(u.issues+1)) }

// rare reports whether the term is in about one issue in fifty, or fewer.
func (u usage) rare() bool { return u.issues <= 3+u.of/50 }

// worth is how much it means when another report has this feature too.
func (f *feature) worth(u usage) float64 {
	// Nothing is rarer than what only the original has, and that counts double.
	u.issues = max(1, u.issues)
	w := f.weight * u.rarity() * (1 + 2/float64(u.issues+1))
	if f.term.Everyday() {
		w *= 0.6
	}
	if f.kind == phrase || f.kind.isSignature() {
		// A run of words that keeps coming back is the program's own output.
		w *= math.Pow(float64(u.issues+1)/2, -0.46)
	}
	if !f.kind.isSignature() {
		// Words that reach titles name subjects. The rest are filler, or versions.
		w *= math.Pow((float64(u.titles)+0.5)/(float64(u.issues)+2.5), 0.2)
	}
	return w
}

// stored is a feature's weight as a posting holds it.
type stored uint8

const (
	weightSteps = 32
	maxWeight   = 4
)

func (s stored) weight() float64 { return float64(s) / weightSteps }

// scaleOf is the factor that keeps a long report from matching everything, and
// a very short one from matching by one word.
func scaleOf(features []feature) float32 {
	sum := 26.0
	for i := range features {
		w := features[i].stored.weight()
		sum += w * w
	}
	return float32(math.Pow(sum, -0.76))
}

// discussionScale keeps a long discussion, which has added this many terms, from matching everything.
func discussionScale(terms int32) float32 {
	return float32(0.35 * math.Pow((100+float64(terms))/300, -0.6))
}
