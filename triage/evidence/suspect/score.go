package suspect

import (
	"iter"
	"math"
	"slices"
)

// A tally counts by file, and is as quick to clear as to fill.
type tally struct {
	of    []float32
	files []int32 // those with a count
	total float32
}

func (t *tally) add(file int32, count float32) {
	if t.of[file] == 0 {
		t.files = append(t.files, file)
	}
	t.of[file] += count
	t.total += count
}

func (t *tally) clear() {
	for _, file := range t.files {
		t.of[file] = 0
	}
	t.files, t.total = t.files[:0], 0
}

// top returns the places of the highest positive scores, highest first.
func top(scores []float32, limit int) []int {
	best := make([]int, 0, limit+1)
	for i, score := range scores {
		if score <= 0 || len(best) == limit && score <= scores[best[limit-1]] {
			continue
		}
		at := len(best)
		for at > 0 && scores[best[at-1]] < score {
			at--
		}
		best = slices.Insert(best, at, i)
		best = best[:min(len(best), limit)]
	}
	return best
}

// votes yields the top places, each with a vote: 1 for the best, and falling fast.
func votes(scores []float32, limit int) iter.Seq2[int, float32] {
	return func(yield func(int, float32) bool) {
		best := top(scores, limit)
		for _, i := range best {
			vote := scores[i] / scores[best[0]]
			if !yield(i, vote*vote) {
				return
			}
		}
	}
}

// idf is the weight of a term that n of all documents have.
func idf(n, all int) float32 {
	return float32(math.Log(1 + (float64(all-n)+0.5)/(float64(n)+0.5)))
}

// log1p is log(1+x) to within 0.002, for x ≥ 0. With math.Log it took a quarter of Rank's time.
func log1p(x float32) float32 {
	bits := math.Float32bits(1 + x)
	exponent, mantissa := float32(bits>>23-127), math.Float32frombits(bits&(1<<23-1)|127<<23)
	z := (mantissa - 1) / (mantissa + 1)
	return exponent*math.Ln2 + z*(2+z*z*(2.0/3))
}

func exp(x float32) float32  { return float32(math.Exp(float64(x))) }
func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }
