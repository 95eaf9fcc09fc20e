package console_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sandboxctl/sandboxctl/internal/ui/console"
)

func TestLaterPacksTakeKeysAndConsolesOver(t *testing.T) {
	const first = `sandbox.key { keys = { "x", "y" }, press = function(_, ui) ui.say("a") end } sandbox.console {}`
	s := sit(t, first, `sandbox.key { keys = { "y", "z" }, label = "yz", press = function(_, ui) ui.say("b") end }`)
	assert.Equal(t, []console.Key{{Keys: []string{"x"}, Label: "x"}, {Keys: []string{"y", "z"}, Label: "yz"}}, s.handle(console.Input{}).Keys)
	assert.Equal(t, "a", said(s.handle(console.Input{Key: "x"})))
	assert.Equal(t, "b", said(s.handle(console.Input{Key: "y"})))

	frame := sit(t, first, "sandbox.console {}").handle(console.Input{})
	assert.Equal(t, "b", frame.Title)
	assert.Empty(t, frame.Keys)
}

func TestMistakesInDefinitions(t *testing.T) {
	const x = `sandbox.key { keys = { "x" }, press = print } `
	for script, want := range map[string]string{
		`sandbox.console {} sandbox.console {}`:             "a pack has one console",
		`sandbox.console { prompt = ">" }`:                  "a prompt needs a line function",
		`sandbox.console { tick_rate = 101 }`:               "tick_rate is 101",
		`sandbox.console { scren = print }`:                 `did you mean "screen"`,
		`sandbox.key { keys = { "x" } }`:                    "press",
		`sandbox.key { keys = { "escap" }, press = print }`: `unknown key "escap" (did you mean "escape"?)`,
		`sandbox.key { keys = { "\27" }, press = print }`:   `unknown key "\x1b"`,
		x + x: `the key "x" is bound twice`,
	} {
		_, problems := build(t, script)
		assert.ErrorContains(t, problems, "console.lua:1: ", script)
		assert.ErrorContains(t, problems, want, script)
	}
}
