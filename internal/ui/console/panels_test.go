package console_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/ui/console"
	"github.com/sandboxctl/sandboxctl/internal/ui/screen"
)

// withDialog returns a pack whose key "o" opens a dialog that returns some node.
func withDialog(node string) string {
	return `
		sandbox.request("open", function(ctx, req) ctx.open(req.who or "ada", req.id or "d", { n = 7 }) end)
		sandbox.request("shut", function(ctx) ctx.open("ada", nil) end)
		sandbox.request("count", { fields = { n = "integer" }, handle = function() end })
		sandbox.key { keys = { "o" }, map = true, press = function(_, ui) ui.send { type = "open" } end }
		sandbox.key { keys = { "s" }, press = function(_, ui) ui.send { type = "shut" } end }
		sandbox.console { screen = function() return "game" end }
		sandbox.dialog("d", function(ctx, ui, args) return ` + node + ` end)`
}

func (s *sitting) presses(keys ...string) (frame *console.Frame) {
	s.t.Helper()
	for _, key := range keys {
		frame = s.handle(console.Input{Key: key})
	}
	return frame
}

func TestEachPacksHUDHasItsOwnView(t *testing.T) {
	const hud = `sandbox.hud("h", function(_, ui) return ui.view().secret end)`
	s := sit(t, hud+`sandbox.hud("none", function() end)`,
		hud+`sandbox.view(function() return { secret = "b's" } end) sandbox.console { screen = function(_, ui) return ui.width end }`)
	assert.Regexp(t, `^55 +ada's\n +b's$`, drawn(s.handle(console.Input{})).String())
	assert.Equal(t, "ada's\nb's\n40", drawn(s.handle(console.Input{Width: 40})).String())
	onMap := s.handle(console.Input{Map: true})
	assert.Nil(t, onMap.Screen)
	assert.Len(t, onMap.HUD, 2)
	assert.True(t, onMap.Follows)
}

func TestTintsMultiply(t *testing.T) {
	s := sit(t, `sandbox.hud("a", function() return { tint = "#80ff00" } end) sandbox.hud("b", function() return { tint = "gray", text = "b" } end)`)
	frame := s.handle(console.Input{Map: true})
	assert.Equal(t, "#408000", frame.Tint)
	assert.Len(t, frame.HUD, 1)
	assert.Equal(t, "#5b1d11", drawn(s.handle(console.Input{}))[1][0].Color, "brown, under most of the tint")
}

func TestAPanelsMistakeIsShownToTheOperatorAlone(t *testing.T) {
	for body, message := range map[string]string{
		`error("oops")`:                  "oops",
		`while true do end`:              "steps",
		`return { buton = "x" }`:         `hud has the unknown key "buton" (did you mean "button"?)`,
		`return { button = "x" }`:        "hud.send must be a request",
		`return { icon = "wod" }`:        `hud.icon: unknown item "wod" (did you mean "wood"?)`,
		`return { tint = "nite" }`:       `hud.tint is "nite"`,
		`return { slots = 5 }`:           "hud.slots: a container is",
		`return { table = { "a" } }`:     "hud.table[1] must be a list",
		`return { slots = {"ada","x"} }`: `a player has no "x"`,

		`return { button = "x", send = { type = "nite" } }`: `did you mean "note"?`,
		`return { field = "txt", send = { type = "say" } }`: `say has no field "txt"`,
	} {
		s := sit(t, `sandbox.hud("bad", function() `+body+` end) sandbox.hud("good", function() return "fine" end)`)
		frame := s.handle(console.Input{Map: true})
		require.Len(t, frame.HUD, 2, body)
		assert.Contains(t, frame.HUD[0].Text.String(), "a/scripts/console.lua:1: ", body)
		assert.Contains(t, frame.HUD[0].Text.String(), message)
		s.Operator = false
		frame = s.handle(console.Input{Map: true})
		require.Len(t, frame.HUD, 1, body)
		assert.Equal(t, "fine", frame.HUD[0].Text.String())
		assert.Len(t, frame.Failures, 1)
		assert.Zero(t, frame.Faults)
	}
}

func TestADialogStaysUntilItIsClosed(t *testing.T) {
	s := sit(t, withDialog(`ctx.tick == 0 and "n=" .. args.n or nil`))
	for _, closing := range [][]string{{"escape"}, {"enter"}, {"s"}} {
		assert.Contains(t, drawn(s.presses("o", "x")).String(), "n=7")
		assert.Equal(t, "game", drawn(s.presses(closing...)).String(), closing)
		assert.Zero(t, s.state.Size())
	}
	s.presses("o")
	s.world = s.world.Submit(engine.Origin{}, engine.Tick{}, func(engine.Result) {})
	assert.Equal(t, "game", drawn(s.presses("x")).String())
}

