package agent

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf8"
)

// partialAnswers returns a listener to a stream of JSON, which reports the answer as it grows.
func partialAnswers(report func(responseAnswer)) func(soFar string) {
	const stride = 16 // bytes between reports, each of which is checked in full
	reported := 0
	return func(soFar string) {
		var partial responseAnswer
		if len(soFar) >= reported+stride && json.Unmarshal([]byte(closeJSON(soFar)), &partial) == nil {
			reported = len(soFar)
			report(partial)
		}
	}
}

// closeJSON completes the start of a JSON object whose values are strings,
// arrays and objects. It ends an open string after a whole word and outside
// any code span, since half a link or half a secret would pass the checks.
func closeJSON(prefix string) string {
	var open []byte // the closers that are owed, outermost first
	var inString, isValue, inCode, escaped bool
	var last rune // the last mark outside a string
	end, closers := 0, ""
	mayEnd := func(at int, quote string) {
		owed := slices.Clone(open)
		slices.Reverse(owed)
		end, closers = at, quote+string(owed)
	}
	for i, r := range prefix {
		switch {
		case escaped:
			escaped = false
		case inString && r == '\\':
			escaped = true
		case inString && r == '"':
			inString = false
			if isValue {
				mayEnd(i+1, "")
			}
		case inString:
			inCode = inCode != (r == '`')
			if isValue && !inCode && (r == ' ' || strings.ContainsRune("、。，", r)) {
				mayEnd(i+utf8.RuneLen(r), `"`)
			}
		case r == '"':
			inString, inCode, isValue = true, false, last == ':' || len(open) > 0 && open[len(open)-1] == ']'
		case r == '{' || r == '[':
			open, last = append(open, byte(r)+2), r // each closer is two past its opener in ASCII
		case (r == '}' || r == ']') && len(open) > 0:
			open = open[:len(open)-1]
			mayEnd(i+1, "")
		case r == ':' || r == ',':
			last = r
		}
	}
	return prefix[:end] + closers
}
