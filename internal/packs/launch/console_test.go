package launch_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/content"
	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
	"github.com/sandboxctl/sandboxctl/internal/packs/launch"
)

func openSound(t *testing.T, options launch.Options) *launch.Game {
	t.Helper()
	game, problems, err := launch.Open(options)
	require.NoError(t, err)
	require.Empty(t, problems)
	return game
}

func saved(t *testing.T, game *launch.Game) string {
	t.Helper()
	var text strings.Builder
	require.NoError(t, game.Save(&text))
	return text.String()
}

func TestTheBuiltInGamePlaysTheSameWithoutItsConsole(t *testing.T) {
	testkit.Enter(t, nil)
	play := func(noConsole bool) (results []string, save string) {
		game := openSound(t, launch.Options{NoConsole: noConsole})
		require.Equal(t, noConsole, game.Packs.Console.Pack == "")
		for _, line := range []string{`{"type":"join","actor":"ada","at":[24,12]}`, `{"type":"mob_wake"}`} {
			request, err := game.World.Rules().ParseRequest([]byte(line))
			require.NoError(t, err)
			game.World = game.World.Enqueue(request)
		}
		for range 100 {
			var outcomes []engine.Result
			game.World, outcomes = game.World.Enqueue(engine.Tick{}).ProcessAll()
			for _, outcome := range outcomes {
				results = append(results, string(engine.AppendJSON(nil, outcome.Describe())))
			}
		}
		return results, saved(t, game)
	}
	wantResults, wantSave := play(false)
	results, save := play(true)
	assert.Contains(t, strings.Join(results, ""), "mob_turn")
	assert.Equal(t, wantResults, results)
	assert.Equal(t, wantSave, save)
}

func TestOnlyTheBuiltInPackAloneLosesItsConsole(t *testing.T) {
	testkit.Enter(t, testkit.Files{"mod/pack.toml": `depends = ["base"]`})
	require.NoError(t, os.CopyFS("copy", content.FS))
	save := saved(t, openSound(t, launch.Options{}))
	testkit.Write(t, testkit.Files{"same.json": save})
	testkit.Write(t, testkit.Files{"copy/lib/more.lua": "return 1"})
	testkit.Write(t, testkit.Files{"edited.json": saved(t, openSound(t, launch.Options{Packs: []string{"copy"}}))})
	for _, c := range []struct{ packs, world, console string }{
		{"base", "", ""}, {"", "same.json", ""}, {"mod", "", "base"}, {"copy", "", "base"}, {"", "edited.json", "base"},
	} {
		game := openSound(t, launch.Options{Packs: strings.Fields(c.packs), World: c.world, NoConsole: true})
		assert.Equal(t, c.console, game.Packs.Console.Pack, c)
	}
}