func TestOnlyTheEnginesEventOpensADialogAndOnlyForItsPlayer(t *testing.T) {
	s := sit(t, withDialog(`"open"`))
	opens := func(to, pack string) bool {
		data := engine.Table{}.With("to", engine.String(to)).With("dialog", engine.String("a:d"))
		return s.handle(console.Input{Map: true, Events: []engine.Event{{Name: engine.EventOpenDialog, Data: data, Pack: pack}}}).Dialog != nil
	}
	assert.False(t, opens("bob", ""))
	assert.False(t, opens("ada", "a"))
	assert.True(t, opens("ada", ""))
}

func TestOpeningAnUnknownDialogIsNamedAtItsLine(t *testing.T) {
	s := sit(t, withDialog(`"open"`))
	frame := s.handle(console.Input{Use: &screen.Control{Send: `{"type": "open", "id": "dd"}`}})
	assert.Contains(t, said(frame), `a/scripts/console.lua:2: ctx.open: unknown dialog "a:dd" (did you mean "a:d"?)`)
}

func TestControlsSendRequestsAndCloseOnlyOnSuccess(t *testing.T) {
	s := sit(t, withDialog(`{ rows = {
		{ button = "off", disabled = true },
		{ button = "zero", send = { type = "note", n = 0 }, close = true },
		{ field = "n", send = { type = "count" }, close = true },
	} }`))
	frame := s.presses("o", "enter")
	assert.Equal(t, "no zero", said(frame))
	assert.Contains(t, drawn(frame).String(), "[>zero<]")
	assert.NotNil(t, s.presses("down").Field)
	assert.Contains(t, said(s.types("many")), `"n" must be`)
	assert.Equal(t, "game", drawn(s.types("12")).String())
	assert.Equal(t, `{"actor":"ada","n":12,"type":"count"}`, s.sent[len(s.sent)-1])
}

func TestALongDialogKeepsItsFocusInView(t *testing.T) {
	s := sit(t, withDialog(`{ rows = { ("line\n"):rep(60), { button = "last", close = true } } }`))
	assert.Contains(t, drawn(s.presses("o")).String(), "[>last<]")
}

func TestSlotsShowNothingThatTheCensorHides(t *testing.T) {
	s := sit(t, withDialog(`{ slots = { 1, 0 } }`)+`
		sandbox.item("box", { kind = "chest", capacity = 3 })
		sandbox.install(function(ctx) ctx.give(ctx.set_block({ 1, 0 }, "box"), "wood", 5) end)`)
	assert.Contains(t, drawn(s.presses("o")).String(), "5 wood")
	s.Censor = func(engine.WorldState) func(engine.Table) engine.Table {
		return func(description engine.Table) engine.Table { return description.With("slots", nil) }
	}
	hidden := drawn(s.presses("x")).String()
	assert.Contains(t, hidden, "Out of reach.")
	assert.NotContains(t, hidden, "wood")
}

func TestOnTheMapOnlyItsKeysWorkAndTheyOutliveAConsole(t *testing.T) {
	s := sit(t, withDialog(`"open"`))
	assert.False(t, s.handle(console.Input{Map: true, Key: "s"}).Binds("s"))
	assert.Empty(t, s.sent)
	frame := sit(t, withDialog(`"open"`), `sandbox.console {}`).handle(console.Input{Key: "o"})
	assert.Contains(t, drawn(frame).String(), "open")
}

func TestAPanelHasOnePlainName(t *testing.T) {
	_, problems := build(t, `sandbox.hud("h", print) sandbox.hud("h", print) sandbox.dialog("a:b", print)`)
	assert.ErrorContains(t, problems, `the hud "h" is defined twice`)
	assert.ErrorContains(t, problems, "a dialog needs a plain name")
}

func TestDeathClosesADialog(t *testing.T) {
	s := sit(t, withDialog(`"open"`))
	s.presses("o")
	assert.NotNil(t, s.handle(console.Input{Map: true, Events: []engine.Event{{Name: engine.EventDeath, Target: "bob"}}}).Dialog)
	assert.Nil(t, s.handle(console.Input{Map: true, Events: []engine.Event{{Name: engine.EventDeath, Target: "ada"}}}).Dialog)
}

func TestAGaugeMayHideWhileItIsFull(t *testing.T) {
	s := sit(t, `
		sandbox.stat("air", { max = 5, hide_full = true })
		sandbox.request("dive", function(ctx) ctx.spend("ada", "air", 1) end)`)
	full := s.handle(console.Input{Map: true})
	assert.Empty(t, full.HUD)
	assert.True(t, full.Follows)
	assert.Len(t, s.handle(console.Input{Map: true, Use: &screen.Control{Send: `{"type": "dive"}`}}).HUD, 1)
}
