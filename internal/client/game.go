package client

import (
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"time"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/api"
	"github.com/sandboxctl/sandboxctl/internal/console"
)

// redrawPause keeps the redraws of a busy world well within a player's rate.
const redrawPause = 80 * time.Millisecond

// A Game is a served world's console, for package play.
type Game struct {
	ctx     context.Context
	client  *Client
	player  string
	memory  []byte
	changed chan struct{}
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

// Handle sends one input, and tries again while the server is away. The input counts once.
func (g *Game) Handle(input console.Input) (*console.Frame, error) {
	in := api.ConsoleCall{Input: input, Memory: g.memory, Player: g.player, RequestID: rand.Text()}
	reply, err := retry(g.ctx, isPassing, func() (api.ConsoleReply, error) {
		return call[api.ConsoleReply](g.ctx, g.client, http.MethodPost, g.client.worldPath("/console"), in)
	})
	if err != nil {
		return nil, err
	}
	g.memory = reply.Memory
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
