package randomplay_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/dev/randomplay"
)

func TestSeedDecidesPlayEvenWithNoContent(t *testing.T) {
	rules, err := engine.NewGameRules(engine.Content{})
	require.NoError(t, err)
	play := func(generator *randomplay.Generator) string {
		w, err := engine.NewWorld(rules, engine.Layout{Width: 2, Height: 1})
		require.NoError(t, err)
		for range 1000 {
			request := generator.Request(w)
			_, err := rules.ParseRequest([]byte(engine.RequestTable(request).String()))
			require.NoError(t, err)
			w = w.Submit(engine.Origin{}, request, func(engine.Result) {})
		}
		return w.Hash()
	}
	require.Equal(t, play(randomplay.New(1)), play(randomplay.New(1)))
	require.NotEqual(t, play(randomplay.New(1)), play(randomplay.New(2)))
	require.Equal(t, play(randomplay.NewModding(1)), play(randomplay.NewModding(1)))
	require.NotEqual(t, play(randomplay.New(1)), play(randomplay.NewModding(1)))
}
