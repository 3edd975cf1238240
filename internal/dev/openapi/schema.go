package openapi

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"path"
	"slices"
	"time"
)

type schema struct {
	Ref                 string `json:"$ref"`
	Type, Format        string
	Nullable            bool
	Enum                []any
	Required            []string
	Properties          map[string]*schema
	Items               *schema
	AllOf, AnyOf, OneOf []*schema
}

// checker holds decoded JSON to schemas.
type checker struct {
	*Description
	whole bool // required properties must be there
}

func (c checker) json(at string, b body, data []byte) error {
	var value any
	if err := json.Unmarshal(data, &value); err != nil {
		return fmt.Errorf("%s: %w", at, err)
	}
	s := b.Content["application/json"].Schema
	if s == nil {
		return fmt.Errorf("%s has no JSON form", at)
	}
	return c.value(at, s, value)
}

// resolve follows a reference, and merges the parts of an allOf.
func (c checker) resolve(s *schema) *schema {
	if s.Ref != "" {
		return c.resolve(c.Components.Schemas[path.Base(s.Ref)])
	}
	if s.AllOf == nil {
		return s
	}
	merged := &schema{Nullable: s.Nullable, Properties: map[string]*schema{}}
	for _, part := range s.AllOf {
		part = c.resolve(part)
		merged.Required = append(merged.Required, part.Required...)
		maps.Copy(merged.Properties, part.Properties)
	}
	return merged
}

func (c checker) value(at string, s *schema, value any) error {
	s = c.resolve(s)
	if value == nil && s.Nullable {
		return nil
	}
	choices := slices.Concat(s.AnyOf, s.OneOf)
	if choices != nil {
		return c.anyOf(at, choices, value)
	}
	if s.Enum != nil && !slices.Contains(s.Enum, value) {
		return fmt.Errorf("%s is %v, and none of %v", at, value, s.Enum)
	}
	var kinds []string
	var problems []error
	switch value := value.(type) {
	case bool:
		kinds = []string{"boolean"}
	case float64:
		kinds = []string{"number"}
		if value == math.Trunc(value) {
			kinds = append(kinds, "integer")
		}
	case string:
		kinds = []string{"string"}
		if _, err := time.Parse(time.RFC3339, value); err != nil && s.Format == "date-time" {
			problems = append(problems, fmt.Errorf("%s is not a time", at))
		}
	case []any:
		kinds = []string{"array"}
		for i := 0; i < len(value) && s.Items != nil && errors.Join(problems...) == nil; i++ {
			problems = append(problems[:0], c.value(at+"[]", s.Items, value[i]))
		}
	case map[string]any:
		kinds, problems = []string{"object"}, c.properties(at, s, value)
	}
	if s.Type != "" && !slices.Contains(kinds, s.Type) {
		return fmt.Errorf("%s is %.40v, and no %s", at, value, s.Type)
	}
	return errors.Join(problems...)
}

func (c checker) properties(at string, s *schema, object map[string]any) (problems []error) {
	for _, name := range slices.Sorted(maps.Keys(object)) {
		property := s.Properties[name]
		if property != nil {
			problems = append(problems, c.value(at+"."+name, property, object[name]))
		} else {
			problems = append(problems, fmt.Errorf("%s.%s is not described", at, name))
		}
	}
	for _, name := range s.Required {
		_, given := object[name]
		if !given && c.whole {
			problems = append(problems, fmt.Errorf("%s.%s is missing", at, name))
		}
	}
	return problems
}

// anyOf reports the choice that has least wrong with it, if none fits.
func (c checker) anyOf(at string, choices []*schema, value any) (closest error) {
	for _, choice := range choices {
		err := c.value(at, choice, value)
		if err == nil {
			return nil
		}
		if closest == nil || len(err.Error()) < len(closest.Error()) {
			closest = err
		}
	}
	return closest
}
