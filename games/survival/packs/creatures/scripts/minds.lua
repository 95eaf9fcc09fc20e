-- A mob's data has `wild` if it spawned by itself, and `angry` once a player has hurt it.
local crowd = require("crowd")
local creatures = sandbox.data("creatures")

local CROWD_TICKS = 10
local LONGEST_DROP = 3 -- that a mob steps off by choice

sandbox.install(crowd.note)
sandbox.on("tick", function(ctx)
  if ctx.tick % CROWD_TICKS == 0 then crowd.note(ctx) end
end)

-- A table of our own is cheaper to read than sandbox.rules.
local passable = {}
sandbox.finally(function()
  for id, item in pairs(sandbox.rules.items) do passable[id] = item.solid == false end
end)

local function is_open(ctx, x, y)
  local block = ctx.block({ x, y })
  if block then return passable[block] end
  return x >= 0 and y >= 0 and x < ctx.width and y < ctx.height
end

---Takes one step to a side: up a ledge if need be, but not off a cliff. A flier rises along what is higher.
local function step(ctx, mob, side, mind)
  local x, y = math.floor(mob.at[1]), math.floor(mob.at[2])
  if not is_open(ctx, x + side, y) then
    if not is_open(ctx, x, y - 1) then return end
    if is_open(ctx, x + side, y - 1) then return ctx.teleport(mob, { x + side, y - 1 }) end
    if mind.flies then ctx.teleport(mob, { x, y - 1 }) end
    return
  end
  for drop = 1, LONGEST_DROP do
    if mind.flies or not is_open(ctx, x + side, y + drop) then return ctx.teleport(mob, { x + side, y }) end
  end
end

---A path knows nothing of gravity, so a walker takes one that rises only as a hop onto a ledge.
---@return boolean whether there is a way
local function chase(ctx, mob, prey, mind)
  local path = ctx.path(mob.at, prey.at, { limit = 2 * mind.sight })
  if not path or #path < 2 then return path ~= nil end
  if mind.flies or mind.climbs or path[1][2] >= math.floor(mob.at[2]) then
    ctx.teleport(mob, path[1])
  else
    step(ctx, mob, prey.at[1] < mob.at[1] and -1 or 1, mind)
  end
  return true
end

---@return integer ticks until it thinks again
local function face(ctx, mob, player, mind)
  if mind.temper == "timid" then
    step(ctx, mob, player.at[1] < mob.at[1] and 1 or -1, mind)
  elseif ctx.reaches(mob, player.at) then
    ctx.enqueue { type = "hit", actor = mob.id, target = player.id }
    return mind.attack_ticks
  elseif not chase(ctx, mob, player, mind) then
    return creatures.idle_ticks[1] -- a search that fails is the dearest, and would fail again
  end
  return math.ceil(1 / math.max(mob.stats.speed, 0.01))
end

---A hostile mob drifts towards a player that it cannot yet see, or one who stands still would never meet it.
local function wander(ctx, mob, mind, player_x)
  local side = ctx.random(0, 1) * 2 - 1
  if mind.temper == "hostile" and ctx.random() < creatures.prowl then side = player_x < mob.at[1] and -1 or 1 end
  step(ctx, mob, side, mind)
end

local function think(ctx, mob, mind)
  local id, distance, player_x = crowd.nearest(ctx, mob.at)
  local cares = id and distance <= mind.sight and (mind.temper ~= "proud" or ctx.data_of(mob).angry)
  local player = cares and ctx.entity(id)
  local is_spared = player and ctx.tick < (ctx.data_of(player).spared_until or 0)
  if player and player.hp > 0 and not is_spared then return face(ctx, mob, player, mind) end
  local gives_up = is_spared and mind.temper == "hostile" -- or it would wait beside them, and kill them again
  local is_dawn = mind.lives == "night" and sandbox.has("daylight") and not ctx.call("daylight:is_dark", mob.at)
  if (gives_up or is_dawn or not id) and ctx.data_of(mob).wild then
    ctx.remove(mob)
    return nil
  end
  if id then wander(ctx, mob, mind, player_x) end
  return ctx.random(creatures.idle_ticks[1], creatures.idle_ticks[2])
end

sandbox.finally(function()
  local flies = {}
  for _, id in ipairs(sandbox.rules.tags.flying) do flies[id] = true end
  for id, kind in pairs(creatures.kinds) do
    local mind = {
      temper = kind.temper, lives = kind.lives, climbs = kind.climbs, flies = flies[id],
      sight = kind.sight or creatures.sight, attack_ticks = kind.attack_ticks or creatures.attack_ticks,
    }
    sandbox.mob(id, {
      override = true, timer = creatures.idle_ticks, on_timer = function(ctx, mob) return think(ctx, mob, mind) end,
    })
  end
end)

sandbox.listen("damage", function(ctx, event)
  local mob = event.by and ctx.entity(event.target)
  if not (mob and mob.kind == "mob" and creatures.kinds[mob.name]) or ctx.data_of(mob).angry then return end
  ctx.data_of(mob).angry = true
  ctx.set_timer(mob, CROWD_TICKS)
end)
