package worlds_test

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/content"
	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/batch"
	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
	"github.com/sandboxctl/sandboxctl/internal/packs/expect"
	"github.com/sandboxctl/sandboxctl/internal/packs/launch"
	"github.com/sandboxctl/sandboxctl/worlds"
)

// open returns the default world. A warning fails the test as an error does.
func open(t *testing.T, seed engine.Optional[uint64]) engine.WorldState {
	t.Helper()
	s, problems, err := launch.Open(launch.Options{Packs: []string{content.Name}, Seed: seed})
	require.NoError(t, err)
	require.Empty(t, problems)
	return s.World
}

func TestDefaultWorldHasEveryMob(t *testing.T) {
	world := open(t, engine.Optional[uint64]{})
	present := world.MobsNear(world.Spawn(), float64(world.Width()+world.Height()))
	for _, mob := range world.Rules().MobTemplates() {
		assert.Contains(t, present, mob.ID())
	}
}

func TestExamplePlaysAsItSays(t *testing.T) {
	world := open(t, engine.Optional[uint64]{})
	entries := batch.NewReader("example.jsonl", strings.NewReader(worlds.Example), world.Rules())
	var deaths []string
	for {
		entry, err := entries.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		require.NoError(t, err)
		for range entry.Repeat {
			world = world.Submit(engine.Origin{}, entry.Request, func(result engine.Result) {
				require.Nil(t, result.Rejection, "line %d", entry.Line)
				if die, ok := result.Request.(engine.Die); ok {
					deaths = append(deaths, die.Target)
				} else if entry.Expect != nil {
					mismatch := expect.Match(testkit.Object(t, string(entry.Expect)), testkit.Object(t, string(result.AppendJSON(nil))))
					assert.Nil(t, mismatch, "line %d: %v", entry.Line, mismatch)
				}
			})
		}
	}
	assert.Equal(t, []string{"visitor", "zombie1", "bob"}, deaths)
	assert.Zero(t, world.Waiting())
	players := world.Statistics(0).Players
	assert.Equal(t, map[string]int{"coal": 2, "copper_ore": 2, "gel": 3, "stick": 3, "stone_pickaxe": 1, "wood": 2}, players["ada"].Items)
	assert.Equal(t, map[string]int{"apple": 2, "bone": 2, "stone_sword": 1, "wood_armor": 1}, players["bob"].Items)
}
