// Package schema describes the tables that a pack's files hold, and writes those descriptions as
// JSON Schema, as annotations for the Lua language server, and as OpenAPI. The loader declares the
// tables, and reads packs by the same declarations.
package schema

import (
	"slices"

	"github.com/sandboxctl/sandboxctl/engine"
)

// A Table is a sort of table with fixed keys, such as an item or one of its drops.
type Table struct {
	Name  string // in JSON Schemas, such as "item_effect"
	Class string // in the typings, such as "ItemEffect"; empty if scripts never write one
	Help  string
	Keys  []Key // in the order in which messages list them
	Open  bool  // it may have other keys too

	// These excuse a table from its required keys.
	Overridable bool   // it has override = true or remove = true
	MayBeEmpty  bool   // it has no keys at all
	Unless      string // it has this key
}

// Key returns the key with a name, or the zero Key.
func (t *Table) Key(name string) Key {
	if i := slices.IndexFunc(t.Keys, func(k Key) bool { return k.Name == name }); i >= 0 {
		return t.Keys[i]
	}
	return Key{}
}

// A Key is one that a [Table] may have.
type Key struct {
	Name     string
	Help     string
	Type     Type
	Kinds    []engine.ItemKind // the kinds of item that take it; nil for all
	Required bool              // of the kinds that take it
	Unless   string            // another key, which excuses it from being required
	Shown    bool              // the server tells players its value

	// Default returns what scripts and players see when the key is left out, given the ID and the
	// keys before it. If it is nil, or returns nil, they see no such key.
	Default func(earlier engine.Table) engine.Value

	Merged   bool     // an override's value is laid over the earlier one, and does not replace it
	Adds     bool     // an override's list is added to the earlier one
	Replaces []string // the other keys that an override with this one takes away
}

// AlwaysRequired reports whether the key is required whatever the kind.
func (k *Key) AlwaysRequired() bool { return k.Required && k.Kinds == nil }

// A Base is one of JSON Schema's types, or Function.
type Base string

// The bases. The empty Base stands for a choice among several.
const (
	Boolean  Base = "boolean"
	Integer  Base = "integer"
	Number   Base = "number"
	String   Base = "string"
	Array    Base = "array"
	Object   Base = "object"
	Function Base = "function" // only Lua can give one
)

// A Type is what a key may hold.
type Type struct {
	Base     Base
	Min, Max float64  // the range of a number, unless both are 0
	Choices  []string // all that a string may be, in any letter case
	Refers   string   // the sort of definition whose ID a string is, or each key of an object
	OrTag    bool     // or it is a tag, such as "#wood"
	Elem     *Type    // what an array holds, or an object whose keys are free
	Table    *Table   // the keys of an object

	Keywords map[string]any // what else JSON Schema says of it
	Lua      string         // its name in the typings, if that does not follow from the rest
	ShownAs  Base           // its base in the server's answers, if that is another
}
