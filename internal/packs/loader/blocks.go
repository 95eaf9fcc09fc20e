package loader

import (
	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/packs/schema"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
)

// This file has the types of the keys of living blocks and of chests' sections.

const sectionsKey = "sections"

var sectionKeys = newTable(schema.Table{Name: "section", Class: "Section", Help: "A named run of a chest's slots."},
	key("name", "What scripts call it, as in { chest, name }.", aText,
		func(d *engine.SectionDef) *string { return &d.Name }).required().shown(),
	key("size", "Its slots.", wholeIn(1, engine.MaxSlots),
		func(d *engine.SectionDef) *int { return &d.Size }).required().shown(),
	key("accepts", `The only item that it takes, or a tag such as "#fuel"; anything by default.`, itemOrTag(idOf("item")),
		func(d *engine.SectionDef) *string { return &d.Accepts }).shown(),
	key("take_only", "Only a script that names the section puts things in it.", aFlag,
		func(d *engine.SectionDef) *bool { return &d.TakeOnly }).shown(),
)

// sectionsCapacity is the capacity of a chest that has sections, and nil for any other item.
func sectionsCapacity(item engine.Table) engine.Value {
	sections, _ := item.Field(sectionsKey).(engine.Table)
	if sections.Size() == 0 {
		return nil
	}
	var slots engine.Number
	for _, value := range sections.All() {
		section, _ := value.(engine.Table)
		size, _ := section.Field("size").(engine.Number)
		slots += size
	}
	return slots
}

// anInverseFlag is a flag whose field holds the opposite.
var anInverseFlag = valueType[bool]{
	Type: aFlag.Type,
	read: func(f *fields, n *diag.Node, what string) (bool, bool) {
		flag, ok := f.asFlag(n, what)
		return !flag, ok
	},
	show: func(opposite bool) engine.Value { return engine.Bool(!opposite) },
}

// anInteraction is a handler of which players are told only that it is there.
var anInteraction = func() valueType[engine.Hook] {
	t := aHandler
	t.ShownAs = schema.Boolean
	t.show = func(engine.Hook) engine.Value { return engine.Bool(true) }
	return t
}()

var (
	someTicks = map[string]any{"type": schema.Integer, "minimum": 1, "maximum": int64(engine.MaxWhole / 2)}
	aTimer    = valueType[engine.TimerSpec]{
		Type: schema.Type{Lua: "integer|integer[]", Keywords: map[string]any{"anyOf": []map[string]any{
			someTicks,
			{"type": schema.Array, "items": someTicks, "minItems": 2, "maxItems": 2},
		}}},
		read: (*fields).asTimer,
	}
)

// asTimer reads N or [min, max].
func (f *fields) asTimer(n *diag.Node, what string) (engine.TimerSpec, bool) {
	ends := n.Items
	if n.Kind == diag.Int || n.Kind == diag.Float {
		ends = []*diag.Node{n, n}
	}
	if len(ends) != 2 {
		f.reject(n, "%s must be a number of ticks, or a list of two, [min, max]", what)
		return engine.TimerSpec{}, false
	}
	var ticks [2]int64
	for i, end := range ends {
		count, ok := f.asWhole(end, what)
		if !ok {
			return engine.TimerSpec{}, false
		}
		if count < 1 {
			f.reject(end, "%s is %d; it must be at least 1 tick", what, count)
			return engine.TimerSpec{}, false
		}
		ticks[i] = int64(count)
	}
	return engine.TimerSpec{Min: ticks[0], Max: ticks[1]}, true
}
