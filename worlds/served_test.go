package worlds_test

import (
	"image"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/content"
	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/hosting/access"
	"github.com/sandboxctl/sandboxctl/internal/packs/launch"
	"github.com/sandboxctl/sandboxctl/internal/ui/console"
	"github.com/sandboxctl/sandboxctl/internal/ui/screen"
)

// A guest is a player under a server's rules of access. A forbidden request or a fault of the console fails the test.
type guest struct {
	t      *testing.T
	game   *launch.Game
	caller access.Caller
	size   image.Point
	state  engine.Table
	events []engine.Event
	delay  func() int // the ticks that pass before each request runs
	others *[]*guest  // all of them, this one included
	said   strings.Builder
	screen string
}

// seatGuests starts the default world with three players, at screens of three sizes.
func seatGuests(t *testing.T, settings ...launch.Setting) []*guest {
	game, problems, err := launch.Open(launch.Options{Packs: []string{content.Name}, Settings: settings})
	require.NoError(t, err)
	require.Empty(t, problems)
	var guests []*guest
	for i, size := range []image.Point{{80, 22}, {60, 18}, {40, 18}} {
		g := &guest{t: t, game: game, caller: access.Caller{Player: []string{"ada", "bob", "cyd"}[i]}, size: size, others: &guests}
		g.delay = func() int { return 0 }
		guests = append(guests, g)
		g.handle(console.Input{Start: true})
	}
	return guests
}

func (g *guest) World() engine.WorldState { return g.game.World }

func (g *guest) Submit(envelope *engine.Envelope) (results []engine.Result, err error) {
	require.False(g.t, envelope.FillActor(g.World().Rules(), g.caller.Player), "the console names the actor")
	request, err := g.caller.Authorize(g.World().Rules(), envelope)
	require.NoError(g.t, err)
	for range g.delay() {
		g.apply(engine.Tick{}, nil)
	}
	for _, result := range g.apply(request, g) {
		require.NotEqual(g.t, engine.TooFast, result.Code())
		results = append(results, g.caller.Result(g.World(), result))
	}
	return results, nil
}

// apply handles a request, and passes its events to all but the sender.
func (g *guest) apply(request engine.Request, sender *guest) (results []engine.Result) {
	g.game.World = g.World().SubmitNow(engine.Origin{}, request, func(result engine.Result) {
		results = append(results, result)
		for _, event := range result.Events {
			require.Nil(g.t, event.Failure)
			for _, other := range *g.others {
				if other != sender && other.caller.Sees(event) {
					other.events = append(other.events, event)
				}
			}
		}
	})
	return results
}

func (g *guest) handle(input console.Input) {
	input.Width, input.Height, input.State, input.Events, g.events = g.size.X, g.size.Y, g.state, g.events, nil
	seat := console.Seat{Console: &g.game.Packs.Console, Table: g, Player: g.caller.Player, Censor: g.caller.Censor, MaxRequests: 1000}
	frame, err := seat.Handle(input)
	require.NoError(g.t, err)
	g.state, g.screen = frame.State, screen.Draw(frame.Screen, nil, g.size).String()
	require.Zero(g.t, frame.Faults, "%v\n%s", frame.Said, g.screen)
	for _, text := range frame.Said {
		g.said.WriteString(text.String() + "\n")
	}
}

// press presses keys, with half a second after each.
func (g *guest) press(keys string) {
	for key := range strings.FieldsSeq(keys) {
		g.handle(console.Input{Key: key})
		for range 10 {
			g.apply(engine.Tick{}, nil)
		}
	}
}

func TestServedPlayersShareAWorld(t *testing.T) {
	guests := seatGuests(t)
	ada, bob, cyd := guests[0], guests[1], guests[2]
	ada.press("o g c enter w w p i x")
	bob.press("g c enter c enter")
	cyd.press("l j l j f . . .")
	assert.Contains(t, bob.said.String(), "You pick up 12 Wood.")
	assert.Contains(t, bob.said.String(), "You craft 4 Stick.")
	assert.NotContains(t, bob.said.String(), "Workbench", "what Ada did")
	assert.Contains(t, cyd.said.String(), "The Zombie takes 1 damage.")
	assert.Contains(t, cyd.said.String(), "You take 5 damage.")
	for _, g := range guests {
		g.press("escape")
		for _, part := range []string{"HP ", "/20", "Hand ", "Aim ", "@", "T", "Next, Wood Pickaxe"} {
			assert.Contains(t, g.screen, part)
		}
	}
	assert.NotContains(t, ada.said.String(), "damage")
}

// Keys that are held come thirty times a second, and a request may run a tick after the console sent it.
func TestHeldKeysWalkAtTheWorldsPaceWithNoRejection(t *testing.T) {
	const ticks = 40
	for _, speed := range []float64{0.1, 1, 1.5} {
		ada := seatGuests(t, launch.Setting{Name: "fair_play", Text: "true"})[0]
		random := rand.New(rand.NewPCG(1, 2))
		ada.apply(engine.Leave{Actor: "ada"}, nil)
		ada.apply(engine.Join{Actor: "ada", At: engine.Some(engine.Position{}), Speed: engine.Some(speed)}, nil)
		ada.apply(engine.Tick{}, nil)
		ada.delay = func() int { return random.IntN(4) / 3 }
		for start := ada.World().Ticks(); ada.World().Ticks() < start+ticks; {
			for range 1 + random.IntN(2) {
				ada.handle(console.Input{Key: "right"})
			}
			ada.apply(engine.Tick{}, nil)
		}
		player, _ := ada.World().Player("ada")
		assert.InDelta(t, speed*ticks/2, player.Position().X, 2, "speed %v", speed)
		assert.Contains(t, ada.screen, "at full pace")
	}
}

func TestRandomKeysCauseNoFault(t *testing.T) {
	keys := strings.Fields("up down down left right right w a s d c i f m p e g g x o r enter enter enter tab space escape")
	guests, random := seatGuests(t), rand.New(rand.NewPCG(1, 1))
	for range 300 {
		g := guests[random.IntN(len(guests))]
		g.press(keys[random.IntN(len(keys))])
		assert.Contains(t, g.screen, "HP ")
	}
}
