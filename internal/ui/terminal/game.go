// Package terminal runs a console for a person: full screen in a terminal, or as plain text through pipes.
package terminal

import (
	"errors"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
	"github.com/sandboxctl/sandboxctl/internal/ui/console"
)

// A Game is a console with the world behind it, in this process or on a server.
type Game interface {
	// Handle takes one input, whose State and Events the game fills in.
	Handle(console.Input) (*console.Frame, error)
	// Tick lets one tick pass, for a frame that has a TickRate.
	Tick()
	// Undo takes back the last input that changed the world, or says why not.
	Undo() error
	// Changed receives when somebody else has changed the world. It may be nil.
	Changed() <-chan struct{}
}

const (
	maxRequests = 1_000_000
	maxUndos    = 10_000
)

// A Local is a game in this process, played as its operator.
type Local struct {
	seat    console.Seat
	now     moment
	past    []moment
	changed bool           // by the input that is being handled
	events  []engine.Event // of the ticks since the last input
}

// A moment is all that undo restores. States share what they have in common, so keeping one costs little.
type moment struct {
	world engine.WorldState
	state engine.Table
}

// NewLocal seats a player at a world.
func NewLocal(c *loader.Console, world engine.WorldState, player string) *Local {
	g := &Local{now: moment{world: world}}
	g.seat = console.Seat{Console: c, Table: g, Player: player, Operator: true, MaxRequests: maxRequests}
	return g
}

// World returns the world as it is now.
func (g *Local) World() engine.WorldState { return g.now.world }

// Submit implements console.Table. As on a server, a paused world rejects what would have to wait.
func (g *Local) Submit(envelope *engine.Envelope) (results []engine.Result, err error) {
	request, err := g.now.world.Rules().OpenEnvelope(envelope)
	if err != nil {
		return nil, err
	}
	before := g.now.world
	g.now.world = before.SubmitNow(engine.Origin{}, request, func(result engine.Result) { results = append(results, result) })
	g.changed = g.changed || !g.now.world.Same(before)
	return results, nil
}

// Handle implements Game.
func (g *Local) Handle(input console.Input) (*console.Frame, error) {
	before := g.now
	input.State = before.state
	input.Events = g.events
	g.events = nil
	g.changed = false
	frame, err := g.seat.Handle(input)
	if err != nil {
		g.now = before
		return nil, err
	}
	g.now.state = frame.State
	if g.changed && input.Deeds() > 0 && !input.Start {
		g.past = append(g.past[max(len(g.past)+1-maxUndos, 0):], before)
	}
	return frame, nil
}

// Tick implements Game.
func (g *Local) Tick() {
	g.now.world = g.now.world.SubmitNow(engine.Origin{}, engine.Tick{}, func(result engine.Result) {
		g.events = append(g.events, result.Events...)
	})
}

// Undo implements Game.
func (g *Local) Undo() error {
	if len(g.past) == 0 {
		return errors.New("there is nothing to undo")
	}
	g.now = g.past[len(g.past)-1]
	g.past = g.past[:len(g.past)-1]
	g.events = nil
	return nil
}

// Changed implements Game.
func (*Local) Changed() <-chan struct{} { return nil }
