package main

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestFitFindsTheWeightsThatMadeTheChoices(t *testing.T) {
	random, want := rand.New(rand.NewPCG(1, 2)), []float64{2, -1, 0}
	choices := make([]choice, 2000)
	for i := range choices {
		c := &choices[i]
		c.weight, c.right = 1, make([]bool, 4)
		for range c.right {
			c.signals = append(c.signals, []float64{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()})
		}
		left := random.Float64()
		for j, chance := range c.chances(want) {
			c.right[j] = left >= 0 && left < chance
			left -= chance
		}
	}
	got := fit(choices, []float64{0.1, 0.1, 0})
	if math.Abs(got[0]-want[0]) > 0.15 || math.Abs(got[1]-want[1]) > 0.15 || got[2] != 0 {
		t.Errorf("got %.2f, want %v", got, want)
	}
}
