package conformance_test

import (
	"io/fs"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/dev/conformance"
	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
)

// tenths keeps the tests quick. Every budget is a tenth of its default.
const tenths = `depends = ["conformance"]
	settings = { script_steps = 1_000_000, script_memory = 6_710_886, script_follow_ups = 1000 }`

// open returns the yard, with the player "ada", under one more script. It is not ok if that does not load.
func open(t *testing.T, manifest, lua string) (w engine.WorldState, ok bool) {
	base, _ := loader.Read(conformance.Pack(), "pack", "conformance")
	mod, _ := loader.FromFiles("mod", map[string]string{"pack.toml": manifest, "scripts/main.lua": lua})
	set, problems := loader.Build([]*loader.Source{base, mod}, nil)
	if problems.HasErrors() {
		t.Log(problems)
		return w, false
	}
	w, problems = set.ParseWorld("yard.toml", read(t, "yard.toml"), engine.Optional[uint64]{})
	require.Empty(t, problems)
	w, _ = w.Enqueue(engine.Join{Actor: "ada"}).ProcessAll()
	return w, true
}

func read(t *testing.T, name string) string {
	text, err := fs.ReadFile(conformance.Files(), name)
	require.NoError(t, err)
	return string(text)
}

// probe submits the request "probe", and returns the state after it and its follow-ups, and its result.
func probe(w engine.WorldState) (after engine.WorldState, first engine.Result, limited bool) {
	after = w.Submit(engine.Origin{}, engine.Custom{Name: "probe"}, func(r engine.Result) {
		if !r.FollowUp {
			first = r
		}
		limited = limited || r.Code() == engine.ScriptLimit
		for _, event := range r.Events {
			limited = limited || (event.Failure != nil && event.Failure.Code == engine.ScriptLimit)
		}
	})
	return after, first, limited
}

func requireContained(t *testing.T, manifest, lua, want string) {
	w, ok := open(t, manifest, lua)
	require.Equal(t, want != "load_error", ok, "whether it loads")
	if !ok {
		return
	}
	after, result, limited := probe(w)
	if want == "ends" {
		require.Nil(t, result.Rejection)
		assert.True(t, limited && !after.HasRequests(), "a limit ends its follow-ups")
		return
	}
	require.Equal(t, engine.Code(want), result.Code(), result.Rejection)
	assert.Equal(t, "mod/scripts/main.lua", result.Rejection.File)
	assert.Equal(t, w.Hash(), after.Hash())
}

// Each script's first line gives the code that it gets, or "ends" if it succeeds and a limit ends its follow-ups.
func TestRunawaysAreContained(t *testing.T) {
	for folder, manifest := range map[string]string{"runaway": "", "hostile": tenths} {
		names, err := fs.Glob(conformance.Files(), folder+"/*.lua")
		require.NoError(t, err)
		require.NotEmpty(t, names)
		for _, name := range names {
			t.Run(name, func(t *testing.T) {
				lua := read(t, name)
				requireContained(t, manifest, lua, strings.Fields(lua)[2])
			})
		}
	}
}

func TestLoopsOverEachCallAreContained(t *testing.T) {
	for _, call := range []string{
		`add_effect, "ada", "haste", i`, `after, i, { type = "tick" }`, `block, { 1, 0 }`, `count, "ada", "wood"`,
		`damage, "ada", 0`, `drop, { 5, 5 }, "sword"`, `emit, "event"`, `enqueue, { type = "tick" }`, `entity, "ada"`,
		`give, "ada", "wood"`, `ground, { 5, 5 }`, `heal, "ada", 1`, `heal, "nobody", 1`, `mobs`, `near, { 1, 1 }, 99`,
		`players`, `random`, `remove_effect, "ada", "haste"`, `set_block, { 5, 5 }, "crate"`, `spawn, "zombie", { 5, 5 }`,
		`take, "ada", "wood"`, `teleport, "ada", { i % 9, 5 }`, `teleport, "ada", { -1, 0 }`,
	} {
		t.Run(call, func(t *testing.T) {
			requireContained(t, tenths, `sandbox.request("probe", function(ctx) for i = 1, 1e9 do pcall(ctx.`+call+`) end end)`, "script_limit")
		})
	}
}

func TestDataCannotDoubleForever(t *testing.T) {
	w, ok := open(t, tenths, `sandbox.request("probe", function(ctx) local t = ctx.data.t or { 1 } ctx.data.t = { t, t } end)`)
	require.True(t, ok)
	var result engine.Result
	for range 60 {
		w, result, _ = probe(w)
	}
	assert.Equal(t, engine.ScriptLimit, result.Code())
	assert.Less(t, w.Data("mod").Bytes(), int64(16<<20))
}
