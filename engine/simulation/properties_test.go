package simulation_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/dev/randomplay"
)

// These tests play the model's game on the engine alone, so they also reach what the model leaves out:
// budgets that run out, a full world, and packs that are taken away.

// A move is one request handled.
type move struct {
	when          string
	enqueued      []engine.Request
	before, after engine.WorldState // before has the enqueued requests
	result        engine.Result
}

// limits are the settings that the games take in turn.
var limits = []map[string]engine.Value{
	{},
	{"script_steps": engine.Number(400), "script_follow_ups": engine.Number(2)},
	{"script_memory": engine.Number(1500)},
	{"world_memory": engine.Number(24_000)},
}

func soloGame(t *testing.T, seed uint64, length int) (start engine.WorldState, moves []move) {
	random := rand.New(rand.NewPCG(seed, 2))
	layout, _ := newWorlds(5*seed, random) // a small one
	for name, value := range limits[seed%uint64(len(limits))] {
		layout.Settings = layout.Settings.With(name, value)
	}
	start, err := engine.NewWorld(newRules(setup{watched: true}), layout)
	require.NoError(t, err)
	w, d := start, director{random: random, play: randomplay.NewModding(seed, packs[:]...)}
	for i := range length {
		m := move{when: fmt.Sprintf("seed %d, move %d", seed, i)}
		if !w.HasRequests() || w.Paused() {
			m.enqueued = append(m.enqueued, d.request(w))
			if random.IntN(5) == 0 {
				m.enqueued = append(m.enqueued, engine.Tick{})
			}
		}
		m.before = enqueueAll(w, m.enqueued)
		w, m.result = m.before.ProcessNextRequest()
		m.after = w
		moves = append(moves, m)
	}
	return start, moves
}

func enqueueAll(w engine.WorldState, requests []engine.Request) engine.WorldState {
	for _, request := range requests {
		w = w.Enqueue(request)
	}
	return w
}

func saveOf(t *testing.T, w engine.WorldState) string {
	save, err := w.MarshalJSON()
	require.NoError(t, err)
	return string(save)
}

func reloadUnder(t *testing.T, rules *engine.GameRules, w engine.WorldState) engine.WorldState {
	loaded, err := engine.LoadWorld(rules, []byte(saveOf(t, w)))
	require.NoError(t, err)
	return loaded
}

func TestPropertiesOfPlayWithPacks(t *testing.T) {
	games, length := uint64(4), 900
	switch {
	case *long:
		games, length = 60, 2500
	case testing.Short():
		length = 300
	}
	seen := tally{}
	for seed := *firstSeed; seed < *firstSeed+games && !t.Failed(); seed++ {
		start, moves := soloGame(t, seed, length)
		for _, m := range moves {
			seen.count([]engine.Result{m.result})
			checkWards(t, m)
		}
		checkSplitRun(t, start, moves)
		for i := 0; i < length; i += 7 {
			checkChanges(t, moves[i])
			checkLazyEntities(t, moves[i])
		}
		for i := 0; i < length; i += 60 {
			checkSecrets(t, moves[i])
			checkWithoutFarm(t, moves[i], seed)
		}
	}
	for _, what := range []string{"script_limit", "world_full", "warded", "follow_up"} {
		assert.Positive(t, seen[what], what)
	}
}

// checkSplitRun plays a game again, through saves that open under rules which are built anew.
func checkSplitRun(t *testing.T, w engine.WorldState, moves []move) {
	rules := []*engine.GameRules{w.Rules(), newRules(setup{watched: true})}
	for i, m := range moves {
		w = enqueueAll(w, m.enqueued)
		if i%25 == 0 || (m.result.FollowUp && i%3 == 0) {
			require.Equal(t, saveOf(t, m.before), saveOf(t, w), m.when) // so the old state has not changed either
			w = reloadUnder(t, rules[i%2], w)
			require.Equal(t, m.before.Bytes(), w.Bytes(), "%s: the size, counted afresh", m.when)
		}
		var result engine.Result
		w, result = w.ProcessNextRequest()
		require.Equal(t, string(m.result.AppendJSON(nil)), string(result.AppendJSON(nil)), m.when)
		require.Equal(t, m.after.Hash(), w.Hash(), m.when)
	}
}

// checkWards looks for anything that got past a guard which refuses it always.
func checkWards(t *testing.T, m move) {
	for y := range m.after.Height() {
		cell := engine.Cell{X: wardedColumn, Y: y}
		was, _ := m.before.Block(cell)
		is, _ := m.after.Block(cell)
		require.Equal(t, was.ID(), is.ID(), "%s: %v", m.when, cell)
	}
	for _, event := range m.result.Events {
		at, _ := event.At.Get()
		_, inChest := m.before.ChestAt(at.Cell())
		require.False(t, event.Name == "damage" && event.Target == wardedPlayer, m.when)
		if (event.Name == "stored" || event.Name == "looted") && inChest && at.X == wardedColumn {
			container := engine.RequestTable(m.result.Request).Field("container").(engine.String)
			_, opened := m.before.Chest(string(container))
			require.False(t, opened, m.when)
		}
	}
}

