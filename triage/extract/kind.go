package extract

import (
	"slices"
	"strings"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/field"
)

// Kind is field.Kind.
type Kind = field.Kind

// The kinds of package field.
const (
	Other       = field.Other
	OS          = field.OS
	Version     = field.Version
	ToolVersion = field.ToolVersion
	Browser     = field.Browser
	Environment = field.Environment
	Install     = field.Install
	Steps       = field.Steps
	Expected    = field.Expected
	Actual      = field.Actual
	Error       = field.Error
	Trace       = field.Trace
	Log         = field.Log
	Command     = field.Command
	Config      = field.Config
	Sample      = field.Sample
	Screenshot  = field.Screenshot
	Description = field.Description
	Location    = field.Location
	Proposal    = field.Proposal
	Motivation  = field.Motivation
	Measurement = field.Measurement
)

// KindOf says what a checklist's field means, from its name or else its label.
func KindOf(f specpack.Field) Kind { return meaningOf(f).Kind }

func meaningOf(f specpack.Field) field.Meaning {
	m := field.Read(strings.ReplaceAll(f.Name, "_", " "))
	if !m.Known {
		m = field.Read(f.Label)
	}
	if m.Kind == Version && slices.ContainsFunc(m.Rest, func(w string) bool { return tools.Has(w) || toolClasses[w] != nil }) {
		m.Kind = ToolVersion
	}
	return m
}
