-- Ordinary play: data of many shapes, effects, timers and hooks.
sandbox.effect("focus", {
  apply = function(stats, value)
    stats.attack = stats.attack + value * 1.5
    stats.reach = stats.reach + value / 3
  end,
  on_tick = function(ctx) ctx.data.focused = (ctx.data.focused or 0) + 1 end,
  on_expire = function(ctx, entity) ctx.give(entity.id, "apple", ctx.random(3)) end,
})

sandbox.on("create", function(ctx)
  ctx.data.gold = 3
  ctx.data.shapes = {
    {}, sandbox.object({}), { 1 }, { 1, 2, 3 }, { x = 0.1, y = -1e21 }, { [2] = true, [0.5] = false, ["3"] = "three" },
    { sandbox.null, "" }, { { { deep = 2 ^ 53 } } },
  }
  ctx.data.long = ("a long string, \"é\" and \0\255 too; "):rep(40)
end)

sandbox.request("note", {
  fields = { key = "string", value = "any?", times = { type = "integer", optional = true, min = 1, max = 9 } },
  handle = function(ctx, req)
    ctx.data.notes = ctx.data.notes or {}
    ctx.data.notes[req.key] = { req.value, by = req.actor, times = req.times }
    ctx.emit("noted", { key = req.key, to = req.actor })
    return ctx.data.notes[req.key]
  end,
})

-- It has no declared fields, so it keeps whatever the envelope lets through.
sandbox.request("keepAll", function(ctx, req)
  ctx.data.kept = req
  return req
end)

sandbox.request("alarm", {
  fields = { ticks = "integer" },
  handle = function(ctx, req) ctx.after(req.ticks, { type = "ring", again = req.ticks > 2 }) end,
})

sandbox.request("ring", {
  operator = true,
  fields = { again = "boolean" },
  handle = function(ctx, req)
    ctx.data.rang = { ctx.tick, ctx.random(1000) }
    if req.again then ctx.after(7, { type = "ring", again = false }) end
  end,
})

sandbox.request("oops", function(ctx, req)
  ctx.data.lost = true
  return req.missing.field
end)

sandbox.before("mine", function(ctx, req)
  if req.at[1] == 20 then ctx.refuse("not here", "protected") end
end)

sandbox.on("tick", function(ctx)
  if ctx.tick == 4 then error("a hook that fails on a tick") end
end)

sandbox.view(function(ctx, player) return { player = player, gold = ctx.data.gold } end)
