package simulation_test

import (
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sandboxctl/sandboxctl/engine"
)

// A memory is an old state with what it showed at the time.
type memory struct {
	when  string
	state engine.WorldState
	model *world // a copy, which nobody changes

	// Half of the memories have neither, so that the readers are the first to fill the state's caches.
	hash, save string
}

func (m memory) reread(t *testing.T) {
	when := "re-reading " + m.when
	hash := m.state.Hash()
	assertShows(t, m.model.picture(), m.state, when)
	save, err := m.state.MarshalJSON()
	assert.NoError(t, err, when)
	if m.hash != "" {
		assert.Equal(t, m.hash, hash, when)
		assert.Equal(t, m.save, string(save), when)
	}
	if loaded, err := engine.LoadWorld(m.state.Rules(), save); assert.NoError(t, err, when) {
		assert.Equal(t, loaded.Hash(), hash, "%s: the hash, worked out afresh", when)
	}

	// Playing on from here must not disturb the game, which shares most of this state.
	state, model := m.state, m.model.copy()
	for _, request := range []engine.Request{engine.Join{Actor: "visitor"}, engine.Tick{}} {
		var results []engine.Result
		state = state.Submit(engine.Origin{}, request, func(r engine.Result) { results = append(results, r) })
		if !assertSubmitted(t, model, request, results, when) {
			return
		}
	}
	assertShows(t, model.picture(), state, when+", played on")
}

// An archive keeps old states, and has other goroutines re-read them while play goes on.
type archive struct {
	memories []memory
	toRead   chan memory
	readers  sync.WaitGroup
}

const (
	readerCount  = 2
	memoriesKept = 24
)

func openArchive(t *testing.T) *archive {
	a := &archive{toRead: make(chan memory, 2*readerCount)}
	for range readerCount {
		a.readers.Go(func() {
			for m := range a.toRead {
				if !t.Failed() {
					m.reread(t)
				}
			}
		})
	}
	return a
}

// keep has the new memory re-read at once, as the game shares most with it, and an older one too.
func (a *archive) keep(m memory, random *rand.Rand) {
	if len(a.memories) < memoriesKept {
		a.memories = append(a.memories, m)
	} else {
		a.memories[random.IntN(memoriesKept)] = m
	}
	a.toRead <- m
	a.toRead <- pick(random, a.memories...)
}

// close re-reads everything once more, and waits for the readers.
func (a *archive) close() {
	for _, m := range a.memories {
		a.toRead <- m
	}
	close(a.toRead)
	a.readers.Wait()
}
