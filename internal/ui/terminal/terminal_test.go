package terminal_test

import (
	"io"
	"strings"
	"testing"

	"github.com/gdamore/tcell/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/ui/console"
	"github.com/sandboxctl/sandboxctl/internal/ui/terminal"
)

const (
	withKeys   = `sandbox.console { title = "Game", help = "Count up.", screen = total, line = echo }`
	withPrompt = `sandbox.console { title = "Game", prompt = "> ", screen = total, line = echo }`
)

func TestKeysAndUndo(t *testing.T) {
	d := open(t, newGame(t, withKeys))
	assert.Equal(t, " Game/n=0//////c count  : type a command  ? help  u undo  q quit", d.text())
	assert.Equal(t, "n=3", d.types("c x").press(tcell.KeyUp, tcell.KeyDown, tcell.KeyF5, tcell.KeyCtrlL).rows[1])
	assert.Equal(t, []string{" Game  Undone.", "n=2", ""}, d.types("u").rows[:3])
	assert.Equal(t, "n=0", d.press(tcell.KeyCtrlZ, tcell.KeyCtrlZ).rows[1])
	assert.Equal(t, " Game  There is nothing to undo.", d.types("u").rows[0])
	assert.Equal(t, []string{" Game", "n=1"}, d.types("c").rows[:2])
}

func TestUndoTakesNoRowsFromAFullScreen(t *testing.T) {
	d := open(t, newGame(t, `sandbox.console { screen = function() return { grid = { "1", "2", "3", "4", "5", "6" } } end }`))
	assert.Equal(t, strings.Split("123456", ""), d.types("cu").rows[1:7])
	assert.Equal(t, "Undone.", open(t, newGame(t, `sandbox.console {}`)).types("cu").rows[1])
}

func TestUndoRestoresTheConsolesStateAndSkipsWhatChangedNothing(t *testing.T) {
	d := open(t, newGame(t, `
		sandbox.console { screen = function(ctx, ui) return { total(ctx, ui), " m=", ui.state.m or 0 } end }
		sandbox.key { keys = { "m" }, press = function(_, ui) ui.state.m = (ui.state.m or 0) + 1 ui.send { type = "inspect" } end }`))
	assert.Equal(t, "n=1 m=3", d.types("mcmm").rows[1])
	assert.Equal(t, "n=0 m=1", d.types("u").rows[1])
}

func TestHelp(t *testing.T) {
	d := open(t, newGame(t, withKeys))
	assert.Regexp(t, `^ Game/┌ Help ─+┐/│Count up\. +│/│ +│/│c  count +│/│:  type a command +│/.*/Arrows scroll`, d.types("?").text())
	assert.Regexp(t, `│q  quit +│/└─+┘/Arrows`, d.press(tcell.KeyPgDn, tcell.KeyDown).text())
	assert.Contains(t, d.press(tcell.KeyUp, tcell.KeyUp).rows[1], "Count up.")
	assert.Equal(t, "n=0", d.types("c").rows[1], "the key that closes the help does nothing else")
	assert.Contains(t, d.press(tcell.KeyF1).rows[1], "Help")
}

func TestResize(t *testing.T) {
	const size = `screen = function(_, ui) return ui.width .. "x" .. ui.height end`
	d := open(t, newGame(t, "sandbox.console { "+size+" }"))
	assert.Equal(t, "50x6", d.rows[1])
	assert.Equal(t, " game/24x2//? help  u undo  q quit", d.resize(24, 4).text())

	d = open(t, newGame(t, `sandbox.console { prompt = "> ", line = echo, `+size+" }")).types("日本\n日本")
	for _, side := range []int{0, 1, 2, 3, 5} {
		require.NotNil(t, d.resize(side, side).press(tcell.KeyF1, tcell.KeyDown, tcell.KeyEscape).rows)
	}
	assert.Equal(t, "30x7", d.resize(30, 10).rows[1])
}

func TestQuit(t *testing.T) {
	const ownQ = withKeys + `sandbox.key { keys = { "q" }, press = echo } sandbox.key { keys = { "x" }, press = function(_, ui) ui.quit() end }`
	assert.Nil(t, open(t, newGame(t, withKeys)).types("q").rows)
	assert.Nil(t, open(t, newGame(t, withKeys)).press(tcell.KeyF1, tcell.KeyCtrlC).rows)
	assert.Nil(t, open(t, newGame(t, withPrompt)).types("/quit\n").rows)
	assert.Equal(t, "> q", open(t, newGame(t, withPrompt)).types("q").rows[6])

	d := open(t, newGame(t, ownQ))
	assert.Regexp(t, `/got q/.*Ctrl\+C quit$`, d.types("q").text())
	assert.Nil(t, d.types("x").rows)

	d = open(t, newGame(t, withKeys))
	d.stop()
	assert.Nil(t, d.next().rows)
}

