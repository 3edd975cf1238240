package specpack

import (
	"embed"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"gopkg.in/yaml.v3"
)

//go:embed default scaffold
var embedded embed.FS

const playbooksDir = "playbooks"

// readers holds the reader of each YAML file, which returns how many keys it knew.
var readers = map[string]func(*spec, value) int{
	"categories": (*spec).readCategories,
	"checklists": (*spec).readChecklists,
	"validators": (*spec).readValidators,
	"routing":    (*spec).readRouting,
	repliesPart:  (*spec).readReplies,
}

// defaultFiles parses each of the default pack's files once, however many packs are loaded.
var defaultFiles = map[string]func() *yaml.Node{
	"categories": parseDefault("categories"), "checklists": parseDefault("checklists"),
	"validators": parseDefault("validators"), "routing": parseDefault("routing"),
}

func parseDefault(part string) func() *yaml.Node {
	return sync.OnceValue(func() *yaml.Node {
		var doc yaml.Node
		data, _ := embedded.ReadFile("default/" + part + ".yaml")
		_ = yaml.Unmarshal(data, &doc) // the tests load it
		return doc.Content[0]
	})
}

// defaultSpec reads as much of the default pack as own can need, since parsing
// is most of what Load costs. It decodes afresh, so that no two packs share a slice.
func defaultSpec(own spec, problems *Problems) spec {
	dir, _ := folder{fsys: embedded, problems: problems}.sub("default")
	var s spec
	for part, needed := range map[string]bool{
		"categories": true,
		"checklists": own.checklists == nil,
		"validators": own.validators == nil || len(own.validators.junk) == 0,
		"routing":    own.routes == nil,
	} {
		if needed {
			readers[part](&s, value{place: dir.at(part + ".yaml")}.child("the file", defaultFiles[part]()))
		}
	}
	s.readPlaybooks(dir, playbooksDir)
	return s
}

// readSpec reads a pack's folder, and reports whether it holds any pack file.
// Replies alone are no pack: the rest is then derived as if there were no folder.
func readSpec(dir folder) (s spec, found bool) {
	files := map[string]string{} // by the part of the pack that each is
	var strays []string
	for _, name := range dir.list(".") {
		part, ext := splitExt(strings.ToLower(name))
		_, known := readers[part]
		isPart := known && isYAML(ext) || part == playbooksDir && ext == ""
		if !isPart {
			strays = append(strays, name)
			continue
		}
		if other, repeated := files[part]; repeated {
			dir.at(name).fail("%s is there too; keep one of them", other)
			continue
		}
		files[part] = name
		if known {
			s.readFile(dir, name, readers[part])
		} else {
			s.readPlaybooks(dir, name)
		}
	}
	for _, name := range strays {
		reportStray(dir.at(name), name, files)
	}
	if files[repliesPart] != "" && s.replies == nil {
		s.replies = []Reply{} // the file is there, so this is the right folder
	}
	delete(files, repliesPart)
	return s, len(files) > 0
}

func (s *spec) readFile(dir folder, name string, read func(*spec, value) int) {
	text, ok := dir.read(name)
	if !ok || reportPasting(dir.at(name), text) {
		return
	}
	before := len(*dir.problems)
	file, ok := parseYAML(dir.at(name), text)
	if ok && read(s, file) == 0 {
		// None of the file counts, so what would have been ignored cannot be.
		for i := before; i < len(*dir.problems); i++ {
			(*dir.problems)[i].Fatal, (*dir.problems)[i].Ignored = true, false
		}
	}
}

// reportPasting reports what a copy from a chat or a web page leaves in YAML,
// where the parser would blame something else or take it for text.
func reportPasting(at place, text string) bool {
	for line := range strings.Lines(text) {
		at.line++
		key, rest, _ := strings.Cut(strings.TrimLeft(line, " -"), ":")
		switch {
		case strings.HasPrefix(line, "```"):
			at.fail("this is a Markdown code fence; remove it")
		case strings.HasPrefix(key, "\u00a0"), !strings.Contains(key, " ") && strings.HasPrefix(rest, "\u00a0"):
			at.fail("this line has a no-break space (U+00A0) where YAML needs a plain one")
		default:
			continue
		}
		return true
	}
	return false
}

func (s *spec) readPlaybooks(dir folder, sub string) {
	for _, name := range dir.list(sub) {
		file := path.Join(sub, name)
		category, ext := splitExt(name)
		if isPaperwork(name) {
			continue
		}
		if ext != ".md" && ext != ".markdown" {
			dir.at(file).warn("is not read; a playbook is named CATEGORY.md")
		} else if text, ok := dir.read(file); ok {
			s.playbooks = append(s.playbooks, placed[string]{dir.at(file), category, strings.TrimSpace(text)})
		}
	}
	s.playbooks = unique("category", s.playbooks)
}

// reportStray reports a file that is no part of the pack. It is fatal if it
// looks meant for a part that is missing, as the default would silently stand in.
func reportStray(at place, name string, files map[string]string) {
	if isPaperwork(name) {
		return
	}
	stem, _, _ := strings.Cut(strings.ToLower(name), ".")
	stem = strings.NewReplacer("routes", "routing", "category", "categories").Replace(stem)
	part := Nearest(stem, append(slices.Sorted(maps.Keys(readers)), playbooksDir))
	_, ext := splitExt(name)
	setAside := slices.Contains([]string{".bak", ".orig", ".old", ".disabled", ".example", ".sample", ".md"}, ext)
	switch {
	case part == "" || files[part] != "" || setAside:
		at.warn("is not a pack file, so it is not read")
	case part == playbooksDir:
		at.fail("is not read; did you mean the folder %s?", part)
	default:
		at.fail("is not read; did you mean %s.yaml?", part)
	}
}

// isPaperwork reports whether a file is of the kind that may sit in any folder.
func isPaperwork(name string) bool {
	stem, _ := splitExt(strings.ToLower(name))
	return slices.Contains([]string{"readme", "license", "licence", "notice", "changelog", "codeowners", "thumbs", "desktop"}, stem)
}
