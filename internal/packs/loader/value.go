package loader

import (
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/scripting"
)

// asData reads a free-form table. It gives an empty one for a value that is no table.
func (f *fields) asData(n *diag.Node, what string) (engine.Table, bool) {
	if !f.is(n, what, diag.Table) {
		return engine.Table{}, false
	}
	data, ok := plainValue(n).(engine.Table)
	return data, ok
}

// asSavedData is asData for a table that saves hold, whose numbers must be finite and exact.
func (f *fields) asSavedData(n *diag.Node, what string) (engine.Table, bool) {
	f.checkNumbers(n, what)
	return f.asData(n, what)
}

func (f *fields) checkNumbers(n *diag.Node, what string) {
	if isInexact(n) {
		f.reject(n, "%s is %d, but scripts hold whole numbers exactly only up to 2^53; put it in quotes", what, n.Int)
		*n = diag.Node{Kind: diag.Int, Pos: n.Pos}
	} else if n.Kind == diag.Float {
		n.Float, _ = f.asNumber(n, what)
	}
	for _, item := range n.Items {
		f.checkNumbers(item, what)
	}
	for _, field := range n.Fields {
		f.checkNumbers(field.Value, field.Key)
	}
}

func isInexact(n *diag.Node) bool { return n.Int > engine.MaxWhole || n.Int < -engine.MaxWhole }

// plainValue converts free-form data. A date or a time stays the text that was written, and a whole number
// that Lua cannot hold exactly becomes its digits.
func plainValue(n *diag.Node) engine.Value {
	if original, ok := n.Script.(engine.Value); ok {
		return original
	}
	switch n.Kind {
	case diag.Bool:
		return engine.Bool(n.Bool)
	case diag.String, diag.Time:
		return engine.String(n.Text)
	case diag.List:
		items := make([]engine.Value, len(n.Items))
		for i, item := range n.Items {
			items[i] = plainValue(item)
		}
		return engine.NewList(items...)
	case diag.Table:
		var table engine.Table
		for _, field := range n.Fields {
			table = table.With(field.Key, plainValue(field.Value))
		}
		if table.Size() == 0 {
			table = table.AsObject()
		}
		return table
	case diag.Float:
		return engine.Number(n.Float)
	}
	if isInexact(n) {
		return engine.String(strconv.FormatInt(n.Int, 10))
	}
	return engine.Number(n.Int)
}

// definitionNode makes a Lua definition look like one from TOML, all of it written at the line of its call.
func definitionNode(def scripting.Definition, pos diag.Pos) *diag.Node {
	n := valueNode(def.Fields.AsObject(), pos)
	for _, name := range slices.Sorted(maps.Keys(def.Functions)) {
		n.Fields = append(n.Fields, diag.Field{Key: name, Pos: pos, Value: &diag.Node{Kind: diag.Function, Pos: pos, Script: def.Functions[name]}})
	}
	return n
}

// valueNode keeps the value itself in the node too, since a node cannot hold number keys.
func valueNode(value engine.Value, pos diag.Pos) *diag.Node {
	n := &diag.Node{Pos: pos, Script: value}
	switch value := value.(type) {
	case engine.Bool:
		n.Kind = diag.Bool
		n.Bool = bool(value)
	case engine.String:
		n.Kind = diag.String
		n.Text = string(value)
	case engine.Number:
		n.Kind = diag.Float
		n.Float = float64(value)
		if n.Float == math.Trunc(n.Float) && math.Abs(n.Float) <= engine.MaxWhole {
			n.Kind = diag.Int
			n.Int = int64(value)
		}
	case engine.Table:
		n.Kind = diag.Table
		if value.IsList() {
			n.Kind = diag.List
		}
		for key, item := range value.All() {
			if n.Kind == diag.List {
				n.Items = append(n.Items, valueNode(item, pos))
				continue
			}
			name, isName := key.(engine.String)
			if !isName {
				name = engine.String(engine.AppendJSON(nil, key))
			}
			n.Fields = append(n.Fields, diag.Field{Key: string(name), Pos: pos, Value: valueNode(item, pos)})
		}
	}
	return n
}
