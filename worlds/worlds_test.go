package worlds_test

import (
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/content"
	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/batch"
	"github.com/sandboxctl/sandboxctl/internal/session"
	"github.com/sandboxctl/sandboxctl/worlds"
)

// open returns the default world. A warning fails the test as an error does.
func open(t *testing.T, seed engine.Optional[uint64]) engine.WorldState {
	t.Helper()
	s, problems, err := session.Open(session.Options{Packs: []string{content.Name}, Seed: seed})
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
					got := result.AppendJSON(nil)
					assert.True(t, matches(decode(t, entry.Expect), decode(t, got)), "line %d: got %s", entry.Line, got)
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

func decode(t *testing.T, text []byte) (value any) {
	t.Helper()
	require.NoError(t, json.Unmarshal(text, &value))
	return value
}

// matches compares objects on the keys that want has, and lists item by item.
func matches(want, got any) bool {
	switch want := want.(type) {
	case map[string]any:
		object, ok := got.(map[string]any)
		for key, value := range want {
			ok = ok && matches(value, object[key])
		}
		return ok
	case []any:
		list, ok := got.([]any)
		ok = ok && len(list) == len(want)
		for i, value := range want {
			ok = ok && matches(value, list[i])
		}
		return ok
	}
	return want == got
}
