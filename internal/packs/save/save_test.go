package save_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/packs/save"
)

var packs = []save.Pack{{Name: "a", Files: map[string]string{"items/é.toml": "# <\"\t\u2028>\n"}}}

func smallSave(t testing.TB, packs []save.Pack) (*engine.GameRules, string) {
	rules, err := engine.NewGameRules(engine.Content{})
	require.NoError(t, err)
	world, err := engine.NewWorld(rules, engine.Layout{Width: 3, Height: 2})
	require.NoError(t, err)
	var text strings.Builder
	require.NoError(t, save.Write(&text, packs, world.Submit(engine.Origin{}, engine.Join{Actor: "ada"}, func(engine.Result) {})))
	return rules, text.String()
}

func TestNoFlippedBitOrCutGoesUnnoticed(t *testing.T) {
	_, text := smallSave(t, packs)
	want, err := save.Parse(text)
	require.NoError(t, err)
	require.Equal(t, packs, want.Packs)
	for i := range len(strings.TrimSpace(text)) {
		_, err := save.Parse(text[:i])
		require.Error(t, err, "cut at %d", i)
		for bit := range 8 {
			flipped := []byte(text)
			flipped[i] ^= 1 << bit
			if got, err := save.Parse(string(flipped)); err == nil {
				require.Equal(t, want, got, "byte %d, bit %d", i, bit)
			}
		}
	}
}

func TestAPackNameThatIsNotUTF8IsSaved(t *testing.T) {
	_, text := smallSave(t, []save.Pack{{Name: "caf\xe9"}})
	saved, err := save.Parse(text)
	require.NoError(t, err)
	require.Equal(t, "caf\ufffd", saved.Packs[0].Name)
}

// FuzzParse checks that whatever opens can be saved and opened again as the same world.
func FuzzParse(f *testing.F) {
	rules, text := smallSave(f, packs)
	f.Add(text)
	f.Add(regexp.MustCompile(`[0-9a-f]{64}`).ReplaceAllString(text, "none"))
	f.Fuzz(func(t *testing.T, text string) {
		saved, err := save.Parse(text)
		if err != nil {
			require.Contains(t, err.Error(), "save")
			return
		}
		world, err := engine.LoadWorld(rules, saved.World)
		if err != nil {
			return
		}
		var written strings.Builder
		require.NoError(t, save.Write(&written, saved.Packs, world))
		saved, err = save.Parse(written.String())
		require.NoError(t, err)
		reopened, err := engine.LoadWorld(rules, saved.World)
		require.NoError(t, err)
		require.Equal(t, world.Hash(), reopened.Hash())
	})
}
