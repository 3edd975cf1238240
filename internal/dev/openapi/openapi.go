// Package openapi checks HTTP exchanges against an OpenAPI 3.0 description.
//
// It is made for a fake that sends only what its client reads. So a reply may
// leave out what is required, but unlike in OpenAPI, nothing on either side may
// have a property or a parameter that the description does not name.
package openapi

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Description is an API's description.
type Description struct {
	Paths      map[string]operations
	Components struct {
		Schemas    map[string]*schema
		Parameters map[string]parameter
		Responses  map[string]body
	}

	matchers map[string]*regexp.Regexp // by the key of Paths
}

type operations struct{ Get, Post, Put, Patch, Delete *operation }

type operation struct {
	Deprecated  bool
	Parameters  []parameter
	RequestBody *body
	Responses   map[string]body
}

type parameter struct {
	Ref          string `json:"$ref"`
	Name, In     string
	Required     bool
	Schema       *schema
	MultiSegment bool `json:"x-multi-segment"` // GitHub's mark for a value with slashes
}

type body struct {
	Ref      string `json:"$ref"`
	Required bool
	Content  map[string]struct{ Schema *schema }
}

// Exchange is a request and its reply.
type Exchange struct {
	Method, Path string // the path is escaped
	Query        url.Values
	Body         []byte
	Status       int
	Reply        []byte // empty unless it is JSON
}

// Parse reads a description in JSON.
func Parse(data []byte) (*Description, error) {
	d := &Description{matchers: map[string]*regexp.Regexp{}}
	if err := json.Unmarshal(data, d); err != nil {
		return nil, err
	}
	variable := regexp.MustCompile(`\\\{[^}]*\}`)
	for template, ops := range d.Paths {
		pattern := regexp.QuoteMeta(template)
		for _, p := range d.parameters(ops.Get) {
			if p.MultiSegment {
				pattern = strings.Replace(pattern, `/\{`+p.Name+`\}`, `(?:/.*)?`, 1)
			}
		}
		d.matchers[template] = regexp.MustCompile("^" + variable.ReplaceAllString(pattern, `[^/]+`) + "$")
	}
	return d, nil
}

func (d *Description) parameters(op *operation) (all []parameter) {
	if op == nil {
		return nil
	}
	for _, p := range op.Parameters {
		if p.Ref != "" {
			p = d.Components.Parameters[path.Base(p.Ref)]
		}
		all = append(all, p)
	}
	return all
}

// find prefers the template with the fewest variables, as "issues/comments" to "issues/{n}".
func (d *Description) find(method, target string) (found *operation) {
	fewest := len(target)
	for template, ops := range d.Paths {
		op := map[string]*operation{"GET": ops.Get, "POST": ops.Post, "PUT": ops.Put, "PATCH": ops.Patch, "DELETE": ops.Delete}[method]
		variables := strings.Count(template, "{")
		if op != nil && variables < fewest && d.matchers[template].MatchString(target) {
			found, fewest = op, variables
		}
	}
	return found
}

// Check returns each way in which an exchange departs from the description.
// Descriptions seldom list every refusal, so one that is not listed passes.
func (d *Description) Check(x Exchange) error {
	op := d.find(x.Method, x.Path)
	if op == nil || op.Deprecated {
		return errors.New("there is no such operation, or it is deprecated")
	}
	problems := d.checkQuery(op, x.Query)
	switch {
	case len(x.Body) > 0 && op.RequestBody == nil:
		problems = append(problems, errors.New("the request takes no body"))
	case op.RequestBody != nil && (len(x.Body) > 0 || op.RequestBody.Required):
		problems = append(problems, checker{d, true}.json("request", *op.RequestBody, x.Body))
	}
	reply, listed := op.Responses[strconv.Itoa(x.Status)]
	if reply.Ref != "" {
		reply = d.Components.Responses[path.Base(reply.Ref)]
	}
	switch {
	case !listed && x.Status < 300:
		problems = append(problems, fmt.Errorf("the status is %d, and none of %s", x.Status, slices.Sorted(maps.Keys(op.Responses))))
	case len(x.Reply) > 0 && (x.Status < 300 || reply.Content != nil):
		problems = append(problems, checker{d, false}.json("reply", reply, x.Reply))
	}
	return errors.Join(problems...)
}

func (d *Description) checkQuery(op *operation, query url.Values) (problems []error) {
	unknown := maps.Clone(query)
	for _, p := range d.parameters(op) {
		if p.In != "query" || !p.Required && !query.Has(p.Name) {
			continue
		}
		delete(unknown, p.Name)
		var value any // stays nil, and fails, if it is absent or no number or boolean where one is due
		if p.Schema.Type == "string" && query.Has(p.Name) {
			value = query.Get(p.Name)
		} else {
			_ = json.Unmarshal([]byte(query.Get(p.Name)), &value)
		}
		problems = append(problems, checker{d, true}.value("query."+p.Name, p.Schema, value))
	}
	for name := range unknown {
		problems = append(problems, fmt.Errorf("query.%s is not described", name))
	}
	return problems
}
