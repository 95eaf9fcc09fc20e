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
}

// FieldTypes returns the types that a [FieldDef] may have.
func FieldTypes() []string {
	return []string{"string", "number", "integer", "boolean", "position", "list", "object", "table", "any"}
}

// The names that never reach a handler as fields.
var envelopeNames = []string{"type", repeatField, expectField, idField}

func checkFieldDefs(fields []FieldDef, report reporter) {
	seen := map[string]bool{}
	for _, field := range fields {
		report := report.at(field.Name)
		folded := strings.ToLower(field.Name)
		switch numeric := field.Type == "number" || field.Type == "integer"; {
		case slices.Contains(envelopeNames, folded):
			report.errorf("a request cannot have a field of its own called %q", field.Name)
		case seen[folded]:
			report.errorf("the field %q is listed twice, in some letter case", field.Name)
		case !slices.Contains(FieldTypes(), field.Type):
			report.errorf("unknown type %q for the field %q%s", field.Type, field.Name, suggest.Choices(field.Type, FieldTypes()))
		case !numeric && (field.Min.given || field.Max.given):
			report.errorf("min and max are only for a number or an integer")
		}
		seen[folded] = true
	}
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
	for _, field := range d.allFields() {
		switch value := request.Fields.Field(field.Name); {
		case value != nil && field.holds(value):
			found++
		case value != nil || !field.Optional:
			return false
		}
	}
	return request.Name == d.Type && found == request.Fields.Size() && !request.Fields.object
}

// holds reports whether decode would return the value as it is.
func (f FieldDef) holds(value Value) bool {
	if !survivesJSON(value) {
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
	def *RequestDef
}

func (r blankCustom) fields(c *codec) Request {
	if !r.def.Fields.given {
		r.Fields = c.takeRest()
		return r.Custom
	}
	for _, field := range r.def.allFields() {
		var value Optional[Value]
		f := (format[Value]{decode: field.decode})
		if field.Optional {
			optional(c, field.Name, &value, f)
		} else {
			required(c, field.Name, &value.value, f)
		}
		r.Fields = r.Fields.With(field.Name, value.value)
	}
	return r.Custom
}

func (f FieldDef) decode(c *codec, name string, raw rawjson.Value) Value {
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
func (c *codec) takeRest() (rest Table) {
	seen := map[string]bool{}
	for i := c.object.members; i < len(c.members); i++ {
		m := &c.members[i]
		if m.taken {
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
