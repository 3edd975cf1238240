package extract

import (
	"slices"
	"strings"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/field"
	"github.com/docket/docket/triage/phrase"
)

// Accept refuses a value that is junk or says nothing, and marks as invalid one
// that fails the field's format, unless a template invites it. It applies to a
// model's findings as to Fields' own.
func Accept(f specpack.Field, found card.Field, pack *specpack.Pack) (card.Field, bool) {
	found.Value = strings.Trim(found.Value, "\r\n")
	kind, bare := KindOf(f), unfenced(found.Value)
	// To a question of the pack's own, "no, it does not" is an answer.
	isOwnQuestion := kind == field.Other && slices.ContainsFunc(f.Aliases, func(label string) bool { return strings.Contains(label, "?") })
	isCode := strings.Count(found.Value, "`") == 2 && unspan(found.Value) != found.Value
	refused := isJunk(found.Value, pack) || !isOwnQuestion && !isCode && saysNothing(bare, kind)
	found.Invalid = !refused && failsFormat(found.Value, f, kind, pack)
	if (refused || found.Invalid) && isInvited(bare, f, pack) {
		refused, found.Invalid = false, false
	}
	if refused {
		return card.Field{}, false
	}
	return found, true
}

// unfenced returns a value less the code block or the emphasis around it.
func unfenced(value string) string {
	value = strings.TrimSpace(value)
	if strings.HasPrefix(value, "```") && strings.HasSuffix(value, "```") {
		_, value, _ = strings.Cut(value, "\n")
	}
	return strings.TrimSpace(plainText(strings.Trim(value, "`\n")))
}

func isJunk(value string, pack *specpack.Pack) bool {
	value, bare := strings.TrimSpace(value), unfenced(value)
	if bare == "" || strings.EqualFold(bare, plainText(noResponse)) {
		return true
	}
	return slices.ContainsFunc(pack.Templates, func(t specpack.Template) bool { return slices.Contains(t.Boilerplate, value) }) ||
		slices.ContainsFunc(pack.Junk, func(p specpack.Pattern) bool { return p.Match(value) || bare != value && p.Match(bare) })
}

// failsFormat applies the pack's formats. With none for it, a version needs a
// number or a branch: "latest" goes stale, and is often untrue.
func failsFormat(value string, f specpack.Field, kind field.Kind, pack *specpack.Pack) bool {
	formats := slices.DeleteFunc(slices.Clone(pack.Formats), func(format specpack.Format) bool { return !strings.Contains(f.Name, format.Key) })
	if len(formats) == 0 && isVersionKind(kind) && !strings.Contains(f.Name, "name") {
		return !strings.ContainsFunc(value, isDigit) && !branches.In(phrase.Split(value))
	}
	return slices.ContainsFunc(formats, func(format specpack.Format) bool { return !fitsFormat(value, format.Pattern) })
}

func fitsFormat(value string, format specpack.Pattern) bool {
	if format.Match(strings.TrimSpace(value)) {
		return true
	}
	for w := range strings.FieldsSeq(value) {
		w = strings.Trim(w, "`*()[]<>\"',;:.")
		if format.Match(w) || hasPrefix(w, "v", "V") && format.Match(w[1:]) {
			return true
		}
	}
	return false
}
