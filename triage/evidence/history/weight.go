package history

import "math"

// The constants in this file were chosen to put known duplicates first.
// docs/quality.md has the method.

var kindWeight = [...]float64{word: 1, identifier: 1, numeral: 0.36, phrase: 0.53, errorLine: 3, stockError: 1, callChain: 2}

const rarityPower = 1.5

// weigh sets how much a feature matters to its own report. People say what is
// wrong first, and in their own words.
func (f *feature) weigh() {
	zone := 1.0
	switch {
	case f.count[inTitle] > 0:
		zone = 1.26
	case f.count[inProse] > 0 || f.count[inError] > 0:
	case f.count[inCode] > 0:
		zone = 0.45
	default:
		zone = 0.34
	}
	var count float32
	for _, n := range f.count {
		count += n
	}
	f.weight = kindWeight[f.kind] * zone * math.Exp(0.32*math.Log(float64(count))-0.41*math.Log(1+float64(f.place)/20))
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
	// Nothing is rarer than what only the original has.
	u.issues = max(1, u.issues)
	w := math.Pow(f.weight, 0.8) * math.Pow(u.rarity(), rarityPower)
	if f.count[inTitle] > 0 {
		w *= 1.5
	}
	if f.kind == phrase || f.kind.isSignature() {
		// A run of words that keeps coming back is the program's own output.
		w *= math.Pow(float64(u.issues+1)/2, -0.46)
	}
	if !f.kind.isSignature() {
		// Words that reach titles name subjects. The rest are filler, or versions.
		w *= math.Pow((float64(u.titles)+0.5)/(float64(u.issues)+2.5), 0.33)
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
