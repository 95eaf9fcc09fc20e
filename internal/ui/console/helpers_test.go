package console_test

import (
	"image"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/internal/ui/console"
	"github.com/sandboxctl/sandboxctl/internal/ui/screen"
)

// rules is what every test's pack has besides its console.
const rules = `
	sandbox.item("wood", { kind = "placeable", glyph = "#", color = "brown" })
	sandbox.request("note", function(ctx, req)
		if req.n == 0 then ctx.refuse("no zero") end
		ctx.emit("noted", { n = req.n })
		return req.n
	end)
	sandbox.view(function(_, player) return { secret = player .. "'s" } end)`

// A sitting is ada, as the operator, at a world in which she is at [0, 0].
type sitting struct {
	console.Seat
	t      *testing.T
	world  engine.WorldState
	sent   []string
	broken error // what Submit returns
	state  engine.Table
}

// build loads packs called "a", "b" and so on, with one script each.
func build(t *testing.T, scripts ...string) (*loader.Set, diag.Problems) {
	t.Helper()
	var sources []*loader.Source
	for i, script := range scripts {
		files := map[string]string{"scripts/console.lua": script}
		if i == 0 {
			files["scripts/rules.lua"] = rules
		} else {
			files["pack.toml"] = `depends = ["a"]`
		}
		source, problems := loader.FromFiles(string(rune('a'+i)), files)
		require.Empty(t, problems)
		sources = append(sources, source)
	}
	return loader.Build(sources, nil)
}

func sit(t *testing.T, scripts ...string) *sitting {
	t.Helper()
	set, problems := build(t, scripts...)
	require.Empty(t, problems)
	world, err := engine.NewWorld(set.Rules, engine.Layout{
		Map: []string{"....", "####"}, Legend: map[rune]string{'#': "wood"},
		Settings: engine.Table{}.With("script_steps", engine.Number(100_000)),
	})
	require.NoError(t, err)
	s := &sitting{t: t, world: world.Submit(engine.Origin{}, engine.Join{Actor: "ada"}, func(engine.Result) {})}
	s.Seat = console.Seat{Console: &set.Console, Table: s, Player: "ada", Operator: true, MaxRequests: 20}
	return s
}

// onLine returns a console whose line function has some body.
func onLine(body string) string {
	return "sandbox.console { line = function(ctx, ui, text) " + body + " end }"
}

func (s *sitting) World() engine.WorldState { return s.world }

func (s *sitting) Submit(envelope *engine.Envelope) (results []engine.Result, err error) {
	request, err := s.world.Rules().OpenEnvelope(envelope)
	require.NoError(s.t, err, "a Table gets only well-formed requests")
	s.sent = append(s.sent, string(envelope.AppendRequest(nil)))
	s.world = s.world.SubmitNow(engine.Origin{}, request, func(result engine.Result) { results = append(results, result) })
	return results, s.broken
}

func (s *sitting) handle(input console.Input) *console.Frame {
	s.t.Helper()
	input.State = s.state
	frame, err := s.Handle(input)
	require.NoError(s.t, err)
	s.state = frame.State
	return frame
}

func (s *sitting) types(line string) *console.Frame {
	s.t.Helper()
	return s.handle(console.Input{Line: &line})
}

// said returns what was said, with "|" between.
func said(frame *console.Frame) string {
	var lines []string
	for _, text := range frame.Said {
		lines = append(lines, text.String())
	}
	return strings.Join(lines, "|")
}

func drawn(frame *console.Frame) screen.Canvas {
	return screen.Draw(frame.Screen, nil, image.Pt(200, 24))
}
