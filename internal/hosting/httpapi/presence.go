package httpapi

import (
	"context"
	"errors"
	"slices"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/hosting/access"
	"github.com/sandboxctl/sandboxctl/internal/hosting/host"
	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
	"github.com/sandboxctl/sandboxctl/internal/ui/console"
)

// This file ties streams and the console's start and stop to the host's seats.

const maxClientName = 64 // bytes

func checkClientName(name string) error {
	if len(name) > maxClientName {
		return badRequest(`"client" may have at most %d bytes`, maxClientName)
	}
	return nil
}

// clientName is what the tab or the terminal that opened a stream goes by. It is empty for any other program.
func (c *call) clientName() string { return c.r.URL.Query().Get("client") }

// attend has a stream keep its player's seat until leave is called. The operator's does so only if it is a tab or a
// terminal in which they play under a name of their own.
func (s *stream) attend() (seated bool, leave func(), err error) {
	watches := s.caller.Operator && (s.caller.Player == "" || s.clientName() == "")
	if watches || s.standsIn {
		return false, func() {}, nil
	}
	return s.world.Attend(s.ctx, s.caller.Player, s.clientName())
}

// play gives the console an input. A start or a stop also takes or frees the player's seat, unless the operator
// stands in for them. A piped start comes from a program, which stays until it says otherwise.
func (t *table) play(input console.Input, client string) (*console.Frame, error) {
	switch {
	case input.Stop && t.standsIn:
		input.Stop = false
	case input.Stop:
		return t.stop(input, client)
	case !input.Start || input.Piped:
	case t.standsIn:
		t.withheld = &engine.Rejection{Code: engine.Refused, Message: "acting as " + t.caller.Player + " does not bring them into the game"}
	default:
		err := t.call.world.Sit(t.ctx, store.Seat{Player: t.caller.Player, Operator: t.caller.Operator}, client)
		if err != nil {
			return nil, err
		}
	}
	return t.handle(input)
}

// stop only draws the screen, if the player is still connected elsewhere.
func (t *table) stop(input console.Input, client string) (frame *console.Frame, err error) {
	rose, err := t.call.world.Rise(t.ctx, t.caller.Player, client, func() (err error) {
		if client != "" && t.console.Pack == "" {
			err = t.leave()
		}
		if err == nil {
			frame, err = t.handle(input)
		}
		return err
	})
	if rose || err != nil {
		return frame, err
	}
	input.Stop = false
	return t.handle(input)
}

// leave stands for the stop of packs that have no console, and for one that has failed.
func (t *table) leave() error {
	_, isIn := t.world.Player(t.caller.Player)
	if !isIn {
		return nil
	}
	envelope, err := engine.EnvelopeOf(engine.RequestTable(engine.Leave{Actor: t.caller.Player}))
	if err != nil {
		return err
	}
	_, err = t.Submit(envelope)
	if errors.Is(err, errRetried) {
		return nil
	}
	return err
}

// getUp runs the console's stop for a player who has gone, as a call of theirs would.
func (s *Server) getUp(ctx context.Context, world *host.World, seat store.Seat) error {
	c := &call{server: s, ctx: ctx, world: world, caller: access.Caller{Operator: seat.Operator, Player: seat.Player}}
	defer c.end()
	state, err := world.State(ctx)
	if err != nil {
		return err
	}
	if state.World.ThingWithID(seat.Player) != "" { // so the player is not in the world
		return nil
	}
	t := c.newTable(state, "")
	if t.console.Pack == "" {
		return t.leave()
	}
	frame, err := t.handle(console.Input{Stop: true})
	if err != nil || frame.Faults == 0 {
		return err
	}
	s.log.Warn("the console failed while a player got up", "world", world.Name, "player", seat.Player, "said", slices.Concat(frame.Said...).String())
	return t.leave()
}
