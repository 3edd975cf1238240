package llm

import (
	"fmt"
	"strings"
)

// maxAnswer stops a model that never does. It is several times any answer that docket asks for.
const maxAnswer = 16 << 10

// received is a reply as far as it has streamed.
type received struct {
	Message
	tokens *tokens // nil until the server counts them
	size   int
}

// write adds to the answer's text.
func (got *received) write(text string, onText func(string)) error {
	got.Text += text
	if text != "" && onText != nil {
		onText(got.Text)
	}
	if text != "" && loops(got.Text) {
		return errLooping
	}
	return got.grow(len(text))
}

var (
	errLooping     = fmt.Errorf("%w: it kept repeating itself", ErrCut)
	errOutOfTokens = fmt.Errorf("%w: it ran out of tokens", ErrCut)
)

// loops reports whether text ends as it has many times before. A small model
// that starts this goes on to its limit, which on a CPU takes minutes.
func loops(text string) bool {
	const tail, times = 80, 8
	return len(text) > tail && strings.Count(text, text[len(text)-tail:]) >= times
}

func (got *received) grow(bytes int) error {
	got.size += bytes
	if got.size > maxAnswer {
		return fmt.Errorf("%w: it ran on past %d KiB", ErrCut, maxAnswer>>10)
	}
	return nil
}
