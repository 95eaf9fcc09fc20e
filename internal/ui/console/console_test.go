package console_test

import (
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/ui/console"
)

func TestEachInputReachesItsFunction(t *testing.T) {
	s := sit(t, `
		sandbox.console {
			title = "T\27", help = "a\nb\27", prompt = "\7>", tick_rate = 2,
			start = function(_, ui) ui.say { ui.player, " ", ui.width, "x", ui.height, " ", tostring(ui.interactive) } end,
			line = function(_, ui, text) ui.say(text) ui:quit() end,
			event = function(_, ui, event) ui.say(event.event) end,
		}
		sandbox.key { keys = { "up", "é" }, help = "go", press = function(_, ui, key) ui.say(key) end }`)
	frame := s.handle(console.Input{})
	assert.Equal(t, &console.Frame{
		Title: `T\x1b`, Help: "a\nb\\x1b", Prompt: new(`\a>`), Lines: true, TickRate: 2, Chat: true,
		Keys: []console.Key{{Keys: []string{"up", "é"}, Label: "up é", Help: "go"}},
	}, frame)
	assert.True(t, frame.Binds("é"))
	assert.False(t, frame.Binds("e"))
	assert.Equal(t, "ada 80x24 true", said(s.handle(console.Input{Start: true})))
	assert.Equal(t, "ada 1000x1 false", said(s.handle(console.Input{Start: true, Width: 1 << 30, Height: -1, Piped: true})))
	assert.Equal(t, "death|é", said(s.handle(console.Input{Key: "é", Events: []engine.Event{{Name: engine.EventDeath}}})))
	assert.Empty(t, said(s.handle(console.Input{Key: "down"})))
	frame = s.types("\x1b[2J")
	assert.Equal(t, `\x1b[2J`, said(frame))
	assert.True(t, frame.Quit)
}

func TestTheOrderOfRequests(t *testing.T) {
	s := sit(t, `
		local function note(n) return { type = "note", n = n } end
		sandbox.console {
			line = function(_, ui) ui.send(note(1), note(0), note(2)) ui.send(note(3)) ui.say("sent") end,
			result = function(_, ui, result, req)
				ui.say { req.n, "=", result.output or result.error }
				if req.n == 1 then ui.send(note(4)) end
			end,
			event = function(_, ui, event) ui.say { event.event, event.n } end,
		}`)
	assert.Equal(t, "sent|1=1|noted1|4=4|noted4|0=no zero|3=3|noted3", said(s.types("")))
}

func TestRejectionsAndFailedScriptsAreSaid(t *testing.T) {
	frame := sit(t, `sandbox.on("tick", function() error("late") end)`+onLine(`ui.send { type = "note", n = 0 } ui.send { type = "tick" }`)).types("")
	assert.Equal(t, "no zero|a/scripts/console.lua:1: late", said(frame))
	assert.Zero(t, frame.Faults)
}

func TestStateLastsUnlessTheCallFails(t *testing.T) {
	s := sit(t, onLine(`
		ui.state[#ui.state + 1] = text
		ui.say("said")
		ui.send { type = "note", n = 1 }
		if text == "error" then error("oops", 0) elseif text == "fail" then pcall(ui.fail, "bad") elseif text == "reset" then ui.state = {} end`))
	s.types("ok")
	failed, crashed := s.types("fail"), s.types("error")
	assert.Equal(t, "said|bad", said(failed))
	assert.Zero(t, failed.Faults)
	assert.Regexp(t, `^[^|]*oops$`, said(crashed))
	assert.Equal(t, 1, crashed.Faults)
	assert.Equal(t, `["ok"]`, s.state.String())
	assert.Len(t, s.sent, 1)
	assert.Zero(t, s.types("reset").State.Size())
}

func TestMistakesAreShownAndChangeNothing(t *testing.T) {
	for body, want := range map[string]string{
		`return ctx.data`:                        "a console cannot read ctx.data",
		`ctx.data = {}`:                          "a console cannot set ctx.data",
		`ctx.give("ada", "wood")`:                "a console cannot call ctx.give",
		`ctx.enqueue { type = "tick" }`:          "a console cannot call ctx.enqueue",
		`ctx.random()`:                           "a console cannot draw random numbers",
		`math.random()`:                          "a console cannot draw random numbers",
		`ui.cursor = 1`:                          "keep your own values in ui.state",
		`ui.state.f = print`:                     "ui.state",
		`ui.sendd {}`:                            `did you mean "send"`,
		`ui.send()`:                              "table expected",
		`ui.send { type = "mvoe" }`:              `did you mean "move"`,
		`ui.send { type = "leave" }`:             `"actor" is missing`,
		`ui.say { text = "", colour = "" }`:      `ui.say's text has the unknown key "colour"`,
		`for i = 1, 17 do ui.view("p" .. i) end`: "at most 16 players",
		`while true do end`:                      "steps",
	} {
		s := sit(t, onLine(body))
		before := s.world.Hash()
		frame := s.types("")
		assert.Contains(t, said(frame), "console.lua:1: ", body)
		assert.Contains(t, said(frame), want, body)
		assert.Equal(t, 1, frame.Faults, body)
		assert.Equal(t, before, s.world.Hash(), body)
	}
}

