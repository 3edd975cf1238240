package card

import (
	"fmt"
	"math"
)

// Suggestion is a label, an issue type or an owner that the repository's past suggests.
type Suggestion struct {
	Name   string  `json:"name"`
	Chance float64 `json:"chance"` // that people would choose it, from 0 to 1; 0 if unknown
	Sure   bool    `json:"sure"`   // such proposals were right as often as the pack asks
	Why    string  `json:"why"`
}

func (s Suggestion) String() string {
	return fmt.Sprintf("%s (%.0f%%): %s", s.Name, 100*s.Chance, s.Why)
}

// SureLabels returns the learned labels that docket is sure of.
func (c Card) SureLabels() (names []string) {
	for _, l := range c.LabelReasons {
		if l.Sure {
			names = append(names, l.Name)
		}
	}
	return names
}

// Chance rounds a chance to the two places that mean anything.
func Chance(chance float64) float64 { return math.Round(chance*100) / 100 }
