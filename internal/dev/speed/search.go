//go:build linux

package main

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"
)

// searches times `docket search` beside GitHub's search, and keys in the console to their results.
func (b *bench) searches(gh, u user) error {
	fmt.Print("\n| Search | docket | `gh api search/issues` | Ratio |\n|---|---|---|---|\n")
	for _, query := range []string{"segfault", "borrow checker error", `"it is not" is:closed`} {
		own := u.timer("search", query)
		if _, err := u.run("search", "--refresh", query); err != nil { // it also builds the index
			return err
		}
		took, err := medians(b.runs, own, gh.timer("api", "-X", "GET", "search/issues", "-f", "q=repo:acme/widget is:issue "+query))
		if err != nil {
			return err
		}
		fmt.Printf("| `%s` | %s | %s | %.2f |\n", query, ms(took[0]), ms(took[1]), float64(took[0])/float64(took[1]))
	}
	c, err := u.console()
	if err != nil {
		return err
	}
	samples, err := b.typeTitles(c, u)
	if err := errors.Join(err, c.quit()); err != nil {
		return err
	}
	fmt.Printf("\nA key in search, to its results: median %s, p95 %s, over %d keys that changed them.\n",
		ms(percentile(samples, 50)), ms(percentile(samples, 95)), len(samples))
	return nil
}

// typeTitles types the first words of some real titles. It times only the keys
// that change the first hits, which it learns from the command beforehand.
func (b *bench) typeTitles(c *console, u user) (samples []time.Duration, err error) {
	const titles, lead = 40, "-is:inbox " // so that no row of the queue comes before the hits
	letters := regexp.MustCompile(`[a-z]+`)
	if err := c.Type("h/"); err != nil { // from To triage to the Inbox
		return nil, err
	}
	for i := range titles {
		words := letters.FindAllString(strings.ToLower(b.issues[i*len(b.issues)/titles].Title), 4)
		text := strings.Join(words, " ")
		if _, err := c.press("\x15"+lead, regexp.MustCompile(`Nothing in Inbox`).MatchString); err != nil {
			return nil, err
		}
		for n := range len(text) {
			first, err := u.command("search", "--limit=3", "--jq=.number", "--", lead+text[:n+1]).Output()
			if err != nil {
				return nil, err
			}
			hits := regexp.MustCompile(`▸ *` + strings.Join(strings.Fields(string(first)), ` .*\n.*\n│ +`) + " ")
			changes := !hits.MatchString(c.Text())
			took, err := c.press(text[n:n+1], hits.MatchString)
			if err != nil {
				return nil, err
			}
			if changes {
				samples = append(samples, took)
			}
			time.Sleep(50 * time.Millisecond) // a fast typist's pace, with the command above
		}
	}
	return samples, nil
}
