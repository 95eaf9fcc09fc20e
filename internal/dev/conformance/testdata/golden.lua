-- Uses every sort of hook and every call of ctx, for golden_test.go. Any edit changes its digests.

local function tally(ctx, name)
  ctx.data.counts[name] = (ctx.data.counts[name] or 0) + 1
end

local function anywhere(ctx)
  return { ctx.random(ctx.width) - 1, ctx.random(ctx.height) - 1 }
end

sandbox.on("create", function(ctx) ctx.data = { counts = {}, log = {} } end)

sandbox.effect("ember", {
  apply = function(stats, value) stats.speed = stats.speed + value / 3 end,
  on_add = function(ctx, entity) ctx.emit("lit", { who = entity.id }) end,
  on_tick = function(ctx, entity, value) ctx.damage(entity, math.ceil(value)) end,
  on_expire = function(ctx, entity) ctx.emit("cooled", { healed = ctx.heal(entity, 2) }) end,
})

sandbox.item("bell", {
  kind = "placeable",
  drops = { { item = "bell", chance = 0.5 }, { item = "stick", count = 2 } },
  on_use = function(ctx, req) return ctx.near(ctx.entity(req.actor).at, 3) end,
  on_place = function(ctx) tally(ctx, "bells") end,
  on_mine = function(ctx, req) ctx.add_effect(req.actor, "ember", 3) end,
})

sandbox.mob("imp", {
  max_hp = 4, attack = 2, defense = 0, speed = 1, reach = 2, regeneration = -0.3,
  on_tick = function(ctx, mob)
    local near = ctx.near(mob.at, 2)
    ctx.enqueue({ type = "hit", actor = mob.id, target = near[ctx.random(#near)] })
  end,
  on_die = function(ctx, mob) ctx.drop(mob.at, "bell", 2) end,
})

sandbox.before("mine", function(ctx)
  tally(ctx, "mines")
  if ctx.random(5) == 1 then ctx.refuse("the rock holds", "too_tough") end
end)

sandbox.on("hit", function(ctx, req)
  table.insert(ctx.data.log, string.format("%s>%s@%d", req.actor, req.target, ctx.tick))
  if #ctx.data.log > 5 then table.remove(ctx.data.log, 1) end
end)

sandbox.on("tick", function(ctx)
  tally(ctx, "ticks")
  if ctx.tick % 7 == 0 then error("a bad day") end
end)

sandbox.on("die", function(ctx, req) ctx.after(ctx.random(4), { type = "census", of = req.target }) end)

sandbox.view(function(ctx, player_id) return ctx.data.counts[player_id] end)

sandbox.request("census", function(ctx, req)
  local names = {}
  for name, count in pairs(ctx.data.counts) do names[#names + 1] = name:upper() .. count ^ 0.3 end
  return { of = req.of, names = table.concat(names, " "), log = ctx.data.log, ids = { ctx.players(), ctx.mobs() } }
end)

sandbox.request("barter", {
  fields = { item = "string", count = { type = "integer", min = 1 } },
  handle = function(ctx, req)
    tally(ctx, req.actor)
    local paid = ctx.take(req.actor, req.item, 1)
    return { paid, ctx.give(req.actor, "bell", req.count), ctx.count(req.actor, "bell") }
  end,
})

-- A call that meets a filled cell fails, and undoes those before it.
sandbox.request("quake", function(ctx, req)
  local at = anywhere(ctx)
  local found = { block = ctx.block(at), ground = ctx.ground(at), cured = ctx.remove_effect(req.actor, "poison") }
  found.chest = ctx.set_block(at, ({ "bell", "crate" })[math.random(4)])
  ctx.teleport(req.actor, anywhere(ctx))
  if ctx.random(4) == 1 then found.imp = ctx.spawn("imp", anywhere(ctx)) end
  return found
end)