func TestAColonOpensALine(t *testing.T) {
	d := open(t, newGame(t, withKeys))
	assert.Equal(t, ":quc", d.types(":quc").rows[7])
	assert.Equal(t, []string{"n=0", ":quc", "got quc"}, d.types("\n").rows[1:4])
	assert.Equal(t, []string{"n=1", ":quc", "got quc", ""}, d.types(":no").press(tcell.KeyEscape).types("c").rows[1:5])
	assert.Equal(t, "n=0", d.types(":/undo\n").rows[1])
}

func TestEditingALine(t *testing.T) {
	d := open(t, newGame(t, `sandbox.console { prompt = "> ", line = echo }`))
	line := func(d *display) string { return d.rows[6] }
	assert.Equal(t, "> abd", line(d.types("bxd").press(tcell.KeyLeft, tcell.KeyBackspace2, tcell.KeyHome, tcell.KeyBackspace2).types("a")))
	assert.Equal(t, "> ad!", line(d.press(tcell.KeyDelete, tcell.KeyEnd, tcell.KeyRight, tcell.KeyDelete).types("!")))
	assert.Equal(t, []string{"> ad!", "got ad!", "> two", "got two"}, d.types("\ntwo\n").rows[1:5])
	assert.Equal(t, "> ad!", line(d.types("x").press(tcell.KeyUp, tcell.KeyUp, tcell.KeyUp)))
	assert.Equal(t, "> two", line(d.press(tcell.KeyDown)))
	assert.Equal(t, "> o", line(d.press(tcell.KeyLeft, tcell.KeyCtrlU)))

	assert.True(t, strings.HasSuffix(line(d.press(tcell.KeyEscape).types(strings.Repeat("a", 60)+"z")), "az"))
	x, y, visible := d.GetCursor()
	assert.Equal(t, []any{49, 6, true}, []any{x, y, visible})
}

func TestAnEmptyPromptPassesOnKeysThatAreNoText(t *testing.T) {
	d := open(t, newGame(t, withPrompt)).press(tcell.KeyUp).types("c").press(tcell.KeyUp)
	assert.Equal(t, []string{"n=1", "> c"}, []string{d.rows[1], d.rows[6]})
}

func TestControlCharactersAreEscaped(t *testing.T) {
	d := open(t, newGame(t, `
		local e = "\27[H"
		sandbox.console {
			title = e, help = e, prompt = e, line = echo,
			start = function(_, ui) ui.say(e) end,
			screen = function() return { title = e, columns = { e, { bar = 0, max = 0, label = e }, { grid = { "\27" } } } } end,
		}
		sandbox.key { keys = { "k" }, label = e, help = e, press = echo }`)).resize(80, 12).types("\u202e\u009b")
	assert.Equal(t, 8, strings.Count(d.text(), `\x1b[H`), d.text())
	assert.Equal(t, `\x1b[H`, d.rows[10])
	assert.Equal(t, 4, strings.Count(d.press(tcell.KeyF1).text(), `\x1b[H`), d.text())
}

func TestTicksPassByThemselves(t *testing.T) {
	d := open(t, newGame(t, `
		sandbox.on("tick", function(ctx) ctx.emit("tock") end)
		sandbox.console { tick_rate = 100, event = function(ctx, ui, event) ui.say { event.event, ctx.tick } end }`))
	assert.Equal(t, []string{"tock1", "tock2", ""}, d.next().next().rows[1:4])
}

// A sharedGame is one that somebody else plays too.
type sharedGame struct {
	*terminal.Local
	changed chan struct{}
}

func (g sharedGame) Changed() <-chan struct{} { return g.changed }

func TestOthersChangesAreDrawn(t *testing.T) {
	game := sharedGame{newGame(t, withKeys), make(chan struct{})}
	d := open(t, game)
	_, err := game.Handle(console.Input{Key: "c"})
	require.NoError(t, err)
	game.changed <- struct{}{}
	assert.Equal(t, "n=1", d.next().rows[1])
}

func TestABatchNeedsNoTerminal(t *testing.T) {
	const script = `sandbox.console { file = function(_, ui, text) ui.batch() ui.output(text) end }`
	broken := func() (tcell.Screen, error) { return nil, io.ErrClosedPipe }
	output, err := terminal.Terminal(t.Context(), newGame(t, script), &console.File{Text: "a"}, broken)
	require.NoError(t, err)
	assert.Equal(t, []engine.Value{engine.String("a")}, output)
	_, err = terminal.Terminal(t.Context(), newGame(t, script), nil, broken)
	assert.ErrorContains(t, err, "try --plain")
}
