package classify

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/docket/docket/triage/evidence/terms"
)

// regression is a multinomial logistic regression that corrects the rules. It
// adds to their scores, so with few examples it changes little.
//
// Each of the model's terms has a row of weights: its rarity, then one for each class.
type regression struct {
	Terms   []terms.Term
	Weights []float32
	classes int
}

// sample is a text with the rules' score for each class.
type sample struct {
	features []terms.Term
	prior    []float64
	class    int
}

// features are the distinct words and pairs of words, in order of hash. Those of
// titles and headings count apart.
func (t text) features() []terms.Term {
	list := []terms.Term{1} // in every text, so that classes can be more or less common
	for _, p := range t {
		zone := terms.Term(1 + p.zone)
		previous := zone
		for _, w := range p.words {
			if w.Text == zoneMark[p.zone] {
				continue
			}
			word := terms.Name(w.Text)
			if p.zone != inHeading {
				list = append(list, word)
			}
			if p.zone == inHeading || p.zone == inTitle {
				list = append(list, terms.Pair(word, zone))
			}
			if p.zone != inOutput {
				list = append(list, terms.Pair(previous, word))
			}
			previous = word
		}
	}
	slices.Sort(list)
	return slices.Compact(list)
}

// vector is a text as the positions of its rows in the weights.
type vector struct {
	rows  []int32
	scale float32 // brings its length to 1
}

func (r regression) vector(features []terms.Term) vector {
	v, sum := vector{rows: make([]int32, 0, len(features))}, 0.0
	for _, term := range features {
		if i, ok := slices.BinarySearch(r.Terms, term); ok {
			row := i * (1 + r.classes)
			v.rows, sum = append(v.rows, int32(row)), sum+float64(r.Weights[row]*r.Weights[row])
		}
	}
	v.scale = float32(1 / math.Sqrt(sum))
	return v
}

// chances returns how likely each class is.
func (r regression) chances(v vector, prior []float64) []float64 {
	scores := make([]float64, r.classes)
	for _, row := range v.rows {
		for class, weight := range r.Weights[row+1:][:r.classes] {
			scores[class] += float64(r.Weights[row] * weight)
		}
	}
	for class := range scores {
		scores[class] = scores[class]*float64(v.scale) + prior[class]
	}
	return softmax(scores)
}

// train fits by coordinate ascent on the dual: each sample holds a share of the
// weights, which a visit moves toward what is left of its error.
func train(samples []sample, classes int) regression {
	const (
		penalty = 0.05 // on the squares of the weights
		step    = penalty / (penalty + 0.3)
		passes  = 12
	)
	r := blank(samples, classes)
	vectors, shares := make([]vector, len(samples)), make([]float64, len(samples)*classes)
	counts := make([]float64, classes)
	for _, s := range samples {
		counts[s.class]++
	}
	for i, s := range samples {
		vectors[i] = r.vector(s.features)
		// How often a label was applied shows the maintainers' habits, more than what
		// comes in. Granting that here keeps it out of the weights.
		for class, count := range counts {
			s.prior[class] += math.Log(count)
		}
	}
	order, moves := rand.New(rand.NewPCG(1, 1)), make([]float32, classes)
	for range passes {
		for _, i := range order.Perm(len(samples)) {
			v := vectors[i]
			errs := r.chances(v, samples[i].prior)
			errs[samples[i].class]--
			for class, err := range errs {
				move := step * (-err - shares[i*classes+class])
				shares[i*classes+class] += move
				moves[class] = float32(move/penalty) * v.scale
			}
			for _, row := range v.rows {
				for class, move := range moves {
					r.Weights[int(row)+1+class] += move * r.Weights[row]
				}
			}
		}
	}
	return r
}

// blank returns a regression that knows only the samples' terms and their rarity.
func blank(samples []sample, classes int) regression {
	counts := map[terms.Term]int{}
	for _, s := range samples {
		for _, term := range s.features {
			counts[term]++
		}
	}
	r := regression{classes: classes}
	r.Terms, r.Weights = slices.Sorted(maps.Keys(counts)), make([]float32, len(counts)*(1+classes))
	for i, term := range r.Terms {
		r.Weights[i*(1+classes)] = float32(1 + math.Log(float64(len(samples)+1)/float64(counts[term]+1)))
	}
	return r
}

// softmax turns scores into chances.
func softmax(scores []float64) []float64 {
	chances, top, sum := make([]float64, len(scores)), slices.Max(scores), 0.0
	for i, score := range scores {
		chances[i] = math.Exp(score - top)
		sum += chances[i]
	}
	for i := range chances {
		chances[i] /= sum
	}
	return chances
}
