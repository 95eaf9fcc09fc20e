package simulation_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/dev/randomplay"
)

// A game is the engine and the model, playing side by side.
type game struct {
	t        *testing.T
	random   *rand.Rand
	director director
	archive  *archive
	seen     tally

	when  string
	state engine.WorldState
	model *world
}

func play(t *testing.T, seed uint64, steps int, seen tally) {
	random := rand.New(rand.NewPCG(seed, 1))
	layout, model := newWorlds(seed, random)
	state, err := engine.NewWorld(newRules(setupOf(seed)), layout)
	require.NoError(t, err)
	g := game{
		t: t, random: random, director: director{random: random, play: randomplay.NewModding(seed, packs[:]...)},
		archive: openArchive(t), seen: seen, state: state, model: model,
	}
	defer g.archive.close()

	for step := range steps {
		g.when = fmt.Sprintf("seed %d, step %d", seed, step)
		g.advance()
		// Most stretches are seldom looked at, as looking may bring up to date what the engine has put off.
		if !t.Failed() && (step%200 < 40 || g.oneIn(10) || step == steps-1) {
			assertShows(t, g.model.picture(), g.state, g.when)
		}
		switch {
		case t.Failed():
			return
		case g.oneIn(40):
			g.remember()
		case g.oneIn(150):
			g.reload()
		case g.oneIn(400) && len(g.archive.memories) > 0:
			old := pick(random, g.archive.memories...)
			g.state, g.model = old.state, old.model.copy()
		}
	}
}

func (g *game) oneIn(n int) bool { return g.random.IntN(n) == 0 }

// advance sends requests by one of the ways that the engine offers.
func (g *game) advance() {
	var results []engine.Result
	report := func(r engine.Result) { results = append(results, r) }
	switch roll := g.random.IntN(20); {
	case roll < 7:
		request := g.director.request(g.state)
		g.state = g.state.Submit(engine.Origin{}, request, report)
		assertSubmitted(g.t, g.model, request, results, g.when)
	case roll < 12:
		request := g.director.request(g.state)
		g.state = g.state.SubmitNow(engine.Origin{}, request, report)
		if g.model.paused() && !passesPause(request) {
			require.Len(g.t, results, 1, g.when)
			require.Equal(g.t, engine.Paused, results[0].Code(), g.when)
		} else {
			g.model.queue = slices.Insert(g.model.queue, 0, waiting{request: request})
			assertDrained(g.t, g.model, results, g.when)
		}
	case roll < 13:
		g.enqueue(g.random.IntN(6))
		g.state, results = g.state.ProcessAll()
		assertDrained(g.t, g.model, results, g.when)
	default:
		g.enqueue(g.random.IntN(3))
		var result engine.Result
		g.state, result = g.state.ProcessNextRequest()
		report(result)
		assertHandled(g.t, g.model, result, g.when)
	}
	g.seen.count(results)
}

func (g *game) enqueue(count int) {
	for range count {
		request := g.director.request(g.state)
		g.state, g.model.queue = g.state.Enqueue(request), append(g.model.queue, waiting{request: request})
	}
}

func (g *game) save() []byte {
	save, err := g.state.MarshalJSON()
	require.NoError(g.t, err, g.when)
	return save
}

func (g *game) remember() {
	m := memory{when: g.when, state: g.state, model: g.model.copy()}
	if g.oneIn(2) {
		m.hash, m.save = g.state.Hash(), string(g.save())
	}
	g.archive.keep(m, g.random)
}

// reload plays on from a save. The model knows nothing of it.
func (g *game) reload() {
	save := g.save()
	require.Equal(g.t, strconv.FormatUint(g.model.random, 10), decode(save).(object)["random"], "%s: the random generator", g.when)
	loaded, err := engine.LoadWorld(g.state.Rules(), save)
	require.NoError(g.t, err, g.when)
	require.Equal(g.t, g.state.Hash(), loaded.Hash(), g.when)
	g.state = loaded
}
