package view

import (
	"slices"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
	"github.com/sandboxctl/sandboxctl/internal/hosting/settings"
	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
	"github.com/sandboxctl/sandboxctl/internal/packs/schema"
	"github.com/sandboxctl/sandboxctl/internal/ui/render"
)

// Content is a world's rules, as far as any player may know them: no source, and no "extra".
type Content struct {
	Digest  string         `json:"digest"`
	Packs   []Pack         `json:"packs"`
	Console string         `json:"console,omitzero"` // the pack that has it
	Items   []engine.Table `json:"items"`
	Recipes []engine.Table `json:"recipes"`
	Mobs    []engine.Table `json:"mobs"`
	Effects []engine.Table `json:"effects"`
	Conduct Conduct        `json:"conduct"`
}

// Conduct tells a client how a world lets its players act. The times are from one deed to the next.
type Conduct struct {
	FairPlay   bool    `json:"fair_play"`
	HitPlayers bool    `json:"hit_players"`
	TickRate   float64 `json:"tick_rate"` // a second; 0 if time does not pass by itself
	MoveMS     float64 `json:"move_ms"`   // for the distance of the player's speed
	HitMS      float64 `json:"hit_ms"`
	MineMS     float64 `json:"mine_ms"`
}

// ConductOf takes the server's ticks a second. Only fair play ties the pace to them; otherwise it goes by the usual rate.
func ConductOf(world engine.WorldState, tickRate float64) Conduct {
	c := world.Conduct()
	tickMS := 1000.0 / settings.TickRate
	if c.FairPlay && tickRate > 0 {
		tickMS = 1000 / tickRate
	}
	return Conduct{
		FairPlay: c.FairPlay, HitPlayers: c.HitPlayers, TickRate: tickRate,
		MoveMS: tickMS * float64(c.MoveTicks), HitMS: tickMS * float64(c.HitTicks), MineMS: tickMS * float64(c.MineTicks),
	}
}

// A Pack is one of those that are loaded.
type Pack struct {
	Name        string `json:"name"`
	Version     string `json:"version"`
	Description string `json:"description"`
}

// ContentOf describes packs, with the places of their definitions if that is asked for.
func ContentOf(packs *history.Packs, places bool) *Content {
	c := &Content{Digest: packs.Digest, Console: packs.Console.Pack}
	for _, source := range packs.Sources {
		c.Packs = append(c.Packs, Pack{source.Name, source.Version.String(), source.Description})
	}
	c.Items, c.Recipes, c.Mobs, c.Effects = packs.Shown()
	for i, item := range packs.Rules.Items(nil) {
		c.Items[i] = withLook(c.Items[i], packs, "item", item.ID(), item.Look())
	}
	for i, mob := range packs.Rules.MobTemplates() {
		stats := engine.NewMob(mob, mob.ID(), engine.Position{}).Describe().Field("stats")
		c.Mobs[i] = withLook(c.Mobs[i], packs, "mob", mob.ID(), mob.Look()).With("stats", stats)
	}
	if places {
		addPlaces(c.Items, packs, "item")
		addPlaces(c.Recipes, packs, "recipe")
		addPlaces(c.Mobs, packs, "mob")
		addPlaces(c.Effects, packs, "effect")
	}
	return c
}

// withLook adds how to draw something, with the defaults filled in.
func withLook(def engine.Table, packs *history.Packs, noun, id string, look engine.Look) engine.Table {
	look = render.FilledLook(id, look, noun == "mob")
	if sprite := packs.Sprite(noun, id); sprite != "" {
		def = def.With("sprite", engine.String("data:image/png;base64,"+sprite))
	}
	return def.With("glyph", engine.String(look.Glyph)).With("color", engine.String(look.Color))
}

func addPlaces(defs []engine.Table, packs *history.Packs, noun string) {
	for i, def := range defs {
		id := string(def.Field("id").(engine.String))
		file, line := packs.Place(noun, id)
		if file != "" {
			defs[i] = withPlace(def, file, line)
		}
		var overrides []engine.Value
		for _, place := range packs.Overrides(noun, id) {
			overrides = append(overrides, withPlace(engine.Table{}, place.File, place.Line))
		}
		if overrides != nil {
			defs[i] = defs[i].With("overrides", engine.NewList(overrides...))
		}
	}
}

func withPlace(t engine.Table, file string, line int) engine.Table {
	return t.With("file", engine.String(file)).With("line", engine.Number(line))
}

// DefinitionSchemas returns the OpenAPI schemas of the definitions in a [Content], by name.
// They have the keys that the loader shows, and those that [ContentOf] adds.
func DefinitionSchemas() map[string]any {
	text := schema.Type{Base: schema.String}
	override := &schema.Table{Name: "override", Class: "Override", Help: "Where a definition was changed.", Keys: []schema.Key{
		{Name: "file", Type: text, Required: true, Shown: true, Help: "The pack's name, a slash, and the path within it."},
		{Name: "line", Type: schema.Type{Base: schema.Integer}, Required: true, Shown: true, Help: "The line of that file."},
	}}
	overrides := schema.Type{Base: schema.Array, Elem: &schema.Type{Base: schema.Object, Table: override}}
	place := []schema.Key{
		{Name: "id", Type: text, Required: true, Help: "What requests call it."},
		{Name: "file", Type: text, Help: "For the operator: the pack's name, a slash, and the path within it."},
		{Name: "line", Type: schema.Type{Base: schema.Integer}, Help: "For the operator: the line of that file."},
		{Name: "overrides", Type: overrides, Help: "For the operator: the later definitions that changed it, in load order."},
	}
	look := []schema.Key{
		{Name: "glyph", Type: text, Required: true, Help: "One character that stands for it on the map."},
		{Name: "color", Type: text, Required: true, Help: "#rrggbb"},
		{Name: "sprite", Type: text, Help: "A PNG, as a data: URL."},
	}
	stats := []schema.Key{
		{Name: "stats", Type: schema.Type{Base: schema.Object, Elem: &schema.Type{Base: schema.Number}}, Required: true, Help: "Its stats before any effect."},
	}
	with := func(t schema.Table, added ...[]schema.Key) *schema.Table {
		keys := slices.Concat(added...)
		for i := range keys {
			keys[i].Shown = true
		}
		t.Keys = slices.Concat(keys, t.Keys)
		return &t
	}
	t := loader.Tables
	return schema.OpenAPI(with(*t.Item, place, look), with(*t.Recipe, place), with(*t.Mob, place, look, stats), with(*t.Effect, place))
}
