package schema

import (
	"maps"

	"github.com/sandboxctl/sandboxctl/engine"
)

type object = map[string]any

// JSONSchema returns the schema of a TOML file that holds a value of the type, ready to marshal.
// It has all that it refers to, since editors differ in how they follow references to other files.
func JSONSchema(file Type, help string) map[string]any {
	tables := definitions{}
	var root object
	if file.Table != nil {
		root = tables.ofTable(file.Table)
	} else {
		root = tables.ofType(file)
	}
	root["$schema"] = "http://json-schema.org/draft-07/schema#"
	root["description"] = help
	root["definitions"] = tables
	return root
}

// definitions collects the schema of each table that is referred to, by name.
type definitions map[string]object

func (d definitions) ofType(t Type) object {
	if t.Table != nil {
		if _, begun := d[t.Table.Name]; !begun {
			d[t.Table.Name] = nil // a table may hold others of its sort
			d[t.Table.Name] = d.ofTable(t.Table)
		}
		return object{"$ref": "#/definitions/" + t.Table.Name}
	}
	s := object{}
	if t.Base != "" {
		s["type"] = t.Base
	}
	if t.Min != 0 || t.Max != 0 {
		s["minimum"] = t.Min
		s["maximum"] = t.Max
	}
	if t.Choices != nil {
		s["enum"] = t.Choices
	}
	if t.Elem != nil {
		s[t.elemKeyword()] = d.ofType(*t.Elem)
	}
	maps.Copy(s, t.Keywords)
	return s
}

func (t Type) elemKeyword() string {
	if t.Base == Object {
		return "additionalProperties"
	}
	return "items"
}

func (d definitions) ofTable(t *Table) object {
	properties := object{}
	dependencies := object{}
	var demands []object
	for _, key := range t.Keys {
		if key.Type.Base == Function {
			continue
		}
		properties[key.Name] = described(d.ofType(key.Type), key.Help)
		demand := object{"required": []string{key.Name}}
		if key.Unless != "" {
			demand = object{"anyOf": []object{demand, {"required": []string{key.Unless}}}}
		}
		if key.Kinds != nil {
			dependencies[key.Name] = object{"properties": object{"kind": object{"enum": kindNames(key.Kinds)}}}
			demand = object{"if": has("kind", object{"enum": kindNames(key.Kinds)}), "then": demand}
		}
		if key.Required {
			demands = append(demands, demand)
		}
	}
	s := object{"description": t.Help, "type": Object, "properties": properties, "additionalProperties": t.Open}
	if len(dependencies) > 0 {
		s["dependencies"] = dependencies
	}
	switch excuse := t.excuse(); {
	case demands == nil:
	case excuse == nil:
		s["allOf"] = demands
	default:
		s["if"] = excuse
		s["else"] = object{"allOf": demands}
	}
	return s
}

// excuse returns the schema of the tables that need none of the required keys, or nil.
func (t *Table) excuse() object {
	switch {
	case t.Overridable:
		return object{"anyOf": []object{has("override", object{"const": true}), has("remove", object{"const": true})}}
	case t.MayBeEmpty:
		return object{"maxProperties": 0}
	case t.Unless != "":
		return object{"required": []string{t.Unless}}
	}
	return nil
}

// has returns the schema of the tables that have a key with such a value.
func has(key string, value object) object {
	return object{"properties": object{key: value}, "required": []string{key}}
}

// described adds help to a schema. A reference is wrapped, since what stands beside one is ignored.
func described(s object, help string) object {
	if s["$ref"] != nil {
		s = object{"allOf": []object{s}}
	}
	s["description"] = help
	return s
}

func kindNames(kinds []engine.ItemKind) (names []string) {
	for _, kind := range kinds {
		names = append(names, kind.String())
	}
	return names
}
