package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/dev/randomplay"
)

// forge adds tools, a block that takes one, and recipes for gear.
func forge(c *engine.Content) {
	c.Items = append(c.Items,
		engine.ItemDef{ID: "pick", Kind: engine.KindWeapon, Damage: 2, MiningPower: 2},
		engine.ItemDef{ID: "knife", Kind: engine.KindWeapon, Damage: 3},
		engine.ItemDef{ID: "ore", Kind: engine.KindPlaceable, Hardness: 2},
	)
	c.Recipes = append(c.Recipes,
		engine.RecipeDef{ID: "sword", Inputs: counts{"knife": 1, "gem": 1}, Output: "sword"},
		engine.RecipeDef{ID: "knife", Inputs: counts{"gem": 1}, Output: "knife"},
		engine.RecipeDef{ID: "ring", Inputs: counts{"gem": 1}, Output: "ring"},
	)
}

// belongings sums up what ada has: "hand | weapon | equipment | bag", with "-" for an empty slot.
func belongings(w engine.WorldState) string {
	ada := found(w.Player("ada"))
	return fmt.Sprintf("%v | %s | %s | %s", ada.Cursor(), stacksText(ada.Weapon()), stacksText(ada.Equipment()), stacksText(ada.Inventory()))
}

func stacksText(chest engine.Chest) string {
	var words []string
	for index, stack := range chest.Stacks() {
		for len(words) < index {
			words = append(words, "-")
		}
		words = append(words, stack.String())
	}
	return strings.Join(words, ", ")
}

