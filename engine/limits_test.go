package engine_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sandboxctl/sandboxctl/engine"
)

func TestNumberLimits(t *testing.T) {
	play(t, yard(`{}`), `
		"type":"join","actor":"a","capacity":4097 => bad_request ~ 4096
		"type":"join","actor":"a","equipment_slots":4097 => bad_request ~ 4096
		"type":"join","actor":"a","max_hp":1000000001 => bad_request ~ 1000000000
		"type":"join","actor":"a","speed":1e999 => bad_request
		"type":"join","actor":"a","hp":9007199254740993 => bad_request ~ 2^53
		"type":"join","actor":"a","capacity":4096,"max_hp":1e9,"hp":1,"regeneration":1e9
		"type":"tick"
		"type":"inspect","target":"a" ~ "hp":1000000000
		"type":"add_effect","target":"a","effect":"might","duration":9007199254740993 => bad_request ~ 2^53
		"type":"add_effect","target":"a","effect":"might","duration":9007199254740992,"value":1e308
		"type":"tick"
		"type":"inspect","target":"a" ~ "duration":9007199254740991
		"type":"inspect","target":"a" ~ "attack":1000000000
		"type":"loot","actor":"a","container":"inventory","index":-9007199254740992 => bad_slot
		"type":"loot","actor":"a","container":"inventory","index":-9007199254740993 => bad_request`)
}

func TestEffectLimits(t *testing.T) {
	w := play(t, yard(`{}`), `"type":"join","actor":"ada","cursor":{"item":"sword"}`)
	for i := range engine.MaxEffects {
		w = play(t, w, fmt.Sprintf(`"type":"add_effect","target":"z","effect":"might","duration":1,"value":%d
			"type":"enchant","target":"ada","effect":"might"`, i))
	}
	play(t, reloaded(w, rules), `
		"type":"add_effect","target":"z","effect":"fury","duration":1 => bad_request ~ 256
		"type":"add_effect","target":"z","effect":"might","duration":2
		"type":"enchant","target":"ada","effect":"might" => bad_request ~ 256`)
}

func TestChestDepthLimit(t *testing.T) {
	join := func(actor string, depth int) string {
		nested := strings.Repeat(`{"item":"crate","slots":[`, depth) + `{"item":"gem"}` + strings.Repeat(`]}`, depth)
		return fmt.Sprintf(`"type":"join","actor":%q,"cursor":%s`, actor, nested)
	}
	w := play(t, yard(`{}`), join("nine", 9)+" => no_room ~ 8 deep\n"+join("eight", 8)+"\n"+join("seven", 7)+`
		"type":"store","actor":"eight","container":"box" => no_room ~ 8 deep
		"type":"store","actor":"eight","container":"box","index":0 => no_room
		"type":"store","actor":"seven","container":"box"`)
	assert.Equal(t, w.Hash(), reloaded(w, rules).Hash())

	cycle := []engine.StackSpec{{Item: "crate"}}
	cycle[0].Slots = cycle
	_, results := submit(w, engine.Join{Actor: "endless", Inventory: engine.Some(cycle)})
	assert.Equal(t, "join:no_room", summary(results))
}

func TestChestStackLimit(t *testing.T) {
	c, spec := content(), layout(`{}`)
	c.Items[2].Capacity = engine.MaxSlots
	full := engine.StackSpec{Item: "crate", Slots: slices.Repeat([]engine.StackSpec{{Item: "gem"}}, engine.MaxSlots-1)}
	spec.Chests[0].Slots = slices.Repeat([]engine.StackSpec{full}, engine.MaxChestStacks/engine.MaxSlots)
	play(t, must(engine.NewWorld(must(engine.NewGameRules(c)), spec)), `
		"type":"join","actor":"ada","cursor":{"item":"wood"}
		"type":"store","actor":"ada","container":"box" => no_room ~ 65536
		"type":"store","actor":"ada","container":"box","index":0`)
}

func TestTheLargestMapSavesSmall(t *testing.T) {
	w := play(t, must(engine.NewWorld(rules, engine.Layout{Width: engine.MaxMapSide, Height: engine.MaxMapSide})), `
		"type":"join","actor":"ada","at":[16383,16382],"cursor":{"item":"wood","count":2}
		"type":"place","actor":"ada","at":[16384,16383] => out_of_bounds
		"type":"place","actor":"ada","at":[16383.9,16383.9]`)
	assert.Less(t, len(saved(w)), 1000)
	assert.Equal(t, "wood", found(reloaded(w, rules).Block(engine.Cell{X: 16383, Y: 16383})).ID())
}
