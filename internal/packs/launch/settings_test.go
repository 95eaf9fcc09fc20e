package launch_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
)

func TestSetGivesANewWorldSettingsThatItKeeps(t *testing.T) {
	testkit.Enter(t, testkit.Files{
		"mod/pack.toml":        "[settings]\npause_when_empty = false\nmotto = 'none'\nlives = 3\nkit = []\nhit_players = 'teams'",
		"mod/world.toml":       "width = 3\nheight = 1\n[settings]\nlives = 5",
		"mod/scripts/show.lua": `sandbox.request("show", function(ctx) local s = ctx.settings return {s.motto, s.lives, s.kit, s.fair_play, s.hit_players} end)`,
	})
	const show, want = `{"type": "show"}`, `["7",9,[1],true,"all"]`
	const set = "--set motto=7 --set lives=8 --set lives=9 --set kit=[1] --set fair_play=true --set hit_players=all"
	for _, flags := range []string{"--pack mod " + set, "", set} {
		assert.Contains(t, testkit.Run(show, "run --save w.json "+flags+" -").OK(t), want, flags)
	}
	for flags, message := range map[string]string{
		"--save w.json --set lives=1": "w.json: --set is only for a new world, and in this save lives is 9",
		"--pack mod --set live=1":     `unknown setting "live" (did you mean "lives"?)`,
		"--pack mod --set lives=many": `lives must be a number, not "many"`,
		"--set fair_play=yes":         `fair_play must be true or false, not "yes"`,
		"--set pace_hit_ticks=0":      "pace_hit_ticks is 0",
		"--set fair_play":             "give NAME=VALUE",
	} {
		result := testkit.Run("", "run "+flags+" -")
		assert.Equal(t, 2, result.Status, flags)
		assert.Contains(t, result.Stderr, message)
	}
}
