package loader

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/text/colors"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
	"github.com/sandboxctl/sandboxctl/scripting"
)

// kindKeys are the keys of an item that only some kinds take.
var kindKeys = map[string][]engine.ItemKind{
	"capacity": {engine.KindChest},
	"damage":   {engine.KindWeapon},
	"defense":  {engine.KindArmor},
	"heal":     {engine.KindConsumable},
	"effects":  {engine.KindConsumable, engine.KindWeapon, engine.KindArmor, engine.KindEquipment},

	"mining_power": {engine.KindWeapon},
	"hardness":     {engine.KindPlaceable, engine.KindChest},
	"drops":        {engine.KindPlaceable},
	"on_place":     {engine.KindPlaceable, engine.KindChest},
	"on_mine":      {engine.KindPlaceable, engine.KindChest},
}

var requiredKindKeys = map[engine.ItemKind][]string{
	engine.KindChest:  {"capacity"},
	engine.KindWeapon: {"damage"},
	engine.KindArmor:  {"defense"},
}

func readItem(f *fields, id string) engine.ItemDef {
	def := engine.ItemDef{
		ID:       id,
		Kind:     read(f, "kind", f.asKind).Or(engine.KindUnknown),
		Name:     f.text("name").Or(""),
		MaxStack: f.whole("max_stack"),
		Look:     f.look(),
		Extra:    f.data("extra"),
	}
	f.require("kind")
	f.require(requiredKindKeys[def.Kind]...)
	f.rejectOtherKindsKeys(def.Kind)
	def.Capacity = f.whole("capacity").Or(0)
	def.Damage = f.whole("damage").Or(0)
	def.Defense = f.whole("defense").Or(0)
	def.Heal = f.whole("heal").Or(0)
	def.Effects = tables(f, "effects", func(entry *fields) engine.EffectSpec {
		spec := entry.effectSpec()
		spec.Duration = read(entry, "duration", entry.asDuration)
		return spec
	})
	def.Hardness = f.whole("hardness").Or(0)
	def.MiningPower = f.whole("mining_power").Or(0)
	drops := tables(f, "drops", readDrop)
	if f.node.Get("drops") != nil {
		def.Drops = engine.Some(drops)
	}
	def.Aliases = f.texts("aliases")
	def.OnUse = f.hook("on_use", scripting.Handler)
	def.OnPlace = f.hook("on_place", scripting.RequestHook)
	def.OnMine = f.hook("on_mine", scripting.RequestHook)
	return def
}

// rejectOtherKindsKeys also silences the engine about those keys when the kind itself is at fault.
func (f *fields) rejectOtherKindsKeys(kind engine.ItemKind) {
	for _, field := range f.node.Fields {
		kinds := kindKeys[field.Key]
		if kinds == nil || slices.Contains(kinds, kind) {
			continue
		}
		f.faulty[field.Value] = true
		if kind != engine.KindUnknown {
			var names []string
			for _, other := range kinds {
				names = append(names, fmt.Sprintf("%q", other))
			}
			f.errorf(field.Pos, "%s is not for the kind %q, only for %s", field.Key, kind, strings.Join(names, ", "))
		}
	}
}

func readRecipe(f *fields, id string) engine.RecipeDef {
	f.require("inputs", "output")
	def := engine.RecipeDef{
		ID:      id,
		Inputs:  map[string]int{},
		Output:  f.text("output").Or(""),
		Count:   f.whole("count"),
		Station: f.text("station").Or(""),
		Name:    f.text("name").Or(""),
		Extra:   f.data("extra"),
	}
	if n := f.take("inputs"); n != nil && len(n.Items) > 0 {
		f.reject(n, "inputs must be a table of counts, as in { wood = 2, gel = 1 }, not a list")
		return def
	}
	for _, input := range f.entries("inputs") {
		def.Inputs[input.Key], _ = f.asWhole(input.Value, "the count of "+input.Key)
	}
	return def
}

