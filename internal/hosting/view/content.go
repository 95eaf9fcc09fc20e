package view

import (
	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
	"github.com/sandboxctl/sandboxctl/internal/ui/render"
)

// Content is a world's rules, as far as any player may know them: no source, and no "extra".
type Content struct {
	Digest  string   `json:"digest"`
	Packs   []Pack   `json:"packs"`
	Console string   `json:"console,omitzero"` // the pack that has it
	Items   []Item   `json:"items"`
	Recipes []Recipe `json:"recipes"`
	Mobs    []Mob    `json:"mobs"`
	Effects []Named  `json:"effects"`
}

// A Pack is one of those that are loaded.
type Pack struct {
	Name        string `json:"name"`
	Version     string `json:"version"`
	Description string `json:"description"`
}

// Named is what every definition has. Only the operator is told where it is.
type Named struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	File string `json:"file,omitzero"` // the pack's name, a slash, and the path within the pack
	Line int    `json:"line,omitzero"`
}

// A Look is how to draw something, with the defaults filled in.
type Look struct {
	Glyph  string `json:"glyph"`
	Color  string `json:"color"`
	Sprite string `json:"sprite,omitzero"` // a data: URL
}

// An Item has only the numbers of its kind.
type Item struct {
	Named
	Look
	Kind        string       `json:"kind"`
	MaxStack    int          `json:"max_stack"`
	Capacity    int          `json:"capacity,omitzero"`
	Damage      int          `json:"damage,omitzero"`
	Defense     int          `json:"defense,omitzero"`
	Heal        int          `json:"heal,omitzero"`
	Hardness    int          `json:"hardness,omitzero"`
	MiningPower int          `json:"mining_power,omitzero"`
	Effects     []ItemEffect `json:"effects,omitzero"`
	Drops       []Drop       `json:"drops,omitzero"`
}

// An ItemEffect is one that an item gives.
type ItemEffect struct {
	Effect   string  `json:"effect"`
	Value    float64 `json:"value"`
	Duration string  `json:"duration"`
}

// A Drop is something that a block or a mob may leave.
type Drop struct {
	Item   string  `json:"item"`
	Count  int     `json:"count"`
	Chance float64 `json:"chance"`
}

// A Recipe makes Count of Output.
type Recipe struct {
	Named
	Inputs  map[string]int `json:"inputs"`
	Output  string         `json:"output"`
	Count   int            `json:"count"`
	Station string         `json:"station,omitzero"`
}

// A Mob is a template.
type Mob struct {
	Named
	Look
	Stats engine.Value `json:"stats"`
	Drops []Drop       `json:"drops,omitzero"`
}

// ContentOf describes packs, with the places of their definitions if that is asked for.
func ContentOf(packs *history.Packs, places bool) *Content {
	c := &Content{Digest: packs.Digest, Console: packs.Console.Pack}
	rules := packs.Rules
	named := func(noun, id, name string) Named {
		n := Named{ID: id, Name: name}
		if places {
			n.File, n.Line = packs.Place(noun, id)
		}
		return n
	}
	for _, source := range packs.Sources {
		c.Packs = append(c.Packs, Pack{source.Name, source.Version.String(), source.Description})
	}
	for _, item := range rules.Items(nil) {
		c.Items = append(c.Items, describeItem(item, named("item", item.ID(), item.Name()), lookOf(packs, "item", item.ID(), item.Look())))
	}
	for _, recipe := range rules.Recipes() {
		station, _ := recipe.Station()
		r := Recipe{named("recipe", recipe.ID(), recipe.Name()), map[string]int{}, recipe.Output().Item().ID(), recipe.Output().Count(), station.ID()}
		for _, input := range recipe.Inputs() {
			r.Inputs[input.Item.ID()] = input.Count
		}
		c.Recipes = append(c.Recipes, r)
	}
	for _, mob := range rules.MobTemplates() {
		stats := engine.NewMob(mob, mob.ID(), engine.Position{}).Describe().Field("stats")
		c.Mobs = append(c.Mobs, Mob{named("mob", mob.ID(), mob.Name()), lookOf(packs, "mob", mob.ID(), mob.Look()), stats, describeDrops(mob.Drops())})
	}
	for _, effect := range rules.Effects() {
		c.Effects = append(c.Effects, named("effect", effect.ID(), effect.Name()))
	}
	return c
}

func lookOf(packs *history.Packs, noun, id string, look engine.Look) Look {
	look = render.FilledLook(id, look, noun == "mob")
	sprite := packs.Sprite(noun, id)
	if sprite != "" {
		sprite = "data:image/png;base64," + sprite
	}
	return Look{look.Glyph, look.Color, sprite}
}

func describeItem(item engine.Item, named Named, look Look) Item {
	drops, _ := item.Drops()
	described := Item{
		Named: named, Look: look, Kind: item.Kind().String(), MaxStack: item.MaxStack(),
		Capacity: item.Capacity(), Damage: item.Damage(), Defense: item.Defense(), Heal: item.Heal(),
		Hardness: item.Hardness(), MiningPower: item.MiningPower(), Drops: describeDrops(drops),
	}
	for _, effect := range item.Effects() {
		described.Effects = append(described.Effects, ItemEffect{effect.Effect.ID(), effect.Value, effect.Duration.String()})
	}
	return described
}

func describeDrops(specs []engine.DropSpec) (drops []Drop) {
	for _, spec := range specs {
		drops = append(drops, Drop{spec.Item, spec.Count.Or(1), spec.Chance.Or(1)})
	}
	return drops
}
