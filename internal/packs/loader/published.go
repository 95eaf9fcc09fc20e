package loader

import (
	"slices"
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/packs/schema"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
)

// Tables describes the tables that packs write. Those within them are reached through their keys.
var Tables = struct {
	Item, Recipe, Mob, Effect, Stat    *schema.Table // definitions, in TOML or Lua
	Pack, World                        *schema.Table // whole TOML files
	Request, Console, Key, Enchantment *schema.Table // for scripts
}{
	&itemKeys.Table, &recipeKeys.Table, &mobKeys.Table, &effectKeys.Table, &statKeys.Table,
	&manifestKeys.Table, &worldKeys.Table,
	&requestKeys.Table, &consoleKeys.Table, &bindingKeys.Table, &enchantmentKeys.Table,
}

// Shown returns the ID and the shown keys of each definition, in order of ID.
func (s *Set) Shown() (items, recipes, mobs, effects []engine.Table) {
	return showAll(itemKeys, s.content.Items, func(d *engine.ItemDef) string { return d.ID }),
		showAll(recipeKeys, s.content.Recipes, func(d *engine.RecipeDef) string { return d.ID }),
		showAll(mobKeys, s.content.Mobs, func(d *engine.MobDef) string { return d.ID }),
		showAll(effectKeys, s.content.Effects, func(d *engine.EffectDef) string { return d.ID })
}

func showAll[D any](t *table[D], defs []D, id func(*D) string) []engine.Table {
	shown := make([]engine.Table, len(defs))
	for i := range defs {
		shown[i] = t.show(&defs[i], engine.Table{}.With("id", engine.String(id(&defs[i]))))
	}
	return shown
}

// publishedRules returns what scripts see as sandbox.rules: the definitions so far.
func (b *builder) publishedRules() (rules engine.Table) {
	if len(b.items.unpublished)+len(b.mobs.unpublished) > 0 {
		b.publishTags()
	}
	rules = rules.With(tagsKey, b.tags)
	for _, r := range b.registries() {
		slices.Sort(r.unpublished)
		for _, id := range slices.Compact(r.unpublished) {
			r.published = r.published.With(id, r.publish(r.byID[id]))
		}
		r.unpublished = nil
		rules = rules.With(r.folder(), r.published)
	}
	return rules
}

// publish returns a definition's data with its ID and the defaults filled in, and choices in lower
// case. Its faults are reported when it is read for the engine.
func (r *registry) publish(def *definition) engine.Value {
	if def == nil {
		return nil
	}
	var data engine.Table
	for _, field := range def.node.Fields {
		if field.Value.Kind != diag.Function {
			data = data.With(field.Key, plainValue(field.Value))
		} else if field.Key == "on_interact" { // so that a console knows what to send
			data = data.With(field.Key, engine.Bool(true))
		}
	}
	data = data.With("id", engine.String(def.id))
	for i := range r.table.Keys {
		switch k := &r.table.Keys[i]; {
		case k.Default != nil && data.Field(k.Name) == nil:
			data = data.With(k.Name, k.Default(data))
		case k.Type.Choices != nil && (k.Required || data.Field(k.Name) != nil):
			choice, _ := data.Field(k.Name).(engine.String)
			data = data.With(k.Name, engine.String(strings.ToLower(string(choice))))
		}
	}
	return data
}
