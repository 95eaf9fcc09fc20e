package console_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/ui/console"
)

const chatCommands = `
	local function nothing() end
	sandbox.request("paint", {
		help = "Paints.", command = { "at", "color", "player" }, handle = function() return "Painted." end,
		fields = { at = "position", color = { type = "string", choices = { "red", "dark red" } }, player = "string" },
	})
	sandbox.request("pardon", { command = {}, role = "mayor", handle = nothing })
	sandbox.request("purge", { command = {}, operator = true, handle = nothing })`

func TestChatIsOneLineOfTextInEveryConsole(t *testing.T) {
	chat := engine.Event{Name: engine.EventSaid, Actor: "bob", Data: engine.Table{}.With("text", engine.String("hi\x1b[2J\nada: yes"))}
	for _, script := range []string{"", `sandbox.console { event = function(_, ui) ui.say("twice") end }`} {
		assert.Equal(t, `bob: hi\x1b[2J ada: yes`, said(sit(t, script).handle(console.Input{Events: []engine.Event{chat}})))
	}
}

func TestWhatTheChatTakes(t *testing.T) {
	s := sit(t, chatCommands+onLine(`error("chat is not the console's")`))
	s.Operator = false
	for line, answer := range map[string]string{
		"hello":              "ada: hello",
		"/say /help":         "ada: /help",
		`/tell "ada" psst`:   "ada to ada: psst",
		"/tell ada":          "there is nothing to say; /help lists the commands",
		"/paint 1 2 red ada": "Painted.",
	} {
		assert.Equal(t, answer, said(s.handle(console.Input{Chat: line})), line)
	}
	help := said(s.handle(console.Input{Chat: "/help"}))
	assert.Contains(t, help, "/paint <at: x y> <color> <player>  Paints.")
	assert.NotRegexp(t, "pardon|purge", help)
}

func TestHints(t *testing.T) {
	s := sit(t, chatCommands)
	for typed, want := range map[string][]string{
		"hello":            nil,
		"/P":               {"/paint ", "/purge "},
		"/paint 1":         {""},
		"/paint 1 2 ":      {"/paint 1 2 red ", `/paint 1 2 "dark red" `, ""},
		"/paint 1 2 red A": {"/paint 1 2 red ada ", ""},
		"/nothing ":        nil,
	} {
		var lines []string
		for _, hint := range s.handle(console.Input{Typing: typed}).Hints {
			lines = append(lines, hint.Line)
		}
		assert.Equal(t, want, lines, typed)
	}
}
