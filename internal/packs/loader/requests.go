package loader

import (
	"cmp"
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/packs/schema"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/scripting"
)

var requestKeys = definitionTable(schema.Table{Name: "request", Class: "RequestDef", Help: "A type of request."},
	key(scripting.HandleField, "Does the work, and returns the output.", aHandler,
		func(d *engine.RequestDef) *engine.Hook { return &d.Handle }).required(),
	key("operator", "Players may not send it over a network. False by default, unless it replaces a request of the operator's.", aFlag,
		func(d *engine.RequestDef) *bool { return &d.Operator }),
	key("help", "One line for `sandboxctl requests`.", aText,
		func(d *engine.RequestDef) *string { return &d.Help }),
	key("fields", `The only fields allowed, besides actor: types by name, or a list of names. A final "?" makes one optional.`, optional(someFields),
		func(d *engine.RequestDef) *engine.Optional[[]engine.FieldDef] { return &d.Fields }),
	key("role", "The role that its actor must have, whoever sends it.", aText,
		func(d *engine.RequestDef) *string { return &d.Role }),
	key("command", "Lets a player type it as /type and the values of these fields, in order.", optional(listOf(aText)),
		func(d *engine.RequestDef) *engine.Optional[[]string] { return &d.Command }),
)

var fieldKeys = newTable(schema.Table{Name: "field", Class: "FieldDef", Help: "One field of a request."},
	key("type", `What the field holds. By default it follows from choices, fields or items, and is "any" without them.`, aFieldType,
		func(d *engine.FieldDef) *string { return &d.Type }),
	key("optional", "It may be left out.", aFlag,
		func(d *engine.FieldDef) *bool { return &d.Optional }),
	key("min", "The least that a number or an integer may be.", optional(aNumber),
		func(d *engine.FieldDef) *engine.Optional[float64] { return &d.Min }),
	key("max", "The most that a number or an integer may be.", optional(aNumber),
		func(d *engine.FieldDef) *engine.Optional[float64] { return &d.Max }),
	key("choices", "The only texts, or numbers, that it may be.", someChoices,
		func(d *engine.FieldDef) *engine.Table { return &d.Choices }),
)

// init adds the keys by which a field holds fields.
func init() {
	nested := func(d *engine.FieldDef) *engine.NestedFields {
		d.Nested = cmp.Or(d.Nested, &engine.NestedFields{})
		return d.Nested
	}
	anEntry := valueType[*engine.FieldDef]{
		Type: schema.Type{Table: &fieldKeys.Table, Lua: "sandbox.FieldType|string|sandbox.FieldDef"},
		read: func(f *fields, n *diag.Node, what string) (*engine.FieldDef, bool) {
			return new(f.asFieldDef(n, what)), true
		},
	}
	fieldKeys.add(
		key("fields", "The only fields that an object may have, written as a request's are.", someFields,
			func(d *engine.FieldDef) *[]engine.FieldDef { return &nested(d).Fields }),
		key("items", "What each entry of a list is.", anEntry,
			func(d *engine.FieldDef) **engine.FieldDef { return &nested(d).Items }),
	)
}

var (
	aFieldType = valueType[string]{
		Type: schema.Type{Base: schema.String, Choices: engine.FieldTypes(), Lua: "sandbox.FieldType"},
		read: (*fields).asText,
	}
	someChoices = valueType[engine.Table]{Type: schema.Type{Lua: "string[]|number[]"}, read: (*fields).asChoices}
	someFields  = valueType[[]engine.FieldDef]{
		Type: schema.Type{Table: &fieldKeys.Table, Lua: "table<string, sandbox.FieldType|string|sandbox.FieldDef>|string[]"},
		read: (*fields).asFieldDefs,
	}
)

func readRequest(f *fields, name string, def *engine.RequestDef) {
	def.Type = name
	requestKeys.readInto(f, def)
	if role := f.node.Get("role"); role != nil && role.Kind == diag.String && role.Text == "" {
		f.reject(role, "role is empty; leave it out if anybody may send the request")
	}
	def.OpensBuiltIn = !def.Operator && f.node.Get("operator") != nil
}

// asFieldDefs reads { name = TYPE }, or a list of names that may hold anything.
func (f *fields) asFieldDefs(n *diag.Node, what string) (defs []engine.FieldDef, ok bool) {
	for _, item := range n.Items {
		if name, ok := f.asText(item, "each entry of "+what); ok {
			def := engine.FieldDef{Type: "any"}
			def.Name, def.Optional = strings.CutSuffix(name, "?")
			defs = append(defs, def)
		}
	}
	for _, field := range n.Fields {
		defs = append(defs, f.asFieldDef(field.Value, field.Key))
	}
	return defs, n.Kind == diag.List || f.is(n, what, diag.Table)
}

// asFieldDef reads the name of a type, or a table.
func (f *fields) asFieldDef(n *diag.Node, name string) engine.FieldDef {
	def := engine.FieldDef{Name: name, Type: n.Text}
	if n.Kind != diag.String {
		def.Type = impliedType(n)
		if details := f.inner(n, "the type of "+name+", unless it is text,"); details != nil {
			def = fieldKeys.read(details, def)
			details.finish()
		}
	}
	if required, optional := strings.CutSuffix(def.Type, "?"); optional {
		def.Type, def.Optional = required, true
	}
	return def
}

// impliedType returns the type of a field that names none.
func impliedType(field *diag.Node) string {
	switch choices := field.Get("choices"); {
	case field.Get("fields") != nil:
		return "object"
	case field.Get("items") != nil:
		return "list"
	case choices == nil || len(choices.Items) == 0:
		return "any"
	case choices.Items[0].Kind == diag.String:
		return "string"
	}
	return "number"
}

func (f *fields) asChoices(n *diag.Node, what string) (engine.Table, bool) {
	if !f.is(n, what, diag.List) {
		return engine.Table{}, false
	}
	if len(n.Items) == 0 {
		f.reject(n, "%s is empty, so nothing could be chosen", what)
	}
	choices, ok := plainValue(n).(engine.Table)
	return choices, ok
}
