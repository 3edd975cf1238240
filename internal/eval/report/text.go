package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/docket/docket/internal/eval"
	"github.com/docket/docket/internal/termsafe"
	"github.com/docket/docket/triage/compose"
)

const legend = "Each figure has its 95% confidence interval beside it; n is the count behind it."

// Text is the report for a terminal of this width, or of any if it is 0. The
// figures come last, where they stay on the screen.
func (r Report) Text(width int) string {
	var b strings.Builder
	for _, s := range r.sections {
		fmt.Fprintln(&b, termsafe.Line(s.title))
		for _, e := range s.entries {
			fmt.Fprintf(&b, "  %s\n", termsafe.Line(e.name))
			for _, line := range e.lines {
				fmt.Fprintf(&b, "    %s\n", termsafe.Line(line))
			}
		}
		b.WriteString("\n")
	}
	for _, t := range r.tables {
		fmt.Fprintln(&b, t.text())
	}
	for _, line := range r.runs {
		fmt.Fprintln(&b, termsafe.Line(line))
	}
	// The bars give way before the lines wrap.
	figures := r.withBars(10)
	for cells := 8; cells >= 0 && width > 0 && widest(figures) > width; cells -= 2 {
		figures = r.withBars(cells)
	}
	fmt.Fprintf(&b, "\n%s\n%s", figures, legend)
	for _, note := range r.notes {
		fmt.Fprintf(&b, "\n%s", termsafe.Line(note))
	}
	return b.String()
}

// withBars lays out the figures, with bars of this many cells.
func (r Report) withBars(cells int) string {
	return r.figures("", func(m eval.Measure) string {
		value, interval := figure(m)
		if m.Unit != eval.Share {
			return value + " " + interval
		}
		filled := int(math.Round(min(1, max(0, m.Value)) * float64(cells)))
		bar := strings.Repeat("█", filled) + strings.Repeat("░", cells-filled)
		return fmt.Sprintf("%s%4s %s", strings.TrimLeft(bar+" ", " "), value, interval)
	}).text()
}

func widest(text string) (width int) {
	for line := range strings.SplitSeq(text, "\n") {
		width = max(width, len([]rune(line)))
	}
	return width
}

// Markdown is the report for a pull request or a job summary. Nothing in it
// that came from an issue can mention, link or hide anything.
func (r Report) Markdown() string {
	var b strings.Builder
	b.WriteString("# docket eval\n\n")
	for _, line := range r.runs {
		fmt.Fprintf(&b, "- %s\n", compose.Text(line))
	}
	fmt.Fprint(&b, "\n", r.figures("Measure", inBrackets).markdown())
	for _, note := range slices.Concat([]string{legend}, r.notes) {
		fmt.Fprintf(&b, "\n%s\n", compose.Text(note))
	}
	for _, t := range r.tables {
		fmt.Fprint(&b, "\n", t.markdown())
	}
	for _, s := range r.sections {
		fmt.Fprintf(&b, "\n## %s\n\n", compose.Text(s.title))
		for _, e := range s.entries {
			fmt.Fprintf(&b, "- %s\n", compose.Text(e.name))
			for _, line := range e.lines {
				fmt.Fprintf(&b, "  - %s\n", compose.Text(line))
			}
		}
	}
	return strings.TrimSuffix(b.String(), "\n")
}
