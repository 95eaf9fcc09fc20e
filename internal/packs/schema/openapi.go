package schema

import (
	"cmp"
	"strings"
)

// OpenAPI returns the shown keys of some tables, and of those within them, as the schemas of an
// OpenAPI document's components, ready to marshal. Each is named by its class, without "Def".
func OpenAPI(tables ...*Table) map[string]any {
	all := components{}
	for _, t := range tables {
		all.refer(t)
	}
	return all
}

type components map[string]any

func (c components) refer(t *Table) object {
	name := strings.TrimSuffix(t.Class, "Def")
	if c[name] == nil {
		s := object{"description": t.Help, "type": Object}
		c[name] = s
		properties := object{}
		var present []string
		for _, key := range t.Keys {
			if !key.Shown {
				continue
			}
			help := key.Help
			if key.Type.Base == Function {
				help = "True if it has this hook: " + help
			}
			properties[key.Name] = described(c.ofType(key.Type), help)
			if key.AlwaysRequired() || key.Default != nil && key.Kinds == nil {
				present = append(present, key.Name)
			}
		}
		s["properties"] = properties
		if present != nil {
			s["required"] = present
		}
	}
	return object{"$ref": "#/components/schemas/" + name}
}

func (c components) ofType(t Type) object {
	if t.Table != nil {
		return c.refer(t.Table)
	}
	s := object{"type": cmp.Or(t.ShownAs, t.Base)}
	if s["type"] == Integer {
		s["format"] = "int64" // without it, generated clients take 32 bits
	}
	if t.Elem != nil {
		s[t.elemKeyword()] = c.ofType(*t.Elem)
	}
	return s
}
