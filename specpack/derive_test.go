package specpack

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

// The templates of an invented project.
const (
	bugForm = `name: 🐞 Bug report
description: "Kiln: it misfires"
title: "[Bug] "
labels: [pending triage, "type: bug", retired]
assignees: ada
body:
  - type: markdown
    attributes: {value: Thanks for writing in.}
  - type: textarea
    attributes: {label: "What did you do?", value: "1. Light the ...\n2. Wait"}
    validations: {required: true}
  - type: input
    attributes: {label: Kiln version, description: "Run ` + "`kiln -v`" + `. It is quick.", placeholder: 1.2.3}
    validations: {required: true}
  - type: dropdown
    attributes: {label: Fuel, options: [Gas, Wood]}
    validations: {required: true}
  - type: textarea
    attributes: {label: Logs (optional), placeholder: Paste them here}
  - type: checkboxes
    attributes: {label: Checks, options: [{label: I searched, required: true}]}
`
	glazeTemplate = `---
name: Glaze problem
about: A glaze comes out wrong
labels: glaze, pending triage
---
<!-- ## Not a heading -->
**Describe the problem**
Say what went wrong.

## How to reproduce <!-- briefly -->

## Your setup
- OS: [e.g. Linux]
- Kiln version:
- Shelf:

## Screenshots
Add some.

## Before you post
- [ ] I searched
`
	featureForm = `name: Suggest something
type: Feature
body: [{type: textarea, attributes: {label: Idea}, validations: {required: true}}]
`
	contacts = `contact_links:
  - {name: Report a vulnerability, url: "https://kiln.example/private"}
  - {name: Forum, url: "https://kiln.example/forum", about: Ask here}
`
)

func repository() fstest.MapFS {
	return files(templatesDir+"/1-bug.yml", bugForm, templatesDir+"/2-glaze.md", glazeTemplate,
		templatesDir+"/3-idea.yaml", featureForm, templatesDir+"/config.yml", contacts)
}

func outline(list Checklist) []string {
	var lines []string
	for _, f := range list.Fields {
		lines = append(lines, fmt.Sprintf("%s %d optional=%v", f.Name, f.Weight, f.Optional))
	}
	return lines
}

func TestDeriveFromAForm(t *testing.T) {
	pack := mustLoad(t, Sources{Repo: repository(), Labels: []string{"pending triage", "Type: Bug", "enhancement"}})
	equal(t, "warnings", pack.Warnings, nil)
	equal(t, "categories", strings.Join(names(pack), " "), "bug glaze_problem feature docs question security off_topic")
	equal(t, "untriaged", pack.UntriagedLabels, []string{"pending triage"})

	c := category(t, pack, "bug")
	equal(t, "route", c.Route, Route{[]string{"Type: Bug"}, []string{"ada"}})
	equal(t, "covers crashes", slices.Contains(c.Keywords, "crash"), true)
	equal(t, "fields", outline(c.Checklist), []string{
		"steps_to_reproduce 30 optional=false", "kiln_version 15 optional=false", "fuel 10 optional=false", "logs 0 optional=true",
	})
	equal(t, "aliases", c.Checklist.Fields[0].Aliases, []string{"What did you do?"})
	equal(t, "question", c.Checklist.Fields[1].Question, "Which Kiln version are you using? Run `kiln -v`.")
	equal(t, "template", pack.Templates[0], Template{
		Name: "🐞 Bug report", Category: "bug", Title: "[Bug]",
		Inputs: []Input{
			{Label: "What did you do?"}, {Label: "Kiln version", Help: "Run `kiln -v`. It is quick.\n1.2.3"},
			{Label: "Fuel", Options: []string{"Gas", "Wood"}}, {Label: "Logs (optional)", Help: "Paste them here"},
		},
		Labels:      []string{"pending triage", "type: bug", "retired"},
		Headings:    []string{"What did you do?", "Kiln version", "Fuel", "Logs (optional)", "Checks"},
		Boilerplate: []string{"1. Light the ...", "2. Wait", "Paste them here", "- [ ] I searched", "- [x] I searched", "- [X] I searched"},
	})

	c = category(t, pack, "feature")
	equal(t, "a request is only routed", c.Checklist, Checklist{})
	equal(t, "its route", c.Route.Labels, []string{"enhancement"})
}