func checkChanges(t *testing.T, m move) {
	before, after, changes := pictureOf(m.before), pictureOf(m.after), m.after.ChangesSince(m.before)
	if after.Ticks != before.Ticks {
		for _, p := range []picture{before, after} {
			for id, e := range p.Entities {
				e.HP, e.Effects, e.Gauges = 0, nil, nil // which time alone changes
				p.Entities[id] = e
			}
		}
	}
	assert.Subset(t, changes.Blocks, differing(before.Blocks, after.Blocks), m.when)
	assert.Subset(t, changes.Attached, differing(before.Attached, after.Attached), m.when)
	assert.Subset(t, changes.Ground, differing(before.Ground, after.Ground), m.when)
	assert.Subset(t, changes.Chests, differing(before.Chests, after.Chests), m.when)
	assert.Subset(t, changes.Entities, differing(before.Entities, after.Entities), m.when)
	for i, pack := range packs {
		assert.True(t, before.Notes[i] == after.Notes[i] || slices.Contains(changes.Packs, pack), "%s: %s", m.when, pack)
	}
}

func differing[K comparable, V any](a, b map[K]V) []K {
	keys := slices.AppendSeq(slices.AppendSeq([]K{}, maps.Keys(a)), maps.Keys(b))
	return slices.DeleteFunc(keys, func(key K) bool { return reflect.DeepEqual(a[key], b[key]) })
}

// checkSecrets reads the descriptions that players are sent.
// Scripts pay for a description by its size, so a lazy one must know that to the byte.
func checkLazyEntities(t *testing.T, m move) {
	for e := range m.after.Entities() {
		for _, reader := range []engine.Reader{{}, {Pack: "farm"}} {
			var lazy engine.LazyEntity
			whole := reader.Entity(e)
			bytes, byField := lazy.Open(reader, &e)
			require.True(t, byField, m.when)
			require.Equal(t, whole.Bytes(), bytes, "%s: %v", m.when, whole)
			for name, value := range whole.All() {
				require.Equal(t, engine.AppendJSON(nil, value), engine.AppendJSON(nil, lazy.Field(string(name.(engine.String)))), m.when)
			}
		}
	}
}

func checkSecrets(t *testing.T, m move) {
	var shown []engine.Table
	for e := range m.after.Entities() {
		shown = append(shown, e.Describe())
	}
	for placed := range m.after.Chests() {
		shown = append(shown, engine.Reader{}.Attached(placed.Describe(), m.after, placed.Cell))
	}
	for pile := range m.after.Piles() {
		shown = append(shown, pile.Describe())
	}
	for _, table := range shown {
		exact, err := table.MarshalBinary()
		require.NoError(t, err)
		require.NotContains(t, string(exact), randomplay.DataKey, m.when)
	}
}

func checkWithoutFarm(t *testing.T, m move, seed uint64) {
	whole, bare := m.after, newRules(setup{watched: true, withoutFarm: true})
	away := reloadUnder(t, bare, whole)
	require.False(t, away.Unknown().IsEmpty(), m.when)
	back := reloadUnder(t, whole.Rules(), reloadUnder(t, bare, away))
	require.Equal(t, saveOf(t, whole), saveOf(t, back), "%s: the pack was taken out and put back", m.when)

	generator := randomplay.NewModding(seed, packs[:]...)
	for range 20 {
		away = away.Submit(engine.Origin{}, generator.Request(away), func(engine.Result) {})
	}
	again := reloadUnder(t, bare, away)
	require.Equal(t, saveOf(t, away), saveOf(t, again), "%s: played on without the pack", m.when)
	require.Equal(t, []any{away.Hash(), away.Bytes()}, []any{again.Hash(), again.Bytes()}, m.when)
	require.True(t, reloadUnder(t, whole.Rules(), away).Unknown().IsEmpty(), m.when)

	purged := away.PurgeUnknown()
	again = reloadUnder(t, bare, purged)
	require.Equal(t, []any{purged.Hash(), purged.Bytes()}, []any{again.Hash(), again.Bytes()}, "%s: purged", m.when)
	require.True(t, purged.Unknown().IsEmpty(), "%s: purging left %v", m.when, purged.Unknown())
	state, _, _ := strings.Cut(saveOf(t, purged), `"queue":`)
	require.NotContains(t, state, `"farm"`, m.when)
}
