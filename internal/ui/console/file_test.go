package console_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/internal/ui/console"
)

const fileText = `{"games": [
	{"actions": []},
	{"actions":
		[1]}]}`

var withFile = console.Input{Start: true, File: &console.File{Name: "in.json", Text: fileText}}

func onFile(body string) string {
	return `sandbox.console {
		file = function(_, ui, text, name) ` + body + ` end,
		result = function(_, ui, result) ui.say("result") ui.output(result.output) end,
		start = function(_, ui) ui.say("start") end,
		screen = function() return "screen" end,
	}`
}

func TestAFileIsPlayedBeforeTheStart(t *testing.T) {
	frame := sit(t, onFile(`for _ = 1, 200000 do end ui.say { name, text:sub(1, 2) } ui.send { type = "note", n = 1 }`)).handle(withFile)
	assert.Equal(t, `in.json{"|result|start`, said(frame))
	assert.Nil(t, frame.Output)
}

func TestABatchOnlyOutputs(t *testing.T) {
	frame := sit(t, onFile(`ui.batch() ui.output("first") ui.send { type = "note", n = 7 }`)).handle(withFile)
	assert.Equal(t, []engine.Value{engine.String("first"), engine.Number(7)}, frame.Output)
	assert.Equal(t, "result", said(frame))
	assert.Nil(t, frame.Screen)
	assert.Equal(t, []engine.Value{}, sit(t, onFile(`ui.batch()`)).handle(withFile).Output)
}

func TestARefusedFileIsNamedWithItsLine(t *testing.T) {
	for script, want := range map[string]string{
		onFile(`ui.fail("bad")`):                              "in.json: bad",
		onFile(`ui.fail("bad", 7)`):                           "in.json:7: bad",
		onFile(`ui.fail("bad", -7)`):                          "in.json: bad",
		onFile(`ui.fail("bad", { "games", 1 })`):              "in.json:2: bad",
		onFile(`ui.fail("bad", { "games", 2, "actions" })`):   "in.json:4: bad",
		onFile(`ui.fail("bad", { "games", 2, "absent", 1 })`): "in.json:3: bad",
		onFile(`error("oops")`):                               "in.json: a/scripts/console.lua:2: oops",
		`sandbox.console {}`:                                  "in.json: a reads no file; for a batch of requests, use run",
	} {
		_, err := sit(t, script).Handle(withFile)
		require.IsType(t, diag.Problems{}, err)
		assert.EqualError(t, err, want)
	}
}
