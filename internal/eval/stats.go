package eval

import (
	"math"
	"math/rand/v2"
	"slices"
)

// Unit is what a measure's value is in.
type Unit string

// The units.
const (
	Share   Unit = "share" // from 0 to 1
	Amount  Unit = "amount"
	Dollars Unit = "usd"
	Seconds Unit = "seconds"
)

// Measure is a figure, with the count behind it and its 95% confidence interval.
type Measure struct {
	Name      string  `json:"name"`
	Value     float64 `json:"value"`
	Low       float64 `json:"low"`
	High      float64 `json:"high"`
	N         int     `json:"n"`
	Unit      Unit    `json:"unit"`
	LowIsGood bool    `json:"low_is_good,omitempty"`
}

const (
	z         = 1.96 // standard errors in half of a 95% interval
	resamples = 1000
)

func mean(samples []float64) (sum float64) {
	for _, x := range samples {
		sum += x
	}
	return sum / float64(max(1, len(samples)))
}

// share is the mean of samples from 0 to 1.
func share(name string, samples []float64) Measure { return wilson(name, mean(samples), len(samples)) }

// wilson gives a share Wilson's interval, which holds for few samples and near
// either end. Where samples are fractions it errs on the wide side.
func wilson(name string, p float64, count int) Measure {
	n := float64(max(1, count))
	centre, half := p+z*z/(2*n), z*math.Sqrt(p*(1-p)/n+z*z/(4*n*n))
	low, high := (centre-half)/(1+z*z/n), (centre+half)/(1+z*z/n)
	return Measure{Name: name, Value: p, Low: max(0, min(p, low)), High: min(1, max(p, high)), N: count, Unit: Share}
}

// fault is a share of what should not happen.
func fault(name string, samples []float64) Measure {
	m := share(name, samples)
	m.LowIsGood = true
	return m
}

// amount is the mean of what is spent, with the normal interval.
func amount(name string, unit Unit, samples []float64) Measure {
	value, n, squares := mean(samples), float64(len(samples)), 0.0
	for _, x := range samples {
		squares += (x - value) * (x - value)
	}
	half := z * math.Sqrt(squares/max(1, n*(n-1)))
	return Measure{Name: name, Value: value, Low: max(0, value-half), High: value + half, N: len(samples), Unit: unit, LowIsGood: true}
}

// bootstrap is a share that is no mean of its samples, with the interval of its
// resamplings. They are seeded, so the same results give the same figures.
func bootstrap[T any](name string, samples []T, statistic func([]T) float64) Measure {
	random := rand.New(rand.NewPCG(1, 2))
	values, drawn := make([]float64, resamples), make([]T, len(samples))
	for i := range values {
		for j := range drawn {
			drawn[j] = samples[random.IntN(len(samples))]
		}
		values[i] = statistic(drawn)
	}
	slices.Sort(values)
	value, tail := statistic(samples), resamples/40
	if values[tail] == values[resamples-1-tail] { // all right or all wrong is no proof of certainty
		return wilson(name, value, len(samples))
	}
	return Measure{Name: name, Value: value, Low: min(value, values[tail]), High: max(value, values[resamples-1-tail]), N: len(samples), Unit: Share}
}

// guess is a given class beside the true one.
type guess struct{ given, truth int }

// f1 returns the F1 of each class below classes, and which of them are ever true.
func f1(guesses []guess, classes int) (scores []float64, occurs []bool) {
	hits, named := make([]int, classes), make([]int, classes)
	scores, occurs = make([]float64, classes), make([]bool, classes)
	for _, g := range guesses {
		named[g.truth]++
		named[g.given]++
		occurs[g.truth] = true
		if g.given == g.truth {
			hits[g.truth]++
		}
	}
	for class := range scores {
		scores[class] = 2 * float64(hits[class]) / float64(max(1, named[class]))
	}
	return scores, occurs
}

// macroF1 is the mean F1 of the classes that are ever true.
func macroF1(guesses []guess, classes int) float64 {
	scores, occurs := f1(guesses, classes)
	var counted []float64
	for class, score := range scores {
		if occurs[class] {
			counted = append(counted, score)
		}
	}
	return mean(counted)
}

func one(ok bool) float64 {
	if ok {
		return 1
	}
	return 0
}

// common counts the items of a that b has too.
func common[T comparable](a, b []T) (n float64) {
	for _, item := range a {
		n += one(slices.Contains(b, item))
	}
	return n
}

// hit is 1 if any of the first k of a ranking is wanted.
func hit[T comparable](ranking, wanted []T, k int) float64 {
	return one(common(ranking[:min(k, len(ranking))], wanted) > 0)
}
