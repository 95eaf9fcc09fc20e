package engine

import (
	"math"
	"slices"
	"strings"

	"github.com/sandboxctl/sandboxctl/internal/text/rawjson"
	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
)

// A FieldDef describes one field of a pack's request.
type FieldDef struct {
	Name     string
	Type     string // one of [FieldTypes]
	Optional bool
	Min, Max Optional[float64] // of a number or an integer; a value beyond them is a [BadRequest]
	Choices  Table             // a list of the only Strings, or Numbers, that it may be, if it is not empty
	Nested   *NestedFields     // of an object or a list
}

// NestedFields say what a field of the type "object", or of the type "list", holds.
type NestedFields struct {
	Fields []FieldDef // the only ones that the object may have
	Items  *FieldDef  // what each entry of the list is; its Name is not used
}

// maxFieldDepth bounds how deep declared fields nest.
const maxFieldDepth = 16

func cloneFields(fields []FieldDef) []FieldDef {
	fields = slices.Clone(fields)
	for i := range fields {
		fields[i] = fields[i].clone(0)
	}
	return fields
}

func (f FieldDef) clone(depth int) FieldDef {
	if f.Nested == nil || depth > maxFieldDepth {
		f.Nested = nil
		return f
	}
	nested := NestedFields{Fields: slices.Clone(f.Nested.Fields)}
	for i := range nested.Fields {
		nested.Fields[i] = nested.Fields[i].clone(depth + 1)
	}
	if f.Nested.Items != nil {
		nested.Items = new(f.Nested.Items.clone(depth + 1))
	}
	f.Nested = &nested
	return f
}

// FieldTypes returns the types that a [FieldDef] may have.
func FieldTypes() []string {
	return []string{"string", "number", "integer", "boolean", "position", "list", "object", "table", "any"}
}

// The names that never reach a handler as fields.
var envelopeNames = []string{"type", repeatField, expectField, idField}

// checkFieldDefs takes the fields of a request at depth 0, or those of an object within.
func checkFieldDefs(fields []FieldDef, depth int, report reporter) {
	seen := map[string]bool{}
	for _, field := range fields {
		report := report.at(field.Name)
		folded := strings.ToLower(field.Name)
		switch {
		case depth == 0 && slices.Contains(envelopeNames, folded):
			report.errorf("a request cannot have a field of its own called %q", field.Name)
		case seen[folded]:
			report.errorf("the field %q is listed twice, in some letter case", field.Name)
		default:
			field.check(depth, report)
		}
		seen[folded] = true
	}
}

func (f FieldDef) check(depth int, report reporter) {
	numeric := f.Type == "number" || f.Type == "integer"
	nested := orZero(f.Nested)
	switch {
	case !slices.Contains(FieldTypes(), f.Type):
		report.errorf("unknown type %q for the field %q%s", f.Type, f.Name, suggest.Choices(f.Type, FieldTypes()))
	case !numeric && (f.Min.given || f.Max.given):
		report.errorf("min and max are only for a number or an integer")
	case f.Choices.Size() > 0 && (!f.Choices.IsList() || (!numeric && f.Type != "string")):
		report.at("choices").errorf("choices is a list, and only for a string, a number or an integer")
	case f.Nested != nil && depth >= maxFieldDepth:
		report.errorf("fields nest at most %d deep", maxFieldDepth)
	case nested.Items != nil && (f.Type != "list" || len(nested.Fields) > 0):
		report.at("items").errorf(`items is only for the type "list"`)
	case nested.Items != nil:
		nested.Items.check(depth+1, report.at("items"))
	case f.Nested != nil && f.Type != "object":
		report.at("fields").errorf(`fields is only for the type "object"`)
	default:
		checkFieldDefs(nested.Fields, depth+1, report.at("fields"))
		for _, choice := range f.Choices.All() {
			if !f.holds(choice) {
				report.at("choices").errorf("the choice %s is not a %s that the field could hold", AppendJSON(nil, choice), f.Type)
			}
		}
	}
}

// restored returns a request's fields with one table as it was before it went through JSON. The name is in any letter case.
func (d *RequestDef) restored(fields Table, name string, original Table) Table {
	return restoredIn(d.Fields.value, fields, name, original)
}