func TestEndlessSendingStops(t *testing.T) {
	s := sit(t, `local function again(_, ui) ui.send { type = "tick" } end sandbox.console { line = again, result = again }`)
	assert.Contains(t, said(s.types("")), "more than the limit of 20 requests")
	assert.Len(t, s.sent, 20)
}

func TestATablesErrorEndsTheInput(t *testing.T) {
	s := sit(t, onLine(`ui.send { type = "tick" } ui.send { type = "tick" }`))
	s.broken = io.ErrClosedPipe
	_, err := s.Handle(console.Input{Line: new("")})
	require.ErrorIs(t, err, io.ErrClosedPipe)
	assert.Len(t, s.sent, 1)
}

func TestAPlayersActorIsFilledIn(t *testing.T) {
	for _, script := range []string{onLine(`ui.send(sandbox.parse_json(text))`), ""} {
		for line, want := range map[string]string{
			`{"type":"move","at":[1,0]}`:     `{"actor":"ada","at":[1,0],"type":"move"}`,
			`{"Type":"Leave"}`:               `{"Type":"Leave","actor":"ada"}`,
			`{"type":"note"}`:                `{"actor":"ada","type":"note"}`,
			`{"type":"inspect"}`:             `{"type":"inspect"}`,
			`{"Actor":"bob","type":"leave"}`: `{"Actor":"bob","type":"leave"}`,
		} {
			s := sit(t, script)
			s.Operator = false
			assert.Zero(t, s.types(line).Faults, line)
			assert.Equal(t, []string{want}, s.sent)
		}
		s := sit(t, script)
		s.Operator = false
		assert.Contains(t, said(s.types(`{"type":"move"}`)), `"at" is missing`)
	}
}

func TestAPlayerSeesOnlyTheirOwn(t *testing.T) {
	s := sit(t, onLine(`
		if text == "count" then ctx.count("bob", "wood") end
		ui.say { ui.view().secret, " ", ctx.entity("ada").hp or "hidden" }
		if text == "view" then ui.say(ui.view("bob").secret) end`))
	assert.Equal(t, "ada's 20|bob's", said(s.types("view")))
	s.Operator = false
	s.Censor = func(engine.WorldState) func(engine.Table) engine.Table {
		return func(description engine.Table) engine.Table { return description.With("hp", nil) }
	}
	assert.Equal(t, "ada's hidden", said(s.types("")))
	for _, line := range []string{"view", "count"} {
		assert.Contains(t, said(s.types(line)), "may ask only about that player")
	}
}

func TestScreens(t *testing.T) {
	show := func(body string) *console.Frame {
		return sit(t, "sandbox.console { screen = function() "+body+" end }").handle(console.Input{})
	}
	assert.Nil(t, show("").Screen)
	assert.Nil(t, show("return false").Screen)
	canvas := drawn(show("return { world = { 0, 0 }, mark = { 2, 1 } }"))
	assert.Equal(t, "@\n####", canvas.String())
	assert.Equal(t, "#a52a2a", canvas[1][2].Color)
	assert.True(t, canvas[1][2].Reverse)
	assert.False(t, canvas[1][1].Reverse)
	assert.Equal(t, "@\n####", drawn(show("return { world = { 1e300, -9 }, mark = { 9, 9 } }")).String())
	for body, want := range map[string]string{`error("oops")`: "console.lua:1: oops", "return { bar = 1 }": "console.lua:1: console: screen.max must be a number"} {
		frame := show(body)
		assert.Contains(t, drawn(frame).String(), want)
		assert.Equal(t, 1, frame.Faults)
	}
}

func TestPacksWithoutAConsoleTakeJSON(t *testing.T) {
	s := sit(t, "")
	frame := s.types(`{"type": "move", "actor": "ada", "at": [1, 0]}`)
	assert.Contains(t, said(frame), "ada moved")
	assert.Equal(t, " @\n####", drawn(frame).String())
	assert.Empty(t, said(s.types(" ")))
	for _, line := range []string{"move", "[]", "1", `{"type": "move"}`, `{"type": "tick", "type": "tick"}`} {
		assert.NotEmpty(t, said(s.types(line)), line)
	}
	assert.Len(t, s.sent, 1)
	assert.Nil(t, s.handle(console.Input{Piped: true}).Screen)
}

const payCommand = `sandbox.request("pay", {
	help = "Give coins", command = { "to", "coins" }, fields = { to = "string", coins = "integer" },
	handle = function(_, req) return req.coins end,
})`

func TestTypedCommands(t *testing.T) {
	own := `sandbox.console { line = function(_, ui, text) ui.say("own " .. text) end, result = function(_, ui) ui.say("result") end }`
	for script, unknown := range map[string]string{payCommand: `unknown command "pai" (did you mean "pay"?)`, payCommand + own: "own /pai"} {
		s := sit(t, script)
		assert.Equal(t, "5", said(s.types(" /PAY bob 5")))
		assert.Equal(t, "coins is missing; type /pay <to> <coins>", said(s.types("/pay bob")))
		assert.Contains(t, said(s.types("/pay bob 1.5")), "coins")
		assert.Equal(t, unknown, said(s.types("/pai")))
		assert.Equal(t, []string{`{"actor":"ada","coins":5,"to":"bob","type":"pay"}`}, s.sent)
	}
	assert.Contains(t, sit(t, payCommand).handle(console.Input{}).Help, "\n/pay <to> <coins>  Give coins")
}
