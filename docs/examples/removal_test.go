package examples_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
)

// furnish leaves something of every pack in the world, and on two players who then leave.
const furnish = `
{"type": "join", "actor": "ada", "weapon": "bow", "armor": "ranger_cloak", "cursor": {"item": "shop", "count": 2},
 "inventory": [{"item": "coin", "count": 500}, {"item": "arrow", "count": 9}, {"item": "chest", "slots": [{"item": "wand"}, {"item": "coin"}]}]}
{"type": "join", "actor": "bob", "weapon": "wand", "inventory": [{"item": "coin", "count": 70}, {"item": "mana_dust"}]}
{"type": "place", "actor": "ada", "at": [15, 8]}
{"type": "buy", "actor": "ada", "at": [15, 8], "item": "apple", "count": 3}
{"type": "grant_xp", "target": "ada", "amount": 35}
{"type": "grant_xp", "target": "bob", "amount": 12}
{"type": "leave", "actor": "bob"}
{"type": "spawn", "mob": "wolf", "id": "wolf", "at": [17, 8]}
{"type": "hit", "actor": "ada", "target": "wolf"}
{"type": "tick"}
{"type": "move", "actor": "ada", "at": [16, 7]}
{"type": "leave", "actor": "ada"}
`

// meanwhile changes nothing that belongs to a pack: nobody is in the wolf's sight while time passes.
const meanwhile = `
{"type": "join", "actor": "cy", "at": [0, 0]}
{"type": "tick", "repeat": 20}
{"type": "move", "actor": "cy", "at": [0.5, 0]}
{"type": "join", "actor": "ada"}
{"type": "move", "actor": "ada", "at": [16, 6]}
`

// survey ends by waiting for the shop's timer.
const survey = `
{"type": "join", "actor": "bob"}
{"type": "inspect", "target": "ada"}
{"type": "inspect", "target": "bob"}
{"type": "inspect", "target": "wolf"}
{"type": "inspect", "at": [15, 8]}
{"type": "inspect", "data": "cooldown"}
{"type": "inspect", "data": "experience"}
{"type": "inspect", "data": "hunters"}
{"type": "inspect", "data": "shop"}
{"type": "inspect"}
{"type": "leave", "actor": "ada"}
{"type": "leave", "actor": "bob"}
{"type": "tick", "repeat": 580}
{"type": "inspect", "data": "shop"}
`

// The world that spent a while without a pack must end up the same, byte for byte, as one that never did.
func TestASaveLosesNothingWhileAPackIsAway(t *testing.T) {
	inert := map[string][]string{
		"cooldown":       {"timers: cooldown"},
		"damage_classes": {"arrow (8)", "bow (1)", "wand (2)", "mana_dust (1)"},
		"experience":     {"effects: veteran (2)", "timers: experience"},
		"hunters":        {"mobs: wolf (1)", "timers: hunters"},
		"shop":           {"coin (565)", "shop (2)", "timers: shop (2)"},
	}
	enter(t, nil)
	run := func(batch, flags string) testkit.Outcome { return testkit.Run(batch, "run --json --strict - "+flags) }
	run(furnish, "--world arena.toml --save start.json"+packFlags(examples)).OK(t)
	run(meanwhile, "--world start.json --save kept.json").OK(t)
	want := run(survey, "--save kept.json").OK(t)
	assert.Contains(t, want, `"type":"restock","ok":true`)

	for i, name := range amount(examples, examples[:1]) {
		t.Run(name, func(t *testing.T) {
			save := "--save " + name + ".json"
			without := run(meanwhile, save+" --world start.json"+packFlags(slices.Delete(slices.Clone(examples), i, i+1)))
			without.OK(t)
			for _, kept := range inert[name] {
				assert.Contains(t, without.Stderr, kept)
			}
			back := run(survey, save+packFlags(examples))
			assert.Equal(t, want, back.OK(t))
			assert.NotContains(t, back.Stderr, "warning")
			assert.Equal(t, testkit.ReadFile(t, "kept.json"), testkit.ReadFile(t, name+".json"))
		})
	}
}
