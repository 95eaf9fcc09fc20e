package scripting_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/scripting"
)

// files are those of one pack.
type files = map[string]string

const mainFile = "scripts/main.lua"

func script(lua string) files { return files{mainFile: lua} }

// probe is a pack whose request "probe" has the given body.
func probe(body string) files {
	return script(`sandbox.request("probe", function(ctx, req) ` + body + "\nend)")
}

const basics = `
	sandbox.item("wood", { kind = "placeable", max_stack = 10, extra = { fuel = 3 } })
	sandbox.item("crate", { kind = "chest", capacity = 2 })
	sandbox.mob("rat", { max_hp = 5, attack = 0, defense = 0, speed = 1, reach = 1 })
	sandbox.effect("might", { apply = function(stats, value) stats.attack = stats.attack + value end })`

// A game is a world with the player "ada" at [0, 0] and the rat "r" at [3, 0].
type game struct {
	t       testing.TB
	set     *loader.Set
	world   engine.WorldState
	printed []scripting.LogEntry
}

// load builds the basics, and then packs called "a", "b" and so on, each depending on the one before.
func load(t testing.TB, packs ...files) (*game, diag.Problems) {
	g, previous := &game{t: t}, "basics"
	first, _ := loader.FromFiles(previous, script(basics))
	sources := []*loader.Source{first}
	for i, own := range packs {
		name := string(rune('a' + i))
		own["pack.toml"] += fmt.Sprintf("\ndepends = [%q]", previous)
		source, problems := loader.FromFiles(name, own)
		require.Empty(t, problems)
		sources, previous = append(sources, source), name
	}
	var problems diag.Problems
	g.set, problems = loader.Build(sources, func(entry scripting.LogEntry) { g.printed = append(g.printed, entry) })
	return g, problems
}

func start(t testing.TB, packs ...files) *game {
	t.Helper()
	g, problems := load(t, packs...)
	require.Empty(t, problems)
	var err error
	g.world, err = engine.NewWorld(g.set.Rules, engine.Layout{Width: 256, Height: 128, Mobs: []engine.Spawn{{Mob: "rat", ID: "r", At: engine.Position{X: 3}}}})
	require.NoError(t, err)
	g.play(`"type":"join","actor":"ada","capacity":2`)
	return g
}

func (g *game) submit(request engine.Request) (results []engine.Result) {
	g.world = g.world.Submit(engine.Origin{}, request, func(r engine.Result) { results = append(results, r) })
	return results
}

func asJSON(results []engine.Result) string {
	var text []byte
	for _, r := range results {
		text = r.AppendJSON(text)
	}
	return string(text)
}

// play submits each line: the members of a JSON request, which must succeed unless "=>" and a code
// follow. After each "~" comes text that the results, or the error in parsing, must contain.
func (g *game) play(lines string) {
	g.t.Helper()
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		parts := strings.Split(strings.TrimSpace(line), " ~ ")
		members, code, _ := strings.Cut(parts[0], " => ")
		request, err := g.set.Rules.ParseRequest([]byte("{" + members + "}"))
		got, text := "malformed", fmt.Sprint(err)
		if err == nil {
			before, results := g.world.Hash(), g.submit(request)
			got, text = string(results[0].Code()), asJSON(results)
			if got != "" {
				require.Equal(g.t, before, g.world.Hash(), "a rejection changed the world: %s", line)
			}
		}
		require.Equal(g.t, code, got, "%s gave %s", line, text)
		for _, fragment := range parts[1:] {
			require.Contains(g.t, text, fragment, line)
		}
	}
}

func (g *game) reload() {
	saved, err := g.world.MarshalJSON()
	require.NoError(g.t, err)
	g.world, err = engine.LoadWorld(g.set.Rules, saved)
	require.NoError(g.t, err)
}
