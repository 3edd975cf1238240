package redact

import (
	"strings"

	"github.com/docket/docket/triage/lazy"
)

// longestValue is how much of a value is read to judge it.
const longestValue = 256

// link is how a value is joined to its name.
type link int

const (
	assigned link = iota // "password=x": x is a literal, unless it is plainly code
	exported             // "PASSWORD=x": x is a literal, even with dots and brackets
	labelled             // "password: x" and "password = x": a bare word may be code or prose
	adjacent             // "password x", "password is x" and `("password", "x")`: any word may be prose
)

// links are the ways from the end of a name to the start of its value, tried in order.
var links = []struct {
	link    link
	pattern string
}{
	// A pair of fields, in XML, YAML or JSON: name, then value.
	{assigned, `["']?(?:</\w+>|,)?\s+["']?[vV]alue["']?[=:] ?|["'],["']value["']:|</\w+>\s*<(?:value|string)>`},
	{assigned, `"?(?: \w+="[^"]*")*>(?:<!\[CDATA\[)?`},
	{labelled, `: ?[|>][-+]?\r?\n[ \t]+`},
	// A value below its name: under a heading, in a code block, or on a continued line.
	{adjacent, `[:*]{0,3}[ \t]*(?:(?:\r?\n[ \t]*){1,3}` + "```" + `\w*\r?\n[ \t]*|(?:\r?\n[ \t]*){2,3})|[= ]\\\r?\n[ \t]*`},
	{adjacent, ` ?[=!]==? ?`},
	{labelled, `(?:: ?&?[A-Za-z]+| string) = `},
	{labelled, `["'` + "`" + `\]*]{0,3}[ \t]*(?::=|=>|[ \t]->|:\*\*|\?=|:|[ \t]=|=[ \t]|[ \t]\|)[ \t]*(?:\r?\n[ \t]*)?`},
	{assigned, `["'\]]{0,2}=`},
	{adjacent, `["']?, ?|\(|["'` + "`" + `]?[ \t]+(?:(?:is|was|to|as|of|set to):? )?`},
}

var (
	linkPattern = lazy.Regexp(func() string {
		var groups []string
		for _, l := range links {
			groups = append(groups, "("+l.pattern+")")
		}
		return "^(?:" + strings.Join(groups, "|") + ")"
	}())
	// scheme comes before the credentials in an Authorization header.
	scheme = lazy.Regexp(`^\[?["'` + "`" + `]?(?i:bearer|basic|token|bot|api-?key|key|oauth|digest|negotiate|ntlm|jwt|ssws|splunk) +`)
	// nextSetting ends a bare value in a query, a connection string, a call or XML.
	nextSetting = lazy.Regexp(`[&;,][A-Za-z][\w.-]{1,24}=|;[A-Z][a-z]+$|</|\]\]>`)
	lineEnd     = lazy.Regexp("^[ \t]*(?:$|[\r\n#|`\"'])")
	bareByte    = allBut(spaces + "\"`")
)

// findNamed finds the values that a name, a header or a command's flag marks as secret.
func findNamed(text string) []span {
	var spans []span
	var line command
	done := 0
	for from, to := range runs(text, nameByte, 1) {
		if from < done {
			continue
		}
		word := text[from:to]
		s, found := line.read(text, from, to)
		if !found {
			n := readName(word)
			switch {
			case line.inCookies && strings.HasPrefix(text[to:], "="):
				n = cookieName(word, n)
			case line.inCookies && strings.Contains(head(text[to:], 40), "="):
				continue // the header's own name
			case n.strength == suggestive && strings.HasSuffix(text[:from], " "): // "API key", "access token"
				lead := before(text, from-1, 16)
				both := readName(lead[skipBack(lead, len(lead), alnumByte):] + "_" + word)
				if both.strength == explicit {
					n = both
				}
			}
			if n.strength == ordinary {
				continue
			}
			s, found = readNamed(text, from, to, n)
		}
		if found {
			spans, done = append(spans, s), s.to
		}
	}
	return spans
}

// cookieName judges a cookie, given what its name says: any may be a session, and some say so.
func cookieName(word string, n name) name {
	if n.strength == ordinary || strings.Contains(strings.ToLower(word), "srf") {
		return name{suggestive, unsure}
	}
	return name{suggestive, "a session cookie"}
}

// readNamed reads and judges the value after the name at text[from:to].
func readNamed(text string, from, to int, n name) (span, bool) {
	m := linkPattern().FindStringSubmatchIndex(head(text[to:], 96))
	if m == nil {
		return span{}, false
	}
	group := 1
	for m[2*group] < 0 {
		group++
	}
	how, start := links[group-1].link, to+m[1]
	joint := text[to:start]
	isPath := strings.HasPrefix(text[to:], "::") || (strings.HasSuffix(text[:from], "/") && !strings.Contains(joint, "="))
	isTag := strings.HasSuffix(joint, ">") && !strings.ContainsAny(joint, "<-") && !strings.Contains(joint, "=>")
	if isPath || (isTag && (!strings.Contains(before(text, from, 48), "<") || !strings.Contains(head(text[start:], longestValue), "</"))) {
		return span{}, false
	}
	isFlag := text[from] == '-' && strings.TrimSpace(joint) == ""
	if strings.Contains(joint, "\n") && !strings.ContainsAny(joint, "|>") && !strings.Contains(joint, "alue") {
		how = adjacent // the next line may be about something else
	}
	word := text[from:to]
	if joint == "=" && word == strings.ToUpper(word) {
		how = exported
	}
	if n.kind == accessToken {
		start += len(scheme().FindString(head(text[start:], 16)))
	}
	v := readValue(text, start)
	isArgument := v.quoted && n.kind == password && (joint == "(" || joint == " " && text[from] == 'P') // setPassword("x"), or SQL
	if isArgument || (isFlag && !strings.HasPrefix(v.text, "-")) {
		how = assigned
	}
	isVerb := how == adjacent && strings.EqualFold(text[from:to], "pass")
	if isVerb || isPlaceholder(v.text) || isKeyword(v.text) || !v.mayBeSecret(n, how, text) {
		return span{}, false
	}
	s := v.span(text)
	if (how != adjacent || isRandom(v.text) || (v.quoted && strings.Contains(joint, ","))) && !isPrecededBy(text, from, "unexpected ") && v.isReal(n.kind, how) {
		s.kind = n.kind
	}
	return s, true
}

func isPrecededBy(text string, at int, word string) bool {
	return strings.EqualFold(before(text, at, len(word)), word)
}