func TestActions(t *testing.T) {
	const (
		gem   = `{"item":"gem"}`
		wood  = `{"item":"wood","count":3}`
		sword = `{"item":"sword"}`
		pick  = `{"item":"pick"}`
	)
	for name, c := range map[string]struct{ join, script, want string }{
		"a tool is drawn for a hard block, with a full bag and a full hand": {
			`"capacity":2,"inventory":[` + pick + `,{"item":"ore"}],"weapon":"sword","cursor":` + wood,
			`"type":"mine","at":[0,1],"best_tool":true`, "3 wood | 1 pick |  | 1 sword, 2 ore"},
		"no tool is drawn for a soft block": {
			`"inventory":[` + pick + `],"weapon":"sword"`,
			`"type":"mine","at":[2,1],"best_tool":true`, "nothing | 1 sword |  | 1 pick, 1 wood"},
		"a tool stays in the bag if mining fails": {
			`"capacity":1,"inventory":[` + pick + `],"weapon":"sword"`,
			`"type":"mine","at":[0,1],"best_tool":true => no_room`, "nothing | 1 sword |  | 1 pick"},
		"false is the plain request": {
			`"inventory":[` + pick + `]`, `"type":"mine","at":[0,1],"best_tool":false => too_hard`, "nothing |  |  | 1 pick"},
		"a weapon replaces a pickaxe": {
			`"cursor":` + sword + `,"weapon":"pick"`,
			`"type":"hit","target":"z","best_tool":true ~ "amount":5`, "nothing | 1 sword |  | 1 pick"},
		"a chosen weapon stays": {
			`"inventory":[` + sword + `],"weapon":"knife"`,
			`"type":"hit","target":"z","best_tool":true ~ "amount":3`, "nothing | 1 knife |  | 1 sword"},
		"held and worn inputs count": {
			`"cursor":` + gem + `,"weapon":"knife"`, `"type":"craft","recipe":"sword","put_away":true`, "nothing | 1 sword |  | "},
		"worn gear is spared while the bag has the like": {
			`"inventory":[{"item":"knife"},` + gem + `],"weapon":"knife"`,
			`"type":"craft","recipe":"sword","put_away":true`, "nothing | 1 sword |  | 1 knife"},
		"worse gear goes in the bag": {
			`"inventory":[` + gem + `],"weapon":"sword"`, `"type":"craft","recipe":"knife","put_away":true`, "nothing | 1 sword |  | 1 knife"},
		"equipment is worn while there is room": {
			`"equipment_slots":1,"inventory":[{"item":"gem","count":2}]`,
			`"type":"craft","recipe":"ring","put_away":true
			"type":"craft","recipe":"ring","put_away":true`, "nothing |  | 1 ring | 1 ring"},
		"a block stays in hand": {
			`"cursor":` + wood, `"type":"craft","recipe":"crate","put_away":true`, "1 crate |  |  | 1 wood"},
		"a craft that fails moves nothing": {
			`"cursor":` + wood + `,"weapon":"knife"`,
			`"type":"craft","recipe":"sword","put_away":true => missing_ingredients ~ needs 1 more gem"`, "3 wood | 1 knife |  | "},
		"gathering takes every pile in reach": {
			`"inventory":[` + wood + `,` + gem + `,` + sword + `],"cursor":` + pick,
			`"type":"drop","index":0
			"type":"drop","index":1,"at":[2,0]
			"type":"drop","index":2,"at":[2,0]
			"type":"pick_up","all":true
			"type":"pick_up","all":true => nothing_here`, "1 pick |  |  | -, 3 wood, 1 sword, 1 gem"},
		"gathering leaves what does not fit": {
			`"capacity":1,"inventory":[{"item":"wood","count":15}],"cursor":` + wood,
			`"type":"drop"
			"type":"pick_up","all":true
			"type":"pick_up","all":true => no_room
			"type":"pick_up"`, "2 wood |  |  | 16 wood"},
		"gear is put on and taken off": {
			`"inventory":[` + sword + `,{"item":"ring"}],"weapon":"pick","cursor":` + wood,
			`"type":"loot","container":"inventory","to":"worn"
			"type":"loot","container":"inventory","index":1,"to":"WORN"
			"type":"loot","container":"weapon","to":"inventory"`, "3 wood |  | 1 ring | 1 pick, -, 1 sword"},
		"only gear is worn": {
			`"cursor":` + wood, `"type":"loot","container":"cursor","to":"worn" => wrong_kind
			"type":"loot","container":"inventory","to":"worn" => empty_slot`, "3 wood |  |  | "},
		"a stack comes to the hand": {
			`"weapon":"pick","cursor":` + wood, `"type":"loot","container":"weapon","to":"cursor"`, "1 pick |  |  | 3 wood"},
		"stacks go to a chest and back": {
			`"inventory":[` + wood + `],"cursor":` + pick,
			`"type":"loot","container":"inventory","to":"box"
			"type":"loot","container":"box","all":true
			"type":"loot","container":"box","all":true => empty_slot`, "1 pick |  |  | -, 30 gem, 3 wood"},
		"what does not fit stays in the chest": {
			`"capacity":1,"inventory":[{"item":"gem","count":31}]`,
			`"type":"loot","container":"box","to":"inventory"
			"type":"loot","container":"box" ~ "amount":29`, "29 gem |  |  | 32 gem"},
		"like stacks merge, others swap, and an empty hand takes": {
			`"inventory":[` + wood + `],"cursor":{"item":"gem","count":5}`,
			`"type":"store","container":"box","index":0,"merge":true ~ "amount":2
			"type":"store","container":"inventory","index":0,"merge":true
			"type":"store","container":"inventory","index":1,"merge":true
			"type":"store","container":"box","index":0,"merge":true`, "32 gem |  |  | 3 gem, 3 wood"},
		"a slot is consumed from": {
			`"hp":1,"inventory":[` + wood + `,{"item":"potion","count":3}],"cursor":` + pick,
			`"type":"consume","index":1
			"type":"consume","index":0 => wrong_kind
			"type":"consume","index":99 => bad_slot
			"type":"consume","to_heal":true`, "1 pick |  |  | 3 wood, 1 potion"},
		"nothing is wasted on the healthy": {
			`"inventory":[{"item":"potion"}]`, `"type":"consume","to_heal":true => not_hurt`, "nothing |  |  | 1 potion"},
		"worn gear is dropped": {
			`"weapon":"pick"`, `"type":"drop","container":"weapon" ~ "dropped"`, "nothing |  |  | "},
	} {
		t.Run(name, func(t *testing.T) {
			l := layout(`{}`)
			l.Map[1], l.Legend['o'] = "o.#.....", "ore"
			w := play(t, must(engine.NewWorld(rulesWith(forge), l)), `"type":"join","actor":"ada","at":[0,0],`+c.join)
			w = play(t, w, strings.ReplaceAll(c.script, `"type"`, `"actor":"ada","type"`))
			assert.Equal(t, c.want, belongings(w))
		})
	}
}

