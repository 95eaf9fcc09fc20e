package engine

import "github.com/sandboxctl/sandboxctl/engine/internal/persist"

// A tick's hooks write one entity or block after another. Copying a path of each map for each write would be most
// of their cost, so a tick gathers the writes and makes them in bulk. The gathered writes are as immutable
// as the maps, so savepoints and the drafts that hooks are shown need no care. No published state gathers.
const (
	gatheredThings = 32  // lookups pass these
	gatheredPlaces = 512 // a search makes these first
)

func (w *WorldState) gather() {
	w.entities.byArrival = w.entities.byArrival.Gathering(gatheredThings)
	w.entities.byCell = w.entities.byCell.Gathering(gatheredPlaces)
	w.attachments = w.attachments.Gathering(gatheredThings)
	w.entities.timers.gathering = true
	w.blockTimers.gathering = true
}

func (w *WorldState) stopGathering() {
	w.entities.byArrival = persist.BufferOf(w.entities.byArrival.Map())
	w.entities.byCell = persist.BufferOf(w.entities.byCell.Map())
	w.attachments = persist.BufferOf(w.attachments.Map())
	w.entities.timers = schedule{byPack: w.entities.timers.settled().byPack}
	w.blockTimers = schedule{byPack: w.blockTimers.settled().byPack}
}

// settlePlaces readies the index of places for a search.
func (p *population) settlePlaces() { p.byCell = p.byCell.Settled() }
