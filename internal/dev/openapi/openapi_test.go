package openapi

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
)

const description = `{
"paths": {
	"/pets/{id}": {"patch": {
		"parameters": [{"$ref": "#/components/parameters/limit"}],
		"requestBody": {"content": {"application/json": {"schema": {"$ref": "#/components/schemas/pet"}}}},
		"responses": {"200": {"content": {"application/json": {"schema": {"type": "array", "items": {"$ref": "#/components/schemas/pet"}}}}}}}},
	"/pets/all": {"patch": {"responses": {"204": {}}}}},
"components": {
	"parameters": {"limit": {"name": "limit", "in": "query", "schema": {"type": "integer"}}},
	"schemas": {"pet": {"allOf": [
		{"required": ["kind"], "properties": {"kind": {"type": "string", "enum": ["cat"]}}},
		{"properties": {"born": {"nullable": true, "oneOf": [{"type": "integer"}, {"type": "string", "format": "date-time"}]}}}]}}}}`

func TestCheck(t *testing.T) {
	d, err := Parse([]byte(description))
	if err != nil {
		t.Fatal(err)
	}
	for _, tt := range []struct{ target, body, reply, want string }{
		{"/pets/1?limit=2", `{"kind": "cat", "born": null}`, `[{"born": 2020}]`, "<nil>"},
		{"/pets/1/toys", "", "", "no such operation"},
		{"/pets/all", "", "", "the status is 200"},
		{"/pets/all", "{}", "", "takes no body"},
		{"/pets/1?limit=x", "", "", "query.limit is"},
		{"/pets/1?page=2", "", "", "query.page is not described"},
		{"/pets/1", `{}`, "", "request.kind is missing"},
		{"/pets/1", `{"kind": "dog"}`, "", "none of [cat]"},
		{"/pets/1", "", `[{}, {"age": 1}, {}]`, "reply[].age is not described"},
		{"/pets/1", "", `[{"born": "May"}]`, "reply[].born is not a time"},
		{"/pets/1", "", `{}`, "no array"},
	} {
		target, _ := url.Parse(tt.target)
		err := d.Check(Exchange{Method: "PATCH", Path: target.Path, Query: target.Query(), Body: []byte(tt.body), Status: 200, Reply: []byte(tt.reply)})
		if !strings.Contains(fmt.Sprint(err), tt.want) {
			t.Errorf("%+v: got %v", tt, err)
		}
	}
}