func readMob(f *fields, id string) engine.MobDef {
	f.require("max_hp", "attack", "defense", "speed", "reach")
	return engine.MobDef{
		ID: id,
		Stats: engine.EntityStats{
			MaxHP:        f.whole("max_hp").Or(1),
			Attack:       f.whole("attack").Or(0),
			Defense:      f.whole("defense").Or(0),
			Speed:        f.number("speed").Or(0),
			Regeneration: f.number("regeneration").Or(0),
			Reach:        f.number("reach").Or(0),
		},
		Name:   f.text("name").Or(""),
		Look:   f.look(),
		Extra:  f.data("extra"),
		Drops:  tables(f, "drops", readDrop),
		OnTick: f.hook("on_tick", scripting.MobHook),
		OnDie:  f.hook("on_die", scripting.MobHook),
	}
}

func readEffect(f *fields, id string) engine.EffectDef {
	add := f.statTable("add")
	multiply := f.statTable("multiply")
	def := engine.EffectDef{ID: id, Apply: engine.AddThenMultiply(add, multiply), Name: f.text("name").Or(""), Extra: f.data("extra")}
	if apply, given := f.function("apply").Get(); given {
		def.Apply = apply.AsApply(f.label("apply"))
		if len(add)+len(multiply) > 0 {
			f.errorf(f.node.Pos, "give either apply, or add and multiply, not both")
		}
	}
	def.OnAdd = f.hook("on_add", scripting.EffectHook)
	def.OnTick = f.hook("on_tick", scripting.EffectHook)
	def.OnExpire = f.hook("on_expire", scripting.EffectHook)
	return def
}

func (f *fields) statTable(key string) map[string]float64 {
	names := engine.StatNames()
	stats := map[string]float64{}
	for _, entry := range f.entries(key) {
		if !slices.Contains(names[:], entry.Key) {
			f.errorf(entry.Pos, "unknown stat %q%s", entry.Key, suggest.Choices(entry.Key, names[:]))
		}
		stats[entry.Key], _ = f.asNumber(entry.Value, entry.Key)
	}
	return stats
}

func readDrop(f *fields) engine.DropSpec {
	f.require("item")
	return engine.DropSpec{Item: f.text("item").Or(""), Count: f.whole("count"), Chance: f.number("chance")}
}

func (f *fields) texts(key string) (texts []string) {
	for _, item := range f.list(key) {
		text, _ := f.asText(item, "each entry of "+key)
		texts = append(texts, text)
	}
	return texts
}

func (f *fields) effectSpec() engine.EffectSpec {
	f.require("effect")
	return engine.EffectSpec{Effect: f.text("effect").Or(""), Value: f.number("value")}
}

func (f *fields) look() engine.Look {
	f.take(spriteKey) // findSprites reads it
	return engine.Look{Glyph: f.text("glyph").Or(""), Color: read(f, "color", f.asColor).Or("")}
}

func (f *fields) asKind(n *diag.Node, what string) (engine.ItemKind, bool) {
	kind, ok := engine.ParseItemKind(n.Text)
	if f.is(n, what, diag.String) && !ok {
		f.reject(n, "unknown kind %q%s", n.Text, suggest.Choices(n.Text, engine.ItemKindNames()))
	}
	return kind, ok
}

func (f *fields) asDuration(n *diag.Node, what string) (engine.Duration, bool) {
	if n.Kind != diag.String {
		ticks, ok := f.asWhole(n, what)
		return engine.Duration(min(int64(ticks), engine.MaxWhole+1)), ok
	}
	duration, ok := engine.ParseDuration(n.Text)
	if !ok {
		keywords := []string{engine.TillDeath.String(), engine.Permanent.String()}
		f.reject(n, `duration is %q; it must be a number of ticks, "till_death" or "permanent"%s`, n.Text, suggest.Hint(n.Text, slices.Values(keywords)))
	}
	return duration, ok
}

func (f *fields) asColor(n *diag.Node, what string) (string, bool) {
	if !f.is(n, what, diag.String) {
		return "", false
	}
	color, err := colors.Parse(n.Text)
	if err != nil {
		f.reject(n, "color is %v", err)
	}
	return color, err == nil
}
