package fakemodel

import "encoding/json"

// schema has one type, so a request with a union of them fails to parse.
type schema struct {
	Type                 string
	Enum                 []json.RawMessage
	Items                *schema
	Properties           map[string]*schema
	Required             []string
	AdditionalProperties json.RawMessage
	Minimum, Maximum     *float64
}

// strict reports whether both OpenAI and Claude would take the schema.
func (s *schema) strict() bool {
	if s == nil {
		return true
	}
	if s.Type == "" || s.Minimum != nil || s.Maximum != nil {
		return false
	}
	for _, property := range s.Properties {
		if !property.strict() {
			return false
		}
	}
	closed := string(s.AdditionalProperties) == "false" && len(s.Required) == len(s.Properties)
	return (s.Type != "object" || closed) && s.Items.strict()
}

// DefaultText is each free string of a default answer.
const DefaultText = "Words from the fake model."

// fill makes the JSON that asserts least: the first of an enum, false, an empty
// list. A number is a good mark out of ten. An object takes properties from with.
func (s *schema) fill(with Properties) string {
	if len(s.Enum) > 0 {
		return string(s.Enum[0])
	}
	switch s.Type {
	case "object":
		object := map[string]json.RawMessage{}
		for name, property := range s.Properties {
			object[name] = json.RawMessage(property.fill(nil))
			if value, given := with[name]; given {
				object[name] = json.RawMessage(encode(value))
			}
		}
		return encode(object)
	case "array":
		return "[]"
	case "boolean":
		return "false"
	case "string":
		return encode(DefaultText)
	}
	return "9"
}