func TestDeriveFromMarkdown(t *testing.T) {
	pack := mustLoad(t, Sources{Repo: repository()})
	c := category(t, pack, "glaze_problem")
	equal(t, "route", c.Route.Labels, []string{"glaze"})
	equal(t, "fields", outline(c.Checklist), []string{
		"description 10 optional=false", "how_to_reproduce 30 optional=false", "os 10 optional=false",
		"kiln_version 15 optional=false", "shelf 0 optional=true", "screenshots 0 optional=true",
	})
	equal(t, "headings", pack.Templates[1].Headings, []string{"Describe the problem", "How to reproduce", "Your setup", "Screenshots", "Before you post"})
	equal(t, "boilerplate", slices.Contains(pack.Templates[1].Boilerplate, "Say what went wrong."), true)
}

func TestNoBreakSpacesInATemplateChangeNothing(t *testing.T) {
	header, body, _ := strings.Cut(glazeTemplate, "\n---")
	pasted := repository()
	pasted[templatesDir+"/2-glaze.md"].Data = []byte(header + "\n---" + strings.ReplaceAll(body, " ", "\u00a0"))
	fields := func(repo fstest.MapFS) []string {
		return outline(category(t, mustLoad(t, Sources{Repo: repo}), "glaze_problem").Checklist)
	}
	equal(t, "fields", fields(pasted), fields(repository()))
}

func TestTemplatesBesideAPack(t *testing.T) {
	pack := mustLoad(t, Sources{Repo: repository(), Pack: files(
		"categories.yaml", "categories: [defect, finish, feature-request]",
		"routing.yaml", "routing: {finish: {labels: [glaze]}}",
	)})
	var got []string
	for _, template := range pack.Templates {
		got = append(got, template.Category)
	}
	equal(t, "categories", got, []string{"defect", "finish", "feature-request"})
	equal(t, "contacts", pack.Contacts, []Contact{{"Forum", "https://kiln.example/forum", "Ask here"}})
	equal(t, "security", pack.SecurityContact, "https://kiln.example/private")
}

func TestBrokenTemplatesOnlyWarn(t *testing.T) {
	pack := mustLoad(t, Sources{Repo: files(
		templatesDir+"/a.yml", "name: [", templatesDir+"/b.yml", "name: No body", templatesDir+"/c.md", "\xff",
		templatesDir+"/config.yml", "contact_links: [{name: x, url: 'javascript:x'}]",
	)})
	equal(t, "origin", pack.Origin, "the default pack")
	equal(t, "warnings", len(pack.Warnings), 4)
	equal(t, "contacts", pack.Contacts, nil)
}

func TestSecurityPolicy(t *testing.T) {
	for policy, want := range map[string]string{
		"See https://kiln.example/blog, then write to security@kiln.example.":            "security@kiln.example",
		"Ask ada@kiln.example or [report](https://kiln.example/security/advisories/new)": "https://kiln.example/security/advisories/new",
		"Write to <ada@kiln.example>":                     "ada@kiln.example",
		"We follow https://standards.example/disclosure.": "",
	} {
		pack := mustLoad(t, Sources{Repo: files("docs/SECURITY.md", policy)})
		equal(t, policy, pack.SecurityContact, want)
		equal(t, "path", pack.SecurityPolicy, "docs/SECURITY.md")
	}
}

// roundTrip checks that a repository's scaffold loads as the pack that it had without one.
func roundTrip(t *testing.T, src Sources) {
	t.Helper()
	want := mustLoad(t, src)
	written, err := Scaffold(src)
	if err != nil {
		t.Fatal(err)
	}
	folder := fstest.MapFS{}
	for _, file := range written {
		folder[file.Path] = &fstest.MapFile{Data: file.Data}
	}
	src.Pack = folder
	got := mustLoad(t, src)
	equal(t, "categories", got.Categories, want.Categories)
	equal(t, "warnings", got.Warnings, want.Warnings)
	equal(t, "hash", got.Hash, want.Hash)
}

func TestScaffoldLoadsAsTheSamePack(t *testing.T) {
	for _, labels := range [][]string{nil, {}, {"type: bug", "🚀 feature", "needs: info", "pending triage", "no-bot"}} {
		roundTrip(t, Sources{Labels: labels})
		roundTrip(t, Sources{Labels: labels, Repo: repository()})
	}
}

func FuzzScaffold(f *testing.F) {
	f.Add(bugForm, glazeTemplate)
	f.Add(featureForm, "---\nname: Bug\n---\n<!-- Say how to reproduce it. -->\n\nOS:\n")
	f.Fuzz(func(t *testing.T, form, markdown string) {
		roundTrip(t, Sources{Repo: files(templatesDir+"/a.yml", form, templatesDir+"/b.md", markdown)})
	})
}
