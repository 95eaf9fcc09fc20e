package cli_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
)

func TestCheckAndTestTakeThePackThatTheyAreIn(t *testing.T) {
	testkit.Enter(t, testkit.Files{"bare/items/a.toml": "[a]\nkind = 'material'", "other/scripts/build.sh": ""})
	testkit.Run("", "new mine").OK(t)
	testkit.Run("", "run --save s.json -").OK(t)
	t.Chdir("mine")
	assert.Contains(t, testkit.Run("", "check").OK(t), "in base, mine\n")
	assert.Contains(t, testkit.Run("", "test").OK(t), "1 passed")
	assert.Contains(t, testkit.Run("", "check --save ../s.json").OK(t), "in base\n")
	t.Chdir("../bare")
	assert.Contains(t, testkit.Run("", "check").OK(t), "in bare\n")
	t.Chdir("../other")
	assert.Contains(t, testkit.Run("", "check").OK(t), "in base\n")
}

func TestCheckHintsAtCommonSlips(t *testing.T) {
	testkit.Enter(t, testkit.Files{
		"p/items/a.toml":   "[stone]\noverride = true\n[x]\nkind = 'material'",
		"p/recipes/a.toml": "[r]\ninputs = ['x']\noutput = 'x'",
		"p/scripts/a.lua":  "if 1 != 2 then end",
		"p/scripts/b.lua":  "if true && true then end",
		"p/scripts/c.lua":  `print("a", 1)`,
	})
	got := testkit.Run("", "check p")
	for _, want := range []string{
		`a.toml:1: there is no earlier item "stone" to change; if another pack defines it, add that pack to depends in pack.toml`,
		"a.toml:2: r: inputs must be a table of counts, as in { wood = 2, gel = 1 }, not a list",
		"a.lua:1: invalid token near '!' (Lua writes != as ~=, and ! as not)",
		"b.lua:1: invalid token near '&' (Lua writes && as and;",
		"4 errors in p",
	} {
		assert.Contains(t, got.Stdout, want)
	}
	assert.Contains(t, got.Stderr, "c.lua:1: a  1\n")
}

func TestRunSaysWhereASaveOrAFolderGoes(t *testing.T) {
	testkit.Enter(t, testkit.Files{"p/pack.toml": ""})
	testkit.Run("", "run --pack p --save s.json -").OK(t)
	testkit.Run("", "run s.json").Refused(t, "s.json: is a save, not a batch; a save goes after --save")
	testkit.Run("", "run p").Refused(t, "p: is a folder, not a batch; a pack goes after --pack")
}

func TestPlayNamesTheFlagForWhatIsNoFileOfTheGames(t *testing.T) {
	testkit.Enter(t, testkit.Files{"mine/pack.toml": ""})
	testkit.Run("", "run --save s.json -").OK(t)
	testkit.Run("", "play rogue").Refused(t, "--game rogue")
	testkit.Run("", "play mine").Refused(t, "--pack")
	testkit.Run("", "play --game rogue s.json").Refused(t, "--save")
}
