-- A block that can be walked through, and that grows. Its timer is its own, and goes when it goes.
sandbox.item("STARTER_herb", {
  kind = "placeable",
  name = "Herb",
  solid = false,
  timer = 100,
  ---@param ctx sandbox.Context
  ---@param at sandbox.Position
  on_timer = function(ctx, at)
    if #ctx.ground(at) == 0 then
      ctx.drop(at, "gel")
    end
    return 100 -- ticks until the next time
  end,
})