// hooked returns a world whose pack notes each loot, store and hit, and refuses the requests that match.
func hooked(seen *[]string, refused func(engine.Request) bool) engine.WorldState {
	return yardUnder(rulesWith(func(c *engine.Content) {
		c.Packs = []engine.PackDef{{Name: "mod"}}
		for _, kind := range []string{"loot", "store", "hit", "pick_up"} {
			c.Before = append(c.Before, engine.RequestHook{Type: kind, Hook: modHook(func(_ *engine.Tx, call engine.Call) error {
				*seen = append(*seen, engine.RequestTable(call.Request).With("actor", nil).String())
				if refused(call.Request) {
					return &engine.Rejection{Code: engine.Refused, Message: "no"}
				}
				return nil
			})})
		}
	}), `{}`)
}

func TestHooksGetAnActionsPlainSteps(t *testing.T) {
	var seen []string
	play(t, hooked(&seen, func(engine.Request) bool { return false }), `
		"type":"join","actor":"ada","inventory":[{"item":"sword"}]
		"type":"hit","actor":"ada","target":"z","best_tool":true`)
	require.Equal(t, []string{
		`{"container":"inventory","index":0,"type":"loot"}`,
		`{"container":"weapon","index":0,"type":"store"}`,
		`{"target":"z","type":"hit"}`,
	}, seen)
}

func TestAnActionGoesOnWithoutWhatAHookRefuses(t *testing.T) {
	w := play(t, hooked(new([]string), func(request engine.Request) bool {
		store, _ := request.(engine.Store)
		return store.Container == "weapon" || request == engine.PickUp{Actor: "ada", At: engine.Some(at(0, 0))}
	}), `
		"type":"join","actor":"ada","at":[0,0],"inventory":[{"item":"sword"},{"item":"gem"},{"item":"wood"}]
		"type":"hit","actor":"ada","target":"z","best_tool":true ~ "amount":1
		"type":"loot","actor":"ada","container":"inventory","to":"worn" => refused
		"type":"drop","actor":"ada","index":1
		"type":"drop","actor":"ada","index":2,"at":[2,0]
		"type":"pick_up","actor":"ada","all":true
		"type":"pick_up","actor":"ada","all":true => refused`)
	assert.Equal(t, "nothing |  |  | 1 sword, 1 wood", belongings(w))
}

func TestActionsOnRequestsThatAPackReplaces(t *testing.T) {
	echo := engine.Hook{Pack: "mod", Run: func(_ *engine.Tx, call engine.Call) (engine.Value, error) {
		return engine.RequestTable(call.Request), nil
	}}
	replacing := func(defs ...engine.RequestDef) engine.WorldState {
		w := yardUnder(rulesWith(func(c *engine.Content) { c.Packs, c.Requests = []engine.PackDef{{Name: "mod"}}, defs }), `{}`)
		return play(t, w, `"type":"join","actor":"ada","inventory":[{"item":"sword"}]`)
	}
	own := engine.Some([]engine.FieldDef{{Name: "all", Type: "string"}})
	w := play(t, replacing(
		engine.RequestDef{Type: "hit", Handle: echo},
		engine.RequestDef{Type: "drop", Handle: echo},
		engine.RequestDef{Type: "pick_up", Handle: echo, Fields: own},
	), `
		"type":"drop","actor":"ada","index":7 ~ "output":{"actor":"ada","index":7,"type":"drop"}
		"type":"pick_up","actor":"ada","all":"mine" ~ "all":"mine"
		"type":"hit","actor":"ada","target":"z","best_tool":true ~ "output":{"actor":"ada","target":"z","type":"hit"}`)
	assert.Equal(t, "nothing | 1 sword |  | ", belongings(w))

	play(t, replacing(engine.RequestDef{Type: "loot", Handle: echo, Operator: true}),
		`"type":"drop","actor":"ada","index":0 => refused ~ for the operator`)
}

