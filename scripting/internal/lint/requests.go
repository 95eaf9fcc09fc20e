package lint

import (
	"maps"
	"slices"
	"strings"

	"github.com/yuin/gopher-lua/ast"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
)

// A form is the declared fields of a type of request, by their names in lower case.
type form map[string]engine.FieldDef

// formOf returns nil for a type that is unknown, or may have any fields.
func (c *checker) formOf(requestType string) form {
	f, known := c.forms[requestType]
	if known {
		return f
	}
	def, _ := c.rules.DescribeRequest(requestType)
	fields, declared := def.Fields.Get()
	if declared && len(fields) <= maxKeys {
		f = form{"type": {Name: "type"}, "actor": {Name: "actor"}}
		for _, field := range fields {
			f[strings.ToLower(field.Name)] = field
		}
	}
	c.forms[requestType] = f
	return f
}

func (f form) has(name string) bool {
	_, found := f[strings.ToLower(name)]
	return found
}

func (c *checker) isBuiltIn(requestType string) bool {
	_, isReplaced := c.rules.Request(requestType)
	return engine.IsBuiltInRequest(strings.ToLower(requestType)) && !isReplaced
}

// typesOf returns the types of request that a parameter gets, if they are all known and declare their fields.
func (c *checker) typesOf(param *binding) []string {
	const mostTypes = 8
	types, known := c.types[param]
	if known || param == nil || param.role.name != "req" {
		return types
	}
	c.types[param] = nil // in case it leads back here
	types = slices.Collect(maps.Keys(param.role.of))
	if param.role.of == nil && len(param.passed) != param.owner.uses {
		return nil // the function is also handed to somebody
	}
	for _, arg := range param.passed {
		v := c.value(arg)
		if v.path != "req" || c.typesOf(v.root) == nil {
			return nil
		}
		types = append(types, c.typesOf(v.root)...)
	}
	slices.Sort(types)
	types = slices.Compact(types)
	if len(types) > mostTypes || slices.ContainsFunc(types, func(t string) bool { return c.formOf(t) == nil }) {
		return nil
	}
	c.types[param] = types
	return types
}

// checkRequestFields warns of the fields that a hook reads and its request cannot have.
func (c *checker) checkRequestFields() {
	for _, field := range c.fields {
		object := c.value(field.node.Object)
		name := c.text(field.node.Key)
		if object.path != "req" || name == "" || field.file.pack.assigned["req."+name] {
			continue
		}
		types := c.typesOf(object.root)
		if len(types) > 0 && !slices.ContainsFunc(types, func(t string) bool { return c.formOf(t).has(name) }) {
			c.warnOfField(field.place, field.node.Key, types[0], name)
		}
	}
}

func (c *checker) warnOfField(at place, key ast.Expr, requestType, name string) {
	if at.file.warnings <= maxWarnings && !c.needsOtherPacks(at) { // another pack may replace the request
		names := slices.Sorted(maps.Keys(c.formOf(requestType)))
		c.warn(at.file, key, "the request %q has no field %q%s", requestType, name, suggest.Choices(name, names))
	}
}

// checkChoice warns if a field is compared with a text that is none of its choices. It reports whether it has choices.
func (c *checker) checkChoice(at place, subject value, literal ast.Expr) bool {
	name, isField := strings.CutPrefix(subject.path, "req.")
	types := c.typesOf(subject.root)
	if !isField || len(types) != 1 || at.file.pack.assigned[subject.path] {
		return false
	}
	offered := c.formOf(types[0])[strings.ToLower(name)].Choices
	if offered.Size() == 0 || offered.Size() > maxKeys {
		return offered.Size() > 0
	}
	var choices []string
	for _, choice := range offered.All() {
		if text, isText := choice.(engine.String); isText {
			choices = append(choices, string(text))
		}
	}
	if text := c.text(literal); !slices.Contains(choices, text) {
		c.warn(at.file, literal, "the field %q of the request %q is never %q%s", name, types[0], text, c.hint(text, choices))
	}
	return true
}

// usesInRequest reads the table of a request that a script sends.
func (c *checker) usesInRequest(at place, request *table, m manner) {
	if request == nil || request.file != at.file || len(request.node.Fields) > maxKeys {
		return
	}
	c.useField(at, request, "type", aRequestType, m)
	requestType := c.text(request.get("type"))
	fields := c.formOf(requestType)
	if fields == nil || m.unsure {
		return
	}
	for _, field := range request.node.Fields {
		name := c.text(field.Key)
		if name != "" && !fields.has(name) {
			c.warnOfField(at, field.Value, requestType, name)
		} else if kindsOfFields[name] != "" && c.isBuiltIn(requestType) {
			c.useField(at, request, name, kindsOfFields[name], m)
		}
	}
}
