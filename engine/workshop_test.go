package engine_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
)

// A workshop is a world in which a test runs its own code as a hook of the pack "mod".
type workshop struct {
	engine.WorldState
	t    testing.TB
	deed func(tx *engine.Tx) error
}

// newWorkshop returns the yard, which does not pause.
func newWorkshop(t testing.TB, changes ...func(*engine.Content)) *workshop {
	s := &workshop{t: t}
	s.WorldState = yardUnder(s.rules(changes...), running)
	return s
}

func (s *workshop) rules(changes ...func(*engine.Content)) *engine.GameRules {
	return rulesWith(func(c *engine.Content) {
		c.Packs = []engine.PackDef{{Name: "mod"}}
		c.Requests = []engine.RequestDef{{Type: "do", Handle: modHook(func(tx *engine.Tx, _ engine.Call) error { return s.deed(tx) })}}
		for _, change := range changes {
			change(c)
		}
	})
}

// reload moves the world to other rules.
func (s *workshop) reload(changes ...func(*engine.Content)) {
	s.WorldState = reloaded(s.WorldState, s.rules(changes...))
}

// try leaves any follow-ups waiting.
func (s *workshop) try(deed func(tx *engine.Tx) error) (result engine.Result) {
	s.deed = deed
	s.WorldState, result = s.Enqueue(engine.Custom{Name: "do"}).ProcessNextRequest()
	return result
}

func (s *workshop) do(deed func(tx *engine.Tx) error) {
	s.t.Helper()
	require.Nil(s.t, s.try(deed).Rejection)
}

func (s *workshop) play(script string) {
	s.t.Helper()
	s.WorldState = play(s.t, s.WorldState, script)
}

func modHook(run func(tx *engine.Tx, call engine.Call) error) engine.Hook {
	return engine.Hook{Pack: "mod", Run: func(tx *engine.Tx, call engine.Call) (engine.Value, error) { return nil, run(tx, call) }}
}

func withItems(items ...engine.ItemDef) func(*engine.Content) {
	return func(c *engine.Content) { c.Items = append(c.Items, items...) }
}

// errorOf drops a call's result.
func errorOf[T any](_ T, err error) error { return err }
