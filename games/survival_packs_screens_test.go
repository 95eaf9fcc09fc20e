package games_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
)

// packsSee plays as ada, after a batch in packsYard, and returns the screens. No script may fail to draw.
func packsSee(t *testing.T, packs, batch string, lines ...string) string {
	t.Helper()
	testkit.Enter(t, testkit.Files{"yard.toml": packsYard, "clubs/items/club.toml": `club = { kind = "weapon", damage = 1 }`})
	testkit.Run(batch, "run --strict - --world yard.toml --save w.json"+packsFlags(strings.Fields(packs))).OK(t)
	played := testkit.Run(strings.Join(lines, "\n"), "play --save w.json --player ada")
	assert.NotRegexp(t, `\.lua|cannot be shown`, played.OK(t)+played.Stderr)
	return played.Stdout
}

func TestSurvivalDrawsEveryHUD(t *testing.T) {
	screen := packsSee(t, "survival", `
		{"type": "join", "actor": "ada", "reach": 9, "cursor": {"item": "claim_post"}}
		{"type": "place", "actor": "ada", "at": [4, 1]}
		{"type": "spawn", "mob": "wyrm", "id": "wyrm", "at": [23, 0]}`)
	for _, hud := range []string{"Food", "Wyrm", "Your land", "5 coins", "Day 1", "Level 0", "Fell a tree"} {
		assert.Contains(t, screen, hud)
	}
}

func TestSurvivalDrawsEveryDialog(t *testing.T) {
	const click = `:{"type": "interact", "at": [4, 1]}`
	const place = `{"type": "place", "actor": "ada", "at": [4, 1]}`
	for name, c := range map[string]struct {
		packs, batch string
		lines, want  []string
	}{
		"furnace": {
			"machines", `{"type": "join", "actor": "ada", "cursor": {"item": "furnace"}, "inventory": [{"item": "iron_ore", "count": 2}, {"item": "coal"}]}` + place,
			[]string{click, "down down down enter", "enter"},
			[]string{"Put in ore", "Smelt 2 Iron Ore", "It needs coal or wood", "░"},
		},
		"grindstone": {
			"tools", `{"type": "join", "actor": "ada", "cursor": {"item": "grindstone"}, "weapon": "stone_sword"}` + place,
			[]string{click, ":Sting"},
			[]string{"120/120", "Mend with 1 Stone", "Sting"},
		},
		"grindstone with no tool": {
			"tools", `{"type": "join", "actor": "ada", "cursor": {"item": "grindstone"}}` + place,
			[]string{click},
			[]string{"Wield a tool"},
		},
		"grindstone with a tool that has no recipe": {
			"tools clubs", `{"type": "join", "actor": "ada", "cursor": {"item": "grindstone"}, "weapon": "club"}` + place,
			[]string{click},
			[]string{"It cannot be mended", "Name"},
		},
		"stall": {
			"shops", `{"type": "join", "actor": "ada", "cursor": {"item": "stall"}, "inventory": [{"item": "bone"}]}` + place,
			[]string{click, "enter"},
			[]string{"You have 5 coins", "Life Crystal", "Bone", "You have 2 coins"},
		},
		"book": {
			"quests", `{"type": "join", "actor": "ada", "cursor": {"item": "workbench"}}` + place,
			[]string{"b"},
			[]string{"done", "Mine stone 0/12"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			screens := packsSee(t, c.packs, c.batch, c.lines...)
			for _, want := range c.want {
				assert.Contains(t, screens, want)
			}
		})
	}
}

func TestSurvivalInATerminal(t *testing.T) {
	t.Run("the recipes stay open after a plain block", func(t *testing.T) {
		screens := packsSee(t, "trees", `{"type": "join", "actor": "ada", "inventory": [{"item": "oak_log", "count": 2}]}`, "c enter enter")
		assert.Regexp(t, `(?s)(You craft \d+ Wood.*){2}`, screens)
		assert.Contains(t, screens[strings.LastIndex(screens, "┌"):], "Craft 1/")
	})
	t.Run("a bed is not where a player began", func(t *testing.T) {
		screens := packsSee(t, "beds", `{"type": "join", "actor": "ada", "cursor": {"item": "bed"}}`, "p", `:{"type": "die", "target": "ada"}`)
		assert.Contains(t, screens, "You die, and wake with all your things.")
	})
}
