package specpack

import "strings"

func (s *spec) readValidators(file value) int {
	rules := new(validators)
	s.validators = rules
	return file.decode(keys{
		"junk_patterns":   to(&rules.junk, value.patterns),
		"secret_patterns": to(&rules.secrets, value.patterns),
		"format_validators": func(all value) {
			for _, v := range all.entries() {
				rules.formats = append(rules.formats, Format{snake(v.key), v.pattern("")})
			}
		},
		"contradiction_rules": func(all value) {
			for _, v := range all.items() {
				rules.contradictions = append(rules.contradictions, placed[Contradiction]{at: v.place, item: v.contradiction()})
			}
		},
		"validators": func(all value) {
			for _, v := range all.items() {
				rules.bonuses = append(rules.bonuses, v.bonus())
			}
		},
	})
}

func (v value) contradiction() Contradiction {
	var c Contradiction
	field := func(v value) string { return snake(v.text()) }
	v.decode(keys{
		"name":        to(&c.Name, value.text),
		"description": to(&c.Description, value.text),
		"field1":      to(&c.Field1, field),
		"field2":      to(&c.Field2, field),
		"condition":   to(&c.Condition, field),
	})
	return c
}

func (v value) bonus() Bonus {
	b, hasPattern := Bonus{Points: defaultWeight}, false
	v.decode(keys{
		"name":    to(&b.Name, value.text),
		"points":  to(&b.Points, upTo(maxWeight)),
		"pattern": func(v value) { b.Pattern, hasPattern = v.pattern("(?i)"), true },
	})
	if !hasPattern {
		v.fail("the validator has no pattern")
	}
	return b
}

func (v value) patterns() []Pattern {
	var patterns []Pattern
	for _, item := range v.items() {
		patterns = append(patterns, item.pattern(""))
	}
	return patterns
}

func (v value) pattern(flags string) Pattern {
	source := strings.TrimSuffix(v.node.Value, "\n") // left by a block scalar
	switch {
	case v.isList() || v.isMap() || source == "":
		v.fail("%s must be a pattern; put it in single quotes", v.key)
	case strings.ContainsRune(source, '\b'):
		v.fail(`in double quotes \b is a backspace, not a word boundary; put the pattern in single quotes`)
	case v.inCurlyQuotes():
		v.fail("the pattern is in curly quotes; use straight single ones")
	case len(source) > maxPatternSize:
		v.fail("the pattern is longer than %d bytes", maxPatternSize)
	default:
		p, err := Compile(flags + source)
		if err != nil {
			v.fail("%v", err)
		}
		return p
	}
	return Pattern{}
}
