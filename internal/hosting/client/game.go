package client

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/hosting/wire"
	"github.com/sandboxctl/sandboxctl/internal/ui/console"
	"github.com/sandboxctl/sandboxctl/internal/ui/screen"
)

const (
	redrawPause = 80 * time.Millisecond // keeps the redraws of a busy world well within a player's rate
	// overdueAfter is how long a terminal waits for an answer before it says that there is none.
	overdueAfter = 1500 * time.Millisecond
	// A call that gets no answer is made again after firstPatience, and then after twice as long each time.
	firstPatience = 5 * time.Second
	mostPatience  = time.Minute
	retryPause    = 500 * time.Millisecond
)

// A Game is a served world's console, for package terminal.
type Game struct {
	ctx     context.Context
	client  *Client
	name    string // by which the server knows this terminal
	standIn string // the player whom the operator acts as, if any
	line    *line
	changed chan struct{}

	memory  []byte
	last    *console.Frame
	unsaid  []screen.Text // for the next frame that is returned
	pending *exchange     // that the server has not answered in time
	dropped int           // inputs that have come since
}

// An exchange is one input on its way, until it is answered or refused.
type exchange struct {
	acts  bool
	done  chan struct{}
	reply wire.ConsoleReply
	err   error
}

// Sit takes a place at the world's console until the context ends. If the operator names a player, they act as that
// player. Otherwise they play as console.DefaultPlayer, with all their own rights.
func (c *Client) Sit(ctx context.Context, me wire.Me, player string) *Game {
	if player == me.Player {
		player = ""
	}
	g := &Game{ctx: ctx, client: c, name: rand.Text(), standIn: player, changed: make(chan struct{}, 1)}
	query := url.Values{"client": {g.name}}
	if player != "" {
		query.Set("as", player)
	} else if me.Operator {
		query.Set("player", console.DefaultPlayer)
	}
	g.line = c.openLine(ctx, query)
	go g.pace()
	select {
	case <-g.line.settled:
	case <-time.After(firstPatience): // a proxy may let no WebSocket through, and the game can do without
	}
	return g
}

// pace passes the line's news on, no faster than a terminal should draw.
func (g *Game) pace() {
	for {
		select {
		case <-g.line.news:
			signal(g.changed)
			time.Sleep(redrawPause)
		case <-g.ctx.Done():
			return
		}
	}
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// Handle sends one input, which counts once however often it is tried. While the server is away, piped play waits
// for it. A terminal gets the last frame again, whose title says what is waiting. Until that input has been
// answered no other is sent, and the player is told so.
func (g *Game) Handle(input console.Input) (*console.Frame, error) {
	if input.Piped || g.last == nil {
		in := g.newCall(input)
		reply, err := retry(g.ctx, isPassing, func() (wire.ConsoleReply, error) { return g.send(g.ctx, in) })
		if err != nil {
			return nil, err
		}
		g.take(reply)
		return g.show(), nil
	}
	err := g.collect(0)
	if err == nil && g.isReady() && g.line.unseated.Swap(false) && g.standIn == "" && !g.line.older.Load() {
		start := input.Redraw()
		start.Start = true
		err = g.ask(start)
	}
	switch {
	case err != nil:
	case g.isReady():
		err = g.ask(input)
	case input.Deeds() > 0:
		g.dropped++
	}
	if err != nil {
		return nil, err
	}
	return g.show(), nil
}

func (g *Game) isReady() bool { return g.pending == nil && !g.last.Quit }

// ask sends an input, and waits a little for its answer.
func (g *Game) ask(input console.Input) error {
	in := g.newCall(input)
	e := &exchange{acts: input.Deeds() > 0, done: make(chan struct{})}
	g.pending = e
	go func() {
		defer close(e.done)
		e.reply, e.err = g.insist(in)
	}()
	err := g.collect(overdueAfter)
	if g.pending != nil {
		go func() {
			<-e.done
			signal(g.changed)
		}()
	}
	return err
}

// insist repeats a call until it is answered or refused for good.
func (g *Game) insist(in *wire.ConsoleCall) (wire.ConsoleReply, error) {
	patience := firstPatience
	for {
		ctx, cancel := context.WithTimeout(g.ctx, patience)
		reply, err := g.send(ctx, in)
		cancel()
		if err == nil || !isPassing(err) || g.ctx.Err() != nil {
			return reply, err
		}
		if errors.Is(err, context.DeadlineExceeded) {
			patience = min(2*patience, mostPatience)
		}
		time.Sleep(retryPause)
	}
}

// collect takes the answer to the pending input, if it comes within some time.
func (g *Game) collect(wait time.Duration) error {
	e := g.pending
	if e == nil {
		return nil
	}
	select {
	case <-e.done:
	case <-time.After(wait):
	}
	select {
	case <-e.done:
	default:
		return nil
	}
	g.pending = nil
	if e.err != nil {
		return e.err
	}
	g.take(e.reply)
	if g.dropped > 0 {
		g.unsaid = append(g.unsaid, screen.Alarm(fmt.Sprintf("The server is back. Inputs that were not sent while it was away: %d.", g.dropped)))
		g.dropped = 0
	}
	return nil
}

// show returns the last frame, with all that has been said since one was shown, and the state of the connection.
func (g *Game) show() *console.Frame {
	frame := *g.last
	frame.Said = g.unsaid
	g.unsaid = nil
	g.last.Faults = 0
	if g.pending != nil || (g.line.lost.Load() && g.line.opened.Load()) {
		frame.Title += ": no answer from the server; trying again"
	}
	if g.pending != nil && g.pending.acts {
		frame.Title += "; 1 input waiting"
	}
	if g.dropped > 0 {
		frame.Title += fmt.Sprintf("; %d not sent", g.dropped)
	}
	return &frame
}

// GetUp tells the server that this terminal has gone. If the error says that it could not, the server finds out by itself.
func (g *Game) GetUp() error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(g.ctx), firstPatience)
	defer cancel()
	_, err := g.send(ctx, g.newCall(console.Input{Stop: true}))
	return err
}

func (g *Game) newCall(input console.Input) *wire.ConsoleCall {
	in := &wire.ConsoleCall{Input: input, Memory: g.memory, Player: g.standIn, RequestID: rand.Text()}
	if g.line.opened.Load() && !g.line.older.Load() {
		in.Client = g.name
	}
	return in
}

func (g *Game) send(ctx context.Context, in *wire.ConsoleCall) (wire.ConsoleReply, error) {
	path := "/console"
	if g.standIn != "" && !g.line.older.Load() {
		path += "?as=" + url.QueryEscape(g.standIn)
	}
	return call[wire.ConsoleReply](ctx, g.client, http.MethodPost, g.client.worldPath(path), in)
}

func (g *Game) take(reply wire.ConsoleReply) {
	outputs, err := engine.ParseJSON(reply.Outputs)
	if err == nil {
		list, _ := outputs.(engine.Table)
		reply.Output = []engine.Value{}
		for _, output := range list.All() {
			reply.Output = append(reply.Output, output)
		}
	}
	g.memory = reply.Memory
	g.last = &reply.Frame
	g.unsaid = append(g.unsaid, reply.Said...)
}

// Tick does nothing: the server keeps the time.
func (*Game) Tick() {}

// Undo always refuses.
func (*Game) Undo() error {
	return errors.New("a served world has no undo; its operator can fork it from any moment")
}

// Changed receives when the world or the connection has changed.
func (g *Game) Changed() <-chan struct{} { return g.changed }
