-- Hostile mobs. They run on a timer, not a tick hook, so that a world pays nothing until they are woken.
-- ctx.data.mobs_due is the tick of their next turn.
local map = require("map")
local rules = sandbox.data("play").mobs

local function schedule(ctx)
  ctx.data.mobs_due = ctx.tick + rules.turn_ticks
  ctx.after(rules.turn_ticks, { type = "mob_turn" })
end

-- Whether something that happens every so many ticks has fallen due since the last turn.
local function is_due(ctx, period)
  return math.floor(ctx.tick / period) > math.floor((ctx.tick - rules.turn_ticks) / period)
end

local function is_prey(entity)
  return entity.kind == "player" and map.distance(entity.at, entity.respawn) > rules.safe_radius
end

local function hunt(ctx, mob)
  local prey = map.nearest(ctx, mob.at, rules.sight, is_prey)
  if not prey then return end
  local steps, first = map.way(ctx, mob.at, prey.at, rules.sight)
  if not steps then return end
  if steps <= math.ceil(mob.stats.reach) and map.distance(mob.at, prey.at) <= mob.stats.reach then
    if is_due(ctx, rules.attack_ticks) then ctx.enqueue { type = "hit", actor = mob.id, target = prey.id } end
  elseif mob.stats.speed > 0 and is_due(ctx, 1 / mob.stats.speed) then
    ctx.teleport(mob.id, first) -- a move request could go only one tick's distance
  end
end

-- Returns the IDs of the mobs that have prey in sight, so that the others cost nothing.
local function alerted(ctx)
  local ids, listed, players = {}, {}, ctx.players()
  for _, id in ipairs(players) do listed[id] = true end
  for _, id in ipairs(players) do
    local player = ctx.entity(id)
    for _, other in ipairs(is_prey(player) and ctx.near(player.at, rules.sight) or {}) do
      if not listed[other] then listed[other], ids[#ids + 1] = true, other end
    end
  end
  return ids
end

sandbox.request("mob_wake", {
  help = "Make the mobs hunt players from now on, in a world that sets hostile_mobs",
  fields = {},
  handle = function(ctx)
    if ctx.settings.hostile_mobs and (ctx.data.mobs_due or -1) < ctx.tick then schedule(ctx) end
  end,
})

sandbox.request("mob_turn", {
  help = "The timer of mob_wake; it does nothing before it is due",
  operator = true,
  fields = {},
  handle = function(ctx)
    if ctx.tick < (ctx.data.mobs_due or math.huge) then return end
    schedule(ctx)
    for _, id in ipairs(alerted(ctx)) do
      local mob = ctx.entity(id)
      if mob.hp > 0 then hunt(ctx, mob) end
    end
  end,
})
