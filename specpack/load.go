package specpack

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io/fs"
	"maps"
	"slices"
)

// Dir is the folder of a repository that holds its pack.
const Dir = ".supportbot"

// RepoPaths are the files and folders of a repository that Load reads.
var RepoPaths = slices.Concat([]string{Dir, templatesDir}, plainTemplates, securityPolicies)

// Sources are what a pack is made from.
type Sources struct {
	// Pack is the pack's own folder. If it is nil the pack is Repo's
	// .supportbot, else derived from Repo's issue templates, else the default.
	Pack fs.FS
	Name string // how to name Pack in problems and in Origin
	Repo fs.FS  // the repository's root; may be nil
	// Inherited is the root of the owner's ".github" repository, for what Repo lacks; may be nil.
	Inherited fs.FS
	Labels    []string // the repository's labels; nil when unknown
	// NeedsInfo is the label that maintainers use as a needs-info label, whatever its name says.
	NeedsInfo string
	Project   string // "owner/name"; may be empty
}

// Load reads a pack and fits it to the repository. Its error is Problems.
func Load(src Sources) (*Pack, error) {
	pack, problems := load(src)
	var fatal Problems
	for _, p := range problems {
		if p.Fatal {
			fatal = append(fatal, p)
		} else {
			pack.Warnings = append(pack.Warnings, p.Error())
		}
	}
	if fatal != nil {
		return nil, fatal
	}
	return pack, nil
}

// Check returns all that is wrong with a pack, in order of file and line.
func Check(src Sources) []Problem {
	_, problems := load(src)
	return problems
}

func load(src Sources) (*Pack, Problems) {
	var problems Problems
	own, origin := findSpec(src, &problems)
	pack := build(own, origin, src, &problems)
	slices.SortStableFunc(problems, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	return pack, slices.Compact(problems) // an anchor's problem is met again at each alias
}

// findSpec reads the pack that somebody wrote. Its origin is "" if there is none.
func findSpec(src Sources, problems *Problems) (own spec, origin string) {
	if src.Pack != nil {
		dir := folder{src.Pack, src.Name, problems}
		own, found := readSpec(dir)
		if !found && own.replies == nil && !slices.ContainsFunc(*problems, func(p Problem) bool { return p.Fatal }) {
			*problems = nil // every file of the wrong folder is a stray
			dir.at(".").fail("holds no categories.yaml, checklists.yaml, validators.yaml, routing.yaml or playbooks; name the pack's own folder, or write one with `docket init`")
		}
		return own, cmp.Or(src.Name, "the given pack")
	}
	if src.Repo != nil {
		if dir, ok := (folder{fsys: src.Repo, problems: problems}).sub(Dir); ok {
			own, found := readSpec(dir)
			if found {
				return own, Dir
			}
			return own, ""
		}
	}
	return spec{}, ""
}

// build completes a pack from the repository and the default pack.
func build(own spec, origin string, src Sources, problems *Problems) *Pack {
	pack := &Pack{Replies: own.replies}
	templates := pack.readRepository(src, problems)
	labels := newLabelSet(src.Labels, templates)
	labels.prefer(roleNeedsInfo, src.NeedsInfo)
	defaults := defaultSpec(own, problems)
	for i, route := range defaults.routes {
		defaults.routes[i].item.Labels = labels.equivalents(route.item.Labels)
	}
	nameCategories(templates, defaults)
	pack.setPolicies(own)
	if origin == "" {
		own, origin = derive(templates, defaults, labels)
	}
	pack.setCategories(own, defaults)
	pack.setValidators(*cmp.Or(own.validators, defaults.validators))
	if len(pack.Junk) == 0 { // the map form has no place for them, and "N/A" is no answer there either
		pack.Junk = defaults.validators.junk
	}
	pack.setLabels(own, labels)
	pack.MachineAccounts = own.machines
	for _, login := range own.mentions {
		pack.EscalationMentions = append(pack.EscalationMentions, "@"+login)
	}
	for _, t := range templates {
		t.Category = pack.categoryOf(t, labels)
		pack.Templates = append(pack.Templates, t.Template)
	}
	pack.Hash = pack.digest()
	pack.Project = src.Project
	pack.Origin = origin
	return pack
}

func (p *Pack) setCategories(own, defaults spec) {
	listed := own.categories != nil
	if !listed {
		own.categories = defaults.categories
	}
	index := map[string]int{}
	var names []string
	add := func(c Category) {
		index[Key(c.Name)] = len(p.Categories)
		p.Categories, names = append(p.Categories, c), append(names, c.Name)
	}
	for _, entry := range own.categories {
		add(entry.item)
	}
	// With no categories.yaml, a checklist or a route may bring a category of its own.
	find := func(at place, name string, mayAdd bool) *Category {
		if _, ok := index[Key(name)]; !ok {
			if listed || !mayAdd || Nearest(name, names) != "" {
				at.unknown("category", name, names)
				return new(Category)
			}
			at.warn("category %q has no keywords; describe it in categories.yaml", name)
			add(Category{Name: name})
		}
		return &p.Categories[index[Key(name)]]
	}

	for i := range p.Categories {
		c := &p.Categories[i]
		if own.checklists == nil {
			c.Checklist = lookup(defaults.checklists, c.Name)
		}
		if own.routes == nil {
			c.Route = lookup(defaults.routes, c.Name)
		}
		c.Playbook = lookup(defaults.playbooks, c.Name)
	}
	for _, entry := range own.checklists {
		find(entry.at, entry.name, true).Checklist = entry.item
	}
	for _, entry := range own.routes {
		find(entry.at, entry.name, true).Route = entry.item
	}
	for _, entry := range own.playbooks {
		find(entry.at, entry.name, false).Playbook = entry.item
	}
}

// lookup returns what a list says under a name, or the zero value.
func lookup[T any](list []placed[T], name string) (item T) {
	for _, entry := range list {
		if Key(entry.name) == Key(name) {
			return entry.item
		}
	}
	return item
}

func (p *Pack) setValidators(rules validators) {
	p.Junk, p.Secrets, p.Formats, p.Bonuses = rules.junk, rules.secrets, rules.formats, rules.bonuses
	fields := map[string]string{}
	for _, c := range p.Categories {
		for _, f := range c.Checklist.Fields {
			fields[Key(f.Name)] = f.Name
		}
	}
	for _, entry := range rules.contradictions {
		rule := entry.item
		rule.Field1, rule.Field2 = fields[Key(rule.Field1)], fields[Key(rule.Field2)]
		switch {
		case conditions[rule.Condition] == nil:
			entry.at.unknown("condition", rule.Condition, slices.Sorted(maps.Keys(conditions)))
		case rule.Field1 == "":
			entry.at.ignore("no checklist has the field %q, so the rule never applies", entry.item.Field1)
		case rule.Field2 == "":
			entry.at.ignore("no checklist has the field %q, so the rule never applies", entry.item.Field2)
		default:
			p.Contradictions = append(p.Contradictions, rule)
		}
	}
}

// digest hashes what the pack says, so that saving a file another way changes nothing.
func (p *Pack) digest() string {
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(p) // plain data into a hash cannot fail
	return hex.EncodeToString(hash.Sum(nil)[:12])
}
