package suspect

import (
	"path"
	"slices"
	"strings"

	"github.com/docket/docket/triage/evidence/terms"
)

// This file has the signals that follow a pointer from the report to a file.

// raise shares a value between files, each of which keeps the most that it gets.
func (e *evidence) raise(s signal, files []int, value float32) {
	for _, file := range files {
		e.signals[s][file] = max(e.signals[s][file], value/float32(len(files)))
	}
}

// followMentions sets isNamed and hasSymbol.
func (e *evidence) followMentions() {
	strongest, done := map[int]float32{}, map[string]bool{}
	for _, m := range e.mentions {
		files := e.filesNamed(m.parts)
		if len(files) > 0 {
			e.raise(isNamed, files, 1)
			continue
		}
		for i, name := range m.parts {
			if m.isPath || len(name) < 2 || done[name] || !m.isCode && !looksLikeCode(name) {
				continue
			}
			chunks, qualified := e.definers(m.parts[:i+1])
			done[name] = len(chunks) > 0
			value := e.importance(name) / sqrt(float32(len(chunks)))
			if qualified {
				value *= 2
			}
			for _, c := range chunks {
				file := int(e.chunks[c].file)
				e.signals[hasSymbol][file] += value
				if value > strongest[file] {
					strongest[file], e.symbolAt[file] = value, c
				}
			}
		}
	}
}

func looksLikeCode(name string) bool {
	return strings.Contains(name, "_") || name[1:] != strings.ToLower(name[1:])
}

// filesNamed finds the files that a mention names, extension and all.
func (s *Snapshot) filesNamed(parts []string) []int {
	for i := 1; i < len(parts); i++ {
		files, _ := s.closest(parts[:i], func(file int) bool {
			name := strings.Split(path.Base(s.path(file)), ".")
			return len(name) > 1 && slices.Equal(name, parts[i-1:min(len(parts), i-1+len(name))])
		})
		if len(files) > 0 {
			return files
		}
	}
	return nil
}

// definers returns a chunk for each file that defines the last of these names.
// If some are in the type or module that the name before it gives, only those count.
func (s *Snapshot) definers(names []string) (chunks []int, qualified bool) {
	name := names[len(names)-1]
	var within []int
	for _, p := range s.content.Lookup(definedTerm(name)) {
		d := s.symbol(p.Doc())
		if d.name != name {
			continue
		}
		chunks = append(chunks, p.Doc())
		if len(names) > 1 && s.isWithin(p.Doc(), d, names[len(names)-2]) {
			within = append(within, p.Doc())
		}
	}
	if len(within) > 0 {
		chunks = within
	}
	return slices.CompactFunc(chunks, func(a, b int) bool { return s.chunks[a].file == s.chunks[b].file }), len(within) > 0
}

func (s *Snapshot) isWithin(chunk int, d definition, qualifier string) bool {
	if d.owner != "" {
		return strings.EqualFold(d.owner, qualifier)
	}
	file := s.path(int(s.chunks[chunk].file))
	return stem(file) == qualifier || path.Base(path.Dir(file)) == qualifier
}

// importance is how rare a name is in the code, and how much the report dwells on it.
func (e *evidence) importance(name string) float32 {
	for token := range terms.Tokens(name) {
		w := e.byTerm[token.Term]
		if w != nil {
			return e.rarity(token.Term) * sqrt(w.weight)
		}
	}
	return 0
}

// followCitations sets isCited.
func (e *evidence) followCitations() {
	for _, id := range e.citations {
		list := e.history.messages.Lookup(citedTerm(id))
		for _, p := range list {
			value := 1 / sqrt(float32(max(1, int(e.history.changes[p.Doc()].files))*len(list)))
			for _, file := range e.history.touched.At(p.Doc()) {
				if e.known(p.Doc()) && value > e.signals[isCited][file] {
					e.signals[isCited][file], e.citedAt[int(file)] = value, p.Doc()
				}
			}
		}
	}
}

// followTests sets isTested. Tests speak as users do, and lead to the files
// that they are named for.
func (e *evidence) followTests() {
	scores := slices.Clone(e.signals[hasWords])
	for file, f := range e.files {
		if f.role != test {
			scores[file] = 0
		}
	}
	for test, vote := range votes(scores, 10) {
		e.raise(isTested, e.testedBy(test), vote)
	}
}