func restoredIn(declared []FieldDef, fields Table, name string, original Table) Table {
	i := slices.IndexFunc(declared, func(f FieldDef) bool { return strings.EqualFold(f.Name, name) })
	if i < 0 {
		return fields.With(name, original)
	}
	return fields.With(declared[i].Name, declared[i].restored(fields.Field(declared[i].Name), original))
}

func (f FieldDef) restored(decoded Value, original Table) Value {
	table, _ := decoded.(Table)
	if f.Type == "position" {
		return decoded
	}
	if f.Nested == nil {
		return original
	}
	for key, value := range original.All() {
		inner, isTable := value.(Table)
		name, _ := key.(String)
		switch {
		case !isTable:
		case f.Nested.Items != nil:
			table = table.Set(key, f.Nested.Items.restored(table.Get(key), inner))
		default:
			table = restoredIn(f.Nested.Fields, table, string(name), inner)
		}
	}
	return table
}

func (d *RequestDef) declaresActor() bool {
	return slices.ContainsFunc(d.Fields.value, func(field FieldDef) bool { return strings.EqualFold(field.Name, "actor") })
}

// allFields returns the declared fields, with the actor that any request of a pack may have.
func (d *RequestDef) allFields() []FieldDef {
	if d.declaresActor() {
		return d.Fields.value
	}
	return append(slices.Clip(d.Fields.value), FieldDef{Name: "actor", Type: "string", Optional: true})
}

// fits reports whether a request is already as decoding would make it, which is so for nearly all.
func (d *RequestDef) fits(request Custom) bool {
	if !d.Fields.given {
		return true
	}
	found := 0
	for i := range d.all {
		field := &d.all[i]
		switch value := request.Fields.Field(field.Name); {
		case value != nil && field.holds(value):
			found++
		case value != nil || !field.Optional:
			return false
		}
	}
	return request.Name == d.Type && found == request.Fields.Size() && !request.Fields.object
}

func (f FieldDef) offers(value Value) bool {
	if f.Choices.Size() == 0 {
		return true
	}
	for _, choice := range f.Choices.All() {
		if choice == value {
			return true
		}
	}
	return false
}

// holds reports whether decode is sure to return the value as it is.
func (f FieldDef) holds(value Value) bool {
	if !survivesJSON(value) || f.Nested != nil || !f.offers(value) {
		return false
	}
	switch value := value.(type) {
	case String:
		return f.Type == "string" || f.Type == "any"
	case Bool:
		return f.Type == "boolean" || f.Type == "any"
	case Number:
		n := float64(value)
		typed := f.Type == "number" || f.Type == "any" || (f.Type == "integer" && n == math.Trunc(n))
		return typed && n >= f.Min.Or(n) && n <= f.Max.Or(n)
	case Table:
		return f.holdsTable(value)
	}
	return f.Type == "any"
}

func (f FieldDef) holdsTable(t Table) bool {
	switch f.Type {
	case "position":
		_, hasX := t.Get(Number(1)).(Number)
		_, hasY := t.Get(Number(2)).(Number)
		return hasX && hasY && t.Size() == 2
	case "list":
		return t.IsList()
	case "object":
		return t.Size() == 0 || !t.IsList()
	}
	return f.Type == "table" || f.Type == "any"
}

// blankCustom is what decodes a pack's request. It never leaves ParseRequest.
type blankCustom struct {
	Custom
	def   *RequestDef
	rules *GameRules
}

func (r blankCustom) fields(c *codec) Request {
	if !r.def.Fields.given {
		r.Fields = c.takeRest(r.rules.coinedField(r.Name))
		return r.Custom
	}
	r.Fields = c.takeDeclared(r.def.all)
	return r.Custom
}

func (c *codec) takeDeclared(fields []FieldDef) (taken Table) {
	for i := range fields {
		field := &fields[i]
		if raw := c.take(field.Name); raw.Exists() {
			taken = taken.With(field.Name, field.decode(c, field.Name, raw))
		} else if !field.Optional && c.object.missing == "" {
			c.object.missing = field.Name
		}
	}
	return taken
}

