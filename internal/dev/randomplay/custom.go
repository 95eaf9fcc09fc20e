package randomplay

import (
	"math"
	"slices"
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
)

func (t turn) packRequests() (defs []engine.RequestDef) {
	for _, name := range t.rules.RequestTypes() {
		if def, ok := t.rules.Request(name); ok {
			defs = append(defs, def)
		}
	}
	return defs
}

// custom fills in the fields that a pack's request declares, and an actor.
func (t turn) custom(def engine.RequestDef) engine.Request {
	fields := engine.Table{}.With("actor", engine.String(idOf(t.Generator, t.world.Players())))
	for _, field := range def.Fields.Or(nil) {
		if strings.EqualFold(field.Name, "actor") {
			fields = fields.With("actor", nil)
		}
		if !field.Optional || t.oneIn(2) {
			fields = fields.With(field.Name, t.value(field))
		}
	}
	return engine.Custom{Name: def.Type, Fields: fields}
}

func (t turn) value(field engine.FieldDef) engine.Value {
	switch field.Type {
	case "integer":
		return engine.Number(math.Ceil(t.number(field)))
	case "number":
		return engine.Number(t.number(field))
	case "boolean":
		return engine.Bool(t.oneIn(2))
	case "position":
		at := t.anywhere()
		return engine.NewList(engine.Number(at.X), engine.Number(at.Y))
	case "list":
		return engine.NewList(engine.Number(t.number(field)), engine.Number(t.number(field)))
	case "object", "table":
		return engine.Table{}.With(t.label("key", 3), engine.Number(t.number(field)))
	}
	return engine.String(t.text(field.Name))
}

// number is near the low end of the field's range.
func (t turn) number(field engine.FieldDef) float64 {
	return min(field.Min.Or(0)+float64(t.random.IntN(12))/2, field.Max.Or(math.Inf(1)))
}

// text guesses from a field's name what it refers to.
func (t turn) text(name string) string {
	switch strings.ToLower(name) {
	case "actor", "player":
		return idOf(t.Generator, t.world.Players())
	case "target":
		return t.entityID()
	case "item", "block":
		return idOf(t.Generator, t.rules.Items(nil))
	case "recipe":
		return idOf(t.Generator, t.rules.Recipes())
	case "mob":
		return idOf(t.Generator, t.rules.MobTemplates())
	case "effect":
		return idOf(t.Generator, t.rules.Effects())
	}
	return t.label(name, 4)
}

func (t turn) entityID() string { return idOf(t.Generator, slices.Collect(t.world.Entities())) }
