package classify

import (
	"strings"

	"github.com/docket/docket/specpack"
)

// Disclosure is how plainly a text describes a flaw that can be attacked.
type Disclosure int

// The answers, the weakest first.
const (
	NoDisclosure      Disclosure = iota
	UnclearDisclosure            // keep it from models, and say nothing in public
	SureDisclosure
)

// Discloses judges one piece of text by its words alone.
func Discloses(title, body string, pack *specpack.Pack) Disclosure {
	vulnerable := func(text string) bool {
		g := rulesOf(pack).read(title, text)
		return g.signs.vulnerability()
	}
	if vulnerable(body) {
		return SureDisclosure
	}
	// What a writer quotes or pastes is not their claim, but it leaves with the rest.
	if bare := strings.NewReplacer(">", "", "`", "", "<!--", "").Replace(body); bare != body && vulnerable(bare) {
		return UnclearDisclosure
	}
	return NoDisclosure
}