func (f FieldDef) decode(c *codec, name string, raw rawjson.Value) Value {
	f.Name = name // an entry of a list has none of its own
	if f.Nested != nil {
		return f.decodeNested(c, raw)
	}
	value := f.decodeFlat(c, name, raw)
	if !f.offers(value) {
		var choices []string
		for _, choice := range f.Choices.All() {
			choices = append(choices, plainText(choice))
		}
		c.refuse("unknown %s %.64q%s", name, plainText(value), suggest.Choices(plainText(value), choices))
	}
	return value
}

func plainText(value Value) string {
	if text, isText := value.(String); isText {
		return string(text)
	}
	return string(AppendJSON(nil, value))
}

func (f FieldDef) decodeNested(c *codec, raw rawjson.Value) Value {
	if f.Nested.Items != nil {
		if !c.expect(f.Name, raw, rawjson.List, "a list") {
			return Table{}
		}
		return listOf(raw.Elements(), func(item rawjson.Value) Value { return f.Nested.Items.decode(c, f.Name, item) })
	}
	outer := c.object
	if raw.Kind() == rawjson.List && raw.IsEmpty() { // as an empty Lua table is
		c.object = object{raw: raw, members: len(c.members), asked: len(c.asked)}
	} else {
		c.enter(f.Name, raw)
	}
	fields := c.takeDeclared(f.Nested.Fields)
	c.leave()
	c.object = outer
	fields.object = fields.Size() == 0
	return fields
}

func (f FieldDef) decodeFlat(c *codec, name string, raw rawjson.Value) Value {
	switch f.Type {
	case "string":
		return String(c.decodeText(name, raw))
	case "number":
		return f.bounded(c, c.decodeNumber(name, raw))
	case "integer":
		return f.bounded(c, float64(c.decodeWhole(name, raw)))
	case "position":
		return c.decodePosition(name, raw).value()
	case "boolean":
		c.expect(name, raw, rawjson.Bool, "true or false")
	case "list":
		c.expect(name, raw, rawjson.List, "a list")
	case "object", "table":
		// An empty Lua table is [] in JSON, whatever it was meant to be.
		if raw.Kind() != rawjson.List || (f.Type == "object" && !raw.IsEmpty()) {
			c.expect(name, raw, rawjson.Object, "an object")
		}
	}
	return c.decodeAny(name, raw)
}

func (f FieldDef) bounded(c *codec, n float64) Value {
	if least := f.Min.Or(math.Inf(-1)); n < least {
		c.refuse("%s is %s; it must be at least %s", f.Name, numberText(n), numberText(least))
	} else if most := f.Max.Or(math.Inf(1)); n > most {
		c.refuse("%s is %s; it must be at most %s", f.Name, numberText(n), numberText(most))
	}
	return Number(n)
}

// takeRest returns the members of the open object that nobody has taken, under the names that they have.
// It leaves the one called except, unless that is "".
func (c *codec) takeRest(except string) (rest Table) {
	seen := map[string]bool{}
	for i := c.object.members; i < len(c.members); i++ {
		m := &c.members[i]
		if m.taken || (except != "" && isNamed(c.keyOf(m).Text(), except)) {
			continue
		}
		name := string(c.keyOf(m).Text())
		if seen[strings.ToLower(name)] {
			c.fail(c.keyOf(m), "the field %q is repeated", name)
		}
		seen[strings.ToLower(name)] = true
		m.taken = true
		rest = rest.With(name, c.decodeAny(name, c.valueOf(m)))
	}
	return rest
}

// decodeAny reads free-form JSON. A number written as a whole one is never rounded.
func (c *codec) decodeAny(name string, raw rawjson.Value) Value {
	value, err := valueFromJSON(raw, func(number rawjson.Value) (Value, error) {
		if !number.IsWrittenWhole() {
			return Number(c.decodeNumber(name, number)), nil
		}
		return Number(c.decodeWhole(name, number)), nil
	})
	if err != nil {
		c.fail(raw, "in %q, %v", name, err)
	}
	return value
}
