package access

// A BuiltIn describes one of the engine's own requests.
type BuiltIn struct {
	Help     string
	Fields   string // name:type, or name?:type if optional, with spaces between
	Operator bool
}

// BuiltIns are all of them, by type.
var BuiltIns = map[string]BuiltIn{
	"add_effect": {`Give a player or a mob an effect, for some ticks, "till_death" or "permanent"`, "target:string effect:string duration:duration value?:number", true},
	"consume":    {"Use up one consumable from the cursor", "actor:string", false},
	"craft":      {"Turn a recipe's inputs from the inventory into its output on the cursor", "actor:string recipe:string", false},
	"die":        {"Remove a mob and leave its drops, or send a player to their respawn position", "target:string", true},
	"drop":       {"Put the cursor's stack on the ground", "actor:string at?:position", false},
	"enchant":    {"Add a lasting effect to the gear on a player's cursor", "target:string effect:string value?:number", true},
	"hit":        {"Attack a player or a mob within reach", "actor:string target:string", false},
	"inspect": {"Describe an entity, a chest, a cell, a pack's data, a player's view or the world",
		"target?:string at?:position data?:string view?:string", false},
	"join": {"Bring a player into the world, or back; the fields after actor are for the operator",
		"actor:string name?:string at?:position respawn?:position hp?:integer max_hp?:integer speed?:number " +
			"regeneration?:number reach?:number capacity?:integer equipment_slots?:integer inventory?:list " +
			"cursor?:object weapon?:string armor?:string equipment?:list", false},
	"leave":   {"Take a player out of the world, which keeps their record", "actor:string", false},
	"loot":    {"Move the stack in a container's slot to the empty cursor", "actor:string container:string index?:integer", false},
	"mine":    {"Move a block within reach, or its drops, into the inventory", "actor:string at:position", false},
	"move":    {"Go to an empty cell no farther away than the actor's speed", "actor:string at:position", false},
	"pick_up": {"Move the top stack of a pile on the ground to the empty cursor", "actor:string at?:position", false},
	"place":   {"Fill an empty cell within reach with a block from the cursor", "actor:string at:position id?:string", false},
	"spawn":   {"Make a mob", "mob:string id:string at:position", true},
	"store":   {"Add the cursor's stack to a container, or swap it with one slot", "actor:string container:string index?:integer", false},
	"tick":    {"Advance time by one tick", "", true},
	"use":     {"Run the on_use hook of the item on the cursor", "actor:string target?:string at?:position", false},
}