func TestAnActionWaitsInASave(t *testing.T) {
	w := play(t, yard(`{}`), `
		"type":"join","actor":"ada","inventory":[{"item":"sword"}]
		"type":"leave","actor":"ada"`)
	w = w.Enqueue(parse(`{"type":"loot","actor":"ada","container":"inventory","to":"worn"}`))
	again := reloaded(w, rules)
	require.Equal(t, w.Hash(), again.Hash())
	assert.Equal(t, "nothing | 1 sword |  | ", belongings(play(t, again, `"type":"join","actor":"ada"`)))
}

func TestASlowPlayerStepsToTheNextCell(t *testing.T) {
	const script = `
		"type":"join","actor":"ada","at":[0,0],"speed":0.1
		"type":"move","actor":"ada","at":[2,0],"one_cell":true => too_far
		"type":"move","actor":"ada","at":[0,1],"one_cell":true`
	assert.Equal(t, at(0, 1), found(play(t, yard(`{}`), script).Player("ada")).Position())
	assert.InDelta(t, 0.1, found(play(t, yard(`{"strict_movement":true}`), script).Player("ada")).Position().Y, 1e-9)
}

// Hooks see each step, so the steps of an action that succeeds can be sent one by one, and must give the same world.
func TestAnActionIsItsStepsOrNothing(t *testing.T) {
	done := counts{}
	for seed := range uint64(6) {
		under := rulesWith(func(c *engine.Content) {
			forge(c)
			c.Packs = []engine.PackDef{{Name: "mod"}}
			for _, kind := range []string{"consume", "craft", "drop", "hit", "loot", "mine", "move", "pick_up", "store"} {
				c.After = append(c.After, engine.RequestHook{Type: kind, Hook: modHook(func(tx *engine.Tx, call engine.Call) error {
					tx.Emit(engine.Table{}.With("request", engine.RequestTable(call.Request)))
					return nil
				})})
			}
		})
		w, generator := yardUnder(under, fmt.Sprintf(`{"fair_play":%t}`, seed%2 == 0)), randomplay.New(seed).WithActions()
		for range 1500 {
			before, request := w, generator.Request(w)
			var results []engine.Result
			w, results = submit(w, request)
			action, isAction := request.(engine.Action)
			if !isAction || before.Paused() {
				continue
			}
			text := engine.RequestTable(action).String()
			if !results[0].OK() {
				require.Equal(t, before.Hash(), w.Hash(), text)
				continue
			}
			require.Equal(t, w.Hash(), reloaded(w, under).Hash(), text)
			// These can do what no plain request does: add to one slot, and finish a slow step within the pace.
			if action.Type() == "store" || (action.Type() == "move" && w.Conduct().FairPlay) || strings.Contains(text, `"container":"box"`) {
				continue
			}
			for _, event := range results[0].Events {
				step, isStep := event.Data.Field("request").(engine.Table)
				if isStep {
					before = before.Enqueue(must(under.RequestFromTable(step)))
				}
			}
			before, _ = before.ProcessAll()
			require.Equal(t, saved(before), saved(w), text)
			done[action.Type()]++
		}
	}
	assert.Len(t, done, 8, "%v", done)
}
