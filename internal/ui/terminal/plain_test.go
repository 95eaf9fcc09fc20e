package terminal_test

import (
	"bufio"
	"context"
	"encoding/binary"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
	"github.com/sandboxctl/sandboxctl/internal/ui/terminal"
)

// pipe returns what is printed, with "|" for each newline.
func pipe(t *testing.T, script, input string) (string, error) {
	t.Helper()
	var printed strings.Builder
	out := bufio.NewWriter(&printed)
	err := terminal.Plain(t.Context(), newGame(t, script), nil, strings.NewReader(input), out)
	require.NoError(t, out.Flush())
	return strings.ReplaceAll(printed.String(), "\n", "|"), err
}

func TestPiped(t *testing.T) {
	for _, c := range []struct{ script, input, want string }{
		{withKeys, "cc UP space \x1b[A\nu", "n=0||n=5|Undone.||n=4|"},
		{withKeys, "c q c\nc", "n=0|"},
		{withKeys, "cx c", `n=0|"cx": the key "x" does nothing here; ? lists the keys.||n=1|`},
		{withKeys, ":c \x1b", `n=0|got c \x1b||n=0|`},
		{withKeys, "?", "n=0|Count up.||c  count|:  type a command|?  help|u  undo|q  quit||n=0|"},
		{withPrompt, "c\n/undo\n/quit\nc", "n=0|got c||n=0|There is nothing to undo.||n=0|"},
		{`sandbox.console { prompt = ">", line = function(_, ui, text) ui.say(text) end }`, "/quit\n/help", "/quit|/help|"},
		{withPrompt, testkit.UTF16("é\r\n", binary.LittleEndian), "n=0|got é||n=0|"},
		{`sandbox.console { tick_rate = 3, screen = function(ctx) return ctx.tick end }`, "cc", "0||4|"},
		{`sandbox.console { screen = function() return { rows = { "a\nb\nc", { log = true }, { text = "d", grow = true } } } end }`, "", "a|b|c|d|"},
	} {
		got, err := pipe(t, c.script, c.input)
		require.NoError(t, err, c.input)
		assert.Equal(t, c.want, got, c.input)
	}
}

func TestPipedPlayGoesOnAfterAFaultAndThenFails(t *testing.T) {
	got, err := pipe(t, withKeys+`sandbox.key { keys = { "x" }, press = function() error("oops") end }`, "x c")
	require.ErrorIs(t, err, terminal.ErrFaults)
	assert.Regexp(t, `a.lua:\d+: oops\|\|n=1\|$`, got)
}

func TestALineHasALimit(t *testing.T) {
	_, err := pipe(t, withKeys, "c\n"+strings.Repeat(" ", 1<<20+1))
	assert.EqualError(t, err, "<stdin>:2: the line is longer than the limit of 1 MiB")
}

func TestASignalEndsTheWaitForALine(t *testing.T) {
	in, writer := io.Pipe()
	defer writer.Close()
	ctx, stop := context.WithCancel(t.Context())
	stop()
	assert.NoError(t, terminal.Plain(ctx, newGame(t, withKeys), nil, in, bufio.NewWriter(io.Discard)))
}

func TestPrintOutput(t *testing.T) {
	for want, output := range map[string][]engine.Value{"[]\n": {}, "[\n1,\n\"a\"\n]\n": {engine.Number(1), engine.String("a")}} {
		var printed strings.Builder
		terminal.PrintOutput(&printed, output)
		assert.Equal(t, want, printed.String())
	}
}
