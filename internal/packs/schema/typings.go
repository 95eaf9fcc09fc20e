package schema

import (
	"fmt"
	"slices"
	"strings"
)

// Typings returns a LuaLS class for each of some tables, and for those within them.
func Typings(tables ...*Table) string {
	var text strings.Builder
	tables = slices.Clone(tables)
	for i := 0; i < len(tables); i++ { // the list grows as inner tables are met
		t := tables[i]
		fmt.Fprintf(&text, "\n---%s\n---@class sandbox.%s\n", t.Help, t.Class)
		for _, key := range t.Keys {
			text.WriteString(t.luaField(key))
			for inner := &key.Type; inner != nil; inner = inner.Elem {
				if inner.Table != nil && inner.Table.Class != "" && !slices.Contains(tables, inner.Table) {
					tables = append(tables, inner.Table)
				}
			}
		}
		for _, key := range t.Keys {
			if key.Type.Choices != nil {
				fmt.Fprintf(&text, "\n---@alias %s \"%s\"\n", key.Type.Lua, strings.Join(key.Type.Choices, `"|"`))
			}
		}
	}
	return text.String()
}

// luaField marks a required key as optional where an override may leave it out, and then says so in words.
func (t *Table) luaField(key Key) string {
	mark := "?"
	note := ""
	switch {
	case key.AlwaysRequired() && t.excuse() == nil:
		mark = ""
	case key.AlwaysRequired():
		note = "Required. "
	case key.Required:
		note = "Required of the kind " + strings.Join(kindNames(key.Kinds), " or ") + ". "
	}
	return fmt.Sprintf("---@field %s%s %s %s%s\n", key.Name, mark, key.Type.luaName(), note, key.Help)
}

func (t Type) luaName() string {
	switch {
	case t.Lua != "":
		return t.Lua
	case t.Table != nil:
		return "sandbox." + t.Table.Class
	case t.Base == Array:
		return t.Elem.luaName() + "[]"
	case t.Base == Object && t.Elem != nil:
		return "table<string, " + t.Elem.luaName() + ">"
	case t.Base == Object:
		return "table"
	}
	return string(t.Base)
}
