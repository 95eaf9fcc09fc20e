package lint_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/scripting/internal/lint"
)

// FuzzCheck wants no panic, and the same warnings each time.
func FuzzCheck(f *testing.F) {
	f.Add(`local t = {} sandbox:on() sandbox.on("hit", function(c, req) t[req.x] = c:give(req.actor, a or "b") end)`)
	f.Add(`local M = require("m") function M.f(ctx, req) pcall(ctx.emit, { event = M }) return M.f(ctx, req) end return M`)
	f.Add(`if not sandbox.has("x") then return end for _, v in pairs(sandbox.rules.tags.a) do table.insert(v, ("%s_x"):format()) end`)
	f.Add(`sandbox.item("a", { on_place = function(ctx, r) ctx.enqueue { type = "spawn", mob = r.at == "a" } end })`)
	rules, err := engine.NewGameRules(engine.Content{})
	require.NoError(f, err)
	f.Fuzz(func(t *testing.T, source string) {
		members := map[string][]string{lint.Globals: {"sandbox"}, "ctx": {"give"}}
		packs := []lint.Pack{{Name: "p", Files: map[string]string{"lib/m.lua": source}, Members: members}}
		first, _ := lint.Check(packs, rules, nil)
		second, _ := lint.Check(packs, rules, nil)
		assert.Equal(t, first, second)
	})
}
