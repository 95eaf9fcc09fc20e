package client

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"time"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/hosting/wire"
	"github.com/sandboxctl/sandboxctl/internal/ui/console"
)

const (
	redrawPause   = 80 * time.Millisecond // keeps the redraws of a busy world well within a player's rate
	answerTimeout = 5 * time.Second
	retryPause    = 500 * time.Millisecond
)

// A Game is a served world's console, for package play.
type Game struct {
	ctx     context.Context
	client  *Client
	player  string
	memory  []byte
	changed chan struct{}

	last    *console.Frame
	pending *wire.ConsoleCall // an input that the server has not answered
}

// Sit takes a place at the world's console until the context ends. Only the operator names a player.
func (c *Client) Sit(ctx context.Context, player string) *Game {
	g := &Game{ctx: ctx, client: c, player: player, changed: make(chan struct{}, 1)}
	heard := make(chan struct{}, 1)
	go func() {
		_ = c.Follow(ctx, func(Update) { signal(heard) }) // the redraw meets the same refusal, and reports it
		signal(heard)
		close(heard)
	}()
	go func() {
		for range heard {
			signal(g.changed)
			time.Sleep(redrawPause)
		}
	}()
	return g
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// Handle sends one input, which counts once however often it is tried. While the server is away, piped
// play waits for it. A terminal is told so, and its later inputs are dropped until the first has been answered.
func (g *Game) Handle(input console.Input) (*console.Frame, error) {
	in := &wire.ConsoleCall{Input: input, Memory: g.memory, Player: g.player, RequestID: rand.Text()}
	if input.Piped || g.last == nil {
		return retry(g.ctx, isPassing, func() (*console.Frame, error) { return g.send(g.ctx, in) })
	}
	ctx, cancel := context.WithTimeout(g.ctx, answerTimeout)
	defer cancel()
	wasAway := g.pending != nil
	g.pending = cmp.Or(g.pending, in)
	frame, err := g.send(ctx, g.pending)
	if err == nil || !isPassing(err) {
		g.pending = nil
		if wasAway {
			signal(g.changed) // the terminal may have been resized meanwhile
		}
		return frame, err
	}
	time.AfterFunc(retryPause, func() { signal(g.changed) })
	stale := *g.last
	stale.Title, stale.Said = stale.Title+": no answer from the server; trying again", nil
	return &stale, nil
}

// GetUp tells the console that the player has gone, if the server can be reached.
func (g *Game) GetUp() {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(g.ctx), answerTimeout)
	defer cancel()
	_, _ = g.send(ctx, &wire.ConsoleCall{Input: console.Input{Stop: true}, Memory: g.memory, Player: g.player}) // nobody is left to tell
}

func (g *Game) send(ctx context.Context, in *wire.ConsoleCall) (*console.Frame, error) {
	reply, err := call[wire.ConsoleReply](ctx, g.client, http.MethodPost, g.client.worldPath("/console"), in)
	if err != nil {
		return nil, err
	}
	g.memory, g.last = reply.Memory, &reply.Frame
	if outputs, err := engine.ParseJSON(reply.Outputs); err == nil {
		list, _ := outputs.(engine.Table)
		reply.Output = []engine.Value{}
		for _, output := range list.All() {
			reply.Output = append(reply.Output, output)
		}
	}
	return &reply.Frame, nil
}

// Tick does nothing: the server keeps the time.
func (*Game) Tick() {}

// Undo always refuses.
func (*Game) Undo() error {
	return errors.New("a served world has no undo; its operator can fork it from any moment")
}

// Changed receives when the world has changed.
func (g *Game) Changed() <-chan struct{} { return g.changed }
