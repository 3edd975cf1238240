package llm

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
)

// Schema is a JSON schema in the strict subset that every provider takes:
// types, enums and descriptions, with each property required.
type Schema struct {
	name     string
	encoded  json.RawMessage
	resolved *jsonschema.Resolved
}

// Narrowing restricts a generated schema with what is known only at run time.
// It is called for each property, at any depth, and reports whether to keep it.
type Narrowing func(property string, s *jsonschema.Schema) (keep bool)

// Enum limits a string property, or each string in a list, to some values.
func Enum[S ~string](property string, values ...S) Narrowing {
	return func(name string, s *jsonschema.Schema) bool {
		s = cmp.Or(s.Items, s)
		if name == property {
			for _, value := range values {
				if !slices.Contains(s.Enum, any(string(value))) {
					s.Enum = append(s.Enum, string(value))
				}
			}
		}
		return true
	}
}

// Keys turns a map property into an object with exactly these keys.
func Keys(property string, keys ...string) Narrowing {
	return func(name string, s *jsonschema.Schema) bool {
		if name == property {
			s.Properties, s.PropertyOrder = map[string]*jsonschema.Schema{}, slices.Clone(keys)
			for _, key := range keys {
				s.Properties[key] = s.AdditionalProperties.CloneSchemas()
			}
		}
		return true
	}
}

// Without leaves properties out.
func Without(properties ...string) Narrowing {
	return func(name string, _ *jsonschema.Schema) bool { return !slices.Contains(properties, name) }
}

// SchemaFor generates the schema of a struct, with descriptions from its
// jsonschema tags. It panics on a type that JSON cannot hold.
func SchemaFor[T any](name string, narrowings ...Narrowing) *Schema {
	root := must(jsonschema.For[T](nil))
	tighten(root, narrowings)
	return &Schema{name, must(json.Marshal(root)), must(root.Resolve(nil))}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(fmt.Sprintf("llm: %v", err))
	}
	return value
}

func tighten(s *jsonschema.Schema, narrowings []Narrowing) {
	if len(s.Types) > 0 { // Claude allows few unions, and the generator makes one with null of each slice
		s.Type, s.Types = s.Types[len(s.Types)-1], nil
	}
	s.Minimum, s.Maximum, s.MinItems, s.MaxItems = nil, nil, nil, nil
	if s.Items != nil {
		tighten(s.Items, narrowings)
	}
	if s.Type != "object" {
		return
	}
	s.PropertyOrder = slices.DeleteFunc(s.PropertyOrder, func(name string) bool {
		for _, narrow := range narrowings {
			if !narrow(name, s.Properties[name]) {
				delete(s.Properties, name)
				return true
			}
		}
		tighten(s.Properties[name], narrowings)
		return false
	})
	s.Required, s.AdditionalProperties = s.PropertyOrder, &jsonschema.Schema{Not: &jsonschema.Schema{}}
}

// capped returns the schema with a limit on each list. A server that samples
// by grammar then stops a small model, which otherwise never ends one.
func (s *Schema) capped() *Schema {
	const mostItems = 5
	var limit func(*jsonschema.Schema)
	limit = func(part *jsonschema.Schema) {
		if part.Items != nil {
			part.MaxItems = new(mostItems)
			limit(part.Items)
		}
		for _, property := range part.Properties {
			limit(property)
		}
	}
	root := s.resolved.Schema().CloneSchemas()
	limit(root)
	return &Schema{s.name, must(json.Marshal(root)), s.resolved}
}

// Name is the schema's name, and that of a tool which takes it.
func (s *Schema) Name() string { return s.name }

// Validate says what keeps text from being JSON that fits the schema.
func (s *Schema) Validate(text string) error {
	var value any
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		return err
	}
	return s.resolved.Validate(value)
}
