package terminal_test

import (
	"context"
	"strings"
	"testing"

	"github.com/gdamore/tcell/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
	"github.com/sandboxctl/sandboxctl/internal/ui/terminal"
)

// counter is the rules of every test's game, with the key "c" to count.
const counter = `
	sandbox.request("count", function(ctx) ctx.data.n = (ctx.data.n or 0) + 1 end)
	sandbox.view(function(ctx) return ctx.data.n or 0 end)
	sandbox.key { keys = { "c", "space", "up" }, label = "c", help = "count", press = function(_, ui) ui.send { type = "count" } end }
	local function total(_, ui) return "n=" .. ui.view() end
	local function echo(_, ui, text) ui.say("got " .. text) end
`

// newGame adds a script to counter.
func newGame(t *testing.T, script string) *terminal.Local {
	t.Helper()
	source, problems := loader.FromFiles("game", map[string]string{"scripts/a.lua": counter + script})
	require.Empty(t, problems)
	set, problems := loader.Build([]*loader.Source{source}, nil)
	require.Empty(t, problems)
	world, err := engine.NewWorld(set.Rules, engine.Layout{Width: 4, Height: 4, Settings: engine.Table{}.With("pause_when_empty", engine.Bool(false))})
	require.NoError(t, err)
	return terminal.NewLocal(&set.Console, world, "ada")
}

// A display is a simulated terminal. Play paints once for each event, so a test steps from paint to paint.
type display struct {
	tcell.SimulationScreen
	t      *testing.T
	ctx    context.Context
	stop   context.CancelFunc
	paints chan []string // closed when play has ended
	rows   []string      // of the last paint, or nil after the end

	changes   int // of a cell's text, since the last paint
	rewritten int // changes, as of the last paint
}

// open starts play on 50 by 8 characters.
func open(t *testing.T, game terminal.Game) *display {
	t.Helper()
	d := &display{SimulationScreen: tcell.NewSimulationScreen("UTF-8"), t: t, paints: make(chan []string)}
	require.NoError(t, d.Init())
	d.SetSize(50, 8)
	d.ctx, d.stop = context.WithCancel(t.Context())
	go func() {
		defer close(d.paints)
		_, err := terminal.Terminal(d.ctx, game, nil, func() (tcell.Screen, error) { return d, nil })
		assert.NoError(t, err)
	}()
	t.Cleanup(func() {
		for d.rows != nil {
			d.next()
		}
	})
	return d.next()
}

// Put counts what makes tcell send a cell.
func (d *display) Put(x, y int, text string, style tcell.Style) (rest string, width int) {
	if old, _, _ := d.Get(x, y); old != text {
		d.changes++
	}
	return d.SimulationScreen.Put(x, y, text, style)
}

func (d *display) Show() {
	d.rewritten = d.changes
	d.changes = 0
	d.SimulationScreen.Show()
	cells, width, height := d.GetContents()
	rows := make([]string, height)
	for y := range rows {
		for _, cell := range cells[y*width : (y+1)*width] {
			rows[y] += string(cell.Runes)
		}
		rows[y] = strings.TrimRight(rows[y], " ")
	}
	select {
	case d.paints <- rows:
	case <-d.ctx.Done():
	}
}

func (d *display) next() *display {
	d.rows = <-d.paints
	return d
}

func (d *display) press(keys ...tcell.Key) *display {
	for _, key := range keys {
		d.InjectKey(key, 0, tcell.ModNone)
		d.next()
	}
	return d
}

// types takes a newline for Enter.
func (d *display) types(text string) *display {
	for _, r := range text {
		if r == '\n' {
			d.press(tcell.KeyEnter)
		} else {
			d.InjectKey(tcell.KeyRune, r, tcell.ModNone)
			d.next()
		}
	}
	return d
}

func (d *display) resize(width, height int) *display {
	d.SetSize(width, height)
	require.NoError(d.t, d.PostEvent(tcell.NewEventResize(width, height)))
	return d.next()
}

// text returns the rows with "/" between.
func (d *display) text() string { return strings.Join(d.rows, "/") }
