package main

import (
	"math"
	"slices"
)

// choice is one issue's candidates, some of which may be right.
type choice struct {
	project string
	signals [][]float64 // of each candidate
	right   []bool
	weight  float64 // in the fit
}

// chances returns each candidate's share of the probability.
func (c choice) chances(weights []float64) []float64 {
	chances := make([]float64, len(c.signals))
	for i, signals := range c.signals {
		for s, value := range signals {
			chances[i] += weights[s] * value
		}
	}
	top, sum := slices.Max(chances), 0.0
	for i, score := range chances {
		chances[i] = math.Exp(score - top)
		sum += chances[i]
	}
	for i := range chances {
		chances[i] /= sum
	}
	return chances
}

// within reports whether a right candidate is among the first few.
func (c choice) within(places int, weights []float64) bool {
	if !slices.Contains(c.right, true) {
		return false
	}
	chances, best := c.chances(weights), 0.0
	for i, right := range c.right {
		if right {
			best = max(best, chances[i])
		}
	}
	above := slices.DeleteFunc(chances, func(chance float64) bool { return chance <= best })
	return len(above) < places
}

// fit returns the weights that make the right candidates most likely, by
// Newton's method from start. A weight that starts at 0 stays there.
func fit(choices []choice, start []float64) []float64 {
	const (
		penalty = 1 // on the squares of the weights
		steps   = 15
		damping = 0.6
		settled = 0.01
	)
	weights, n := slices.Clone(start), len(start)
	for range steps {
		// Each row is the curvature along one weight, and then the slope.
		rows := make([][]float64, n)
		for s := range rows {
			rows[s] = make([]float64, n+1)
		}
		for _, c := range choices {
			if slices.Contains(c.right, true) {
				c.addDerivatives(rows, weights)
			}
		}
		for s, row := range rows {
			if start[s] == 0 {
				clear(row)
			}
			row[s] += penalty
			row[n] -= penalty * weights[s]
		}
		moves := solve(rows)
		for s, move := range moves {
			weights[s] += damping * move
		}
		if max(slices.Max(moves), -slices.Min(moves)) < settled {
			break
		}
	}
	return weights
}

func (c choice) addDerivatives(rows [][]float64, weights []float64) {
	chances, n := c.chances(weights), len(weights)
	mean, ofRight := make([]float64, n), math.SmallestNonzeroFloat64
	for i, signals := range c.signals {
		for s, value := range signals {
			mean[s] += chances[i] * value
		}
		if c.right[i] {
			ofRight += chances[i]
		}
	}
	for i, signals := range c.signals {
		if chances[i] < 1e-5 && !c.right[i] {
			continue // it would change nothing, and most are so
		}
		for s, row := range rows {
			deviation := c.weight * chances[i] * (signals[s] - mean[s])
			if c.right[i] {
				row[n] += deviation / ofRight
			}
			for t, value := range signals {
				row[t] += deviation * (value - mean[t])
			}
		}
	}
}

// solve solves linear equations whose matrix is positive definite, in place.
func solve(rows [][]float64) (solution []float64) {
	for i, pivot := range rows {
		for j, row := range rows {
			if j == i {
				continue
			}
			factor := row[i] / pivot[i]
			for k := range row {
				row[k] -= factor * pivot[k]
			}
		}
	}
	for i, row := range rows {
		solution = append(solution, row[len(rows)]/row[i])
	}
	return solution
}
