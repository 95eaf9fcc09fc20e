package loader

import (
	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/packs/schema"
)

// settingsHelp describes the settings that the engine reads. The engine has their defaults, and checks their values.
var settingsHelp = map[string]string{
	"pause_when_empty":   "Requests wait while no player is in the world.",
	"strict_movement":    "Moves between two ticks count together, and none may cross a block.",
	"script_steps":       "The steps that scripts may take for one request.",
	"script_memory":      "The bytes that scripts may allocate for one request.",
	"script_follow_ups":  "The follow-ups that scripts may enqueue for one request.",
	"script_load_steps":  "The steps that scripts may take to load, create or migrate.",
	"script_load_memory": "The bytes that scripts may allocate to load, create or migrate.",
	"script_data":        "The bytes that a pack's ctx.data may hold.",
	"world_memory":       "The bytes that the whole world may hold.",
	"fair_play":          "In a world: the engine keeps players' pace, and nothing reaches through a wall.",
	"hit_players":        "Players may hit each other.",
	"pace_move_ticks":    "The ticks that a player takes to move as far as their speed.",
	"pace_hit_ticks":     "The ticks from one of a player's blows to the next.",
	"pace_mine_ticks":    "The ticks that a player takes to mine a block.",
}

// maxBudgetFactor is how many times its default the engine lets a budget be.
const maxBudgetFactor = 1000

var settingKeys = describeSettings()

func describeSettings() *schema.Table {
	settings := &schema.Table{Name: "settings", Help: "The engine's settings, and any others for scripts to read as ctx.settings.", Open: true}
	for id, standard := range engine.DefaultSettings().All() {
		name := string(id.(engine.String))
		takesAnything := len(engine.CheckSettings(engine.Table{}.With(name, engine.String("")))) == 0
		if takesAnything { // a pack may have a meaning of its own for the name, so it has no type
			settings.Help += "\n" + name + ": " + settingsHelp[name]
			continue
		}
		t := aFlag.with("default", standard).Type
		if budget, ok := standard.(engine.Number); ok {
			t = wholeIn(1, float64(budget)*maxBudgetFactor).with("default", standard).Type
		}
		settings.Keys = append(settings.Keys, schema.Key{Name: name, Help: settingsHelp[name], Type: t})
	}
	return settings
}

func settingsKey[D any](field func(*D) *engine.Table) row[D] {
	t := anyTable
	t.Table = settingKeys
	t.read = (*fields).asSavedData
	return key("settings", settingKeys.Help, t, field)
}
