package scripting_test

import (
	"fmt"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sandboxctl/sandboxctl/engine"
)

// Calls share their ctx, their arguments and their drafts, one after another.
func TestNothingCarriesOverFromOneCallToTheNext(t *testing.T) {
	g := start(t, script(`
		local kept, box = nil, {}
		sandbox.export("inner", function(ctx, list)
			local rat = ctx.entity("r")
			rat.hp, rat.at[1], list[1] = -1, -1, "inner"
			return rat
		end)
		sandbox.mob("rat", { override = true, on_tick = function(ctx, mob)
			assert(mob.hp == 5 and mob.at[2] == 0 and mob.mark == nil and mob.stats.mark == nil and getmetatable(mob) == nil)
			assert(tostring(mob) == tostring(mob) and tostring(mob) ~= tostring(ctx))
			assert(not pcall(function() kept = mob end) and not pcall(function() box.mob = mob end) and not pcall(rawset, box, 1, ctx))
			assert(kept == nil and next(box) == nil and not pcall(setmetatable, mob, {}))

			local list = { "outer" }
			for _ = 1, 40 do -- more than are kept for reuse
				assert(ctx.call("a:inner", list).hp == -1 and ctx.entity("r").at[1] == 3)
			end
			assert(mob.hp == 5 and list[1] == "outer" and sandbox.copy(mob).id == mob.id)

			mob.at[2], mob.stats.mark = 9, true
			ctx.data[mob.id] = mob
			rawset(mob, "mark", mob.id)
			mob.hp = 0
			if mob.id == "failing" then error(mob) end
		end })
		sandbox.on("create", function(ctx) ctx.spawn("rat", "failing", { 5, 0 }) ctx.spawn("rat", "last", { 6, 0 }) end)`))
	var worlds sync.WaitGroup
	for range 4 {
		worlds.Go(func() {
			w := g.world
			for range 20 {
				w = w.Submit(engine.Origin{}, engine.Tick{}, func(r engine.Result) {
					if assert.Len(t, r.Events, 1, asJSON([]engine.Result{r})) {
						assert.Contains(t, r.Events[0].Failure.Message, "error object is a table")
					}
				})
			}
			assert.Equal(t, 2, w.Data("a").Size())
			for id, x := range map[string]int{"r": 3, "last": 6} {
				stored := w.Data("a").Field(id).(engine.Table)
				assert.Equal(t, engine.String(id), stored.Field("mark"))
				assert.Equal(t, fmt.Sprintf("[%d,9]", x), stored.Field("at").(engine.Table).String())
			}
		})
	}
	worlds.Wait()
}
