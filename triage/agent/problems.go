package agent

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/docket/docket/llm"
)

// problems is what has gone wrong in one run. It keeps an unavailable model from
// being tried by each agent in turn, and one fault from being reported by each.
type problems struct {
	mu          sync.Mutex
	unavailable []string // models
	first       error
	warnings    []string
	taken       int
}

func (p *problems) failed(m Model, err error, warning string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if errors.Is(err, llm.ErrUnavailable) {
		p.unavailable = append(p.unavailable, m.Name())
	}
	if p.first == nil {
		p.first, p.warnings = err, append(p.warnings, warning)
	}
}

func (p *problems) isUnavailable(m Model) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Contains(p.unavailable, m.Name())
}

func (p *problems) warn(clause string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	warning := sentence(clause)
	if !slices.Contains(p.warnings, warning) {
		p.warnings = append(p.warnings, warning)
	}
}

// take returns the warnings that are new since it was last called.
func (p *problems) take() (warnings []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	warnings, p.taken = slices.Clone(p.warnings[p.taken:]), len(p.warnings)
	return warnings
}

func sentence(clause string) string { return strings.ToUpper(clause[:1]) + clause[1:] + "." }
