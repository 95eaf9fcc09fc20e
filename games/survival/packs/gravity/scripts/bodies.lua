-- Players and mobs. ctx.data.flights has one entry for each that is in the air, by ID.
local map, support = require("base:map"), require("support")
local gravity = sandbox.data("gravity")

---@class gravity.Flight
---@field due integer the tick on which it next falls a cell
---@field y integer the row that it has last moved or fallen to
---@field fallen integer cells since its highest
---@field ceiling integer the highest row that its jump reaches
---@field glide number cells that it may still move before it falls

sandbox.install(function(ctx) ctx.data.flights = {} end)

local function take_off(ctx, id, y, is_jump)
  local flight = {
    due = ctx.tick + gravity.fall_ticks, y = y, fallen = 0,
    ceiling = y - gravity.jump, glide = is_jump and gravity.glide or 0,
  }
  ctx.data.flights[id] = flight
  return flight
end

---One that was teleported is not where its flight has taken it, and comes to no harm.
local function land(ctx, id, at)
  local flight = ctx.data.flights[id]
  local damage = flight.y == at[2] and (flight.fallen - gravity.safe_fall) * gravity.fall_damage or 0
  ctx.data.flights[id] = nil
  if damage > 0 and not support.has_grip(ctx, at) then ctx.damage(id, damage, { cause = "a_fall" }) end
end

local function weigh(ctx, id, at)
  local is_flying = ctx.data.flights[id] ~= nil
  if support.holds(ctx, at) then
    if is_flying and ctx.entity(id) then land(ctx, id, at) end
  elseif not is_flying then
    local entity = ctx.entity(id)
    if entity and not (entity.kind == "mob" and support.is(entity.name, "flying")) then take_off(ctx, id, at[2]) end
  end
end

sandbox.listen("moved", function(ctx, event) weigh(ctx, event.target, event.at) end)

sandbox.listen("block_changed", function(ctx, event)
  if support.is_wall(event.item) then return end
  for _, id in ipairs(ctx.near({ event.at[1] + 0.5, event.at[2] }, 1.2)) do
    weigh(ctx, id, map.cell(ctx.entity(id).at))
  end
end)

-- If the move is then rejected, what this hook wrote is undone with it.
sandbox.before("move", function(ctx, req)
  local player = ctx.entity(req.actor)
  if not player or player.kind ~= "player" then return end
  local from, to = map.cell(player.at), map.cell(req.at)
  local is_held = support.holds(ctx, from)
  if is_held and to[2] >= from[2] and support.holds(ctx, to) then return end
  local flight = ctx.data.flights[req.actor]
  if is_held or not flight then flight = take_off(ctx, req.actor, from[2], is_held) end
  flight.glide = flight.glide - map.distance(player.at, req.at)
  if to[2] < from[2] and (to[2] < flight.ceiling or flight.glide < 0) and not support.has_grip(ctx, to) then
    ctx.refuse("You cannot jump higher. Dig steps, or place a ladder.", "too_high")
  end
  if flight.glide >= 0 then flight.due = ctx.tick + gravity.hang_ticks end
  flight.fallen = math.max(flight.fallen + to[2] - from[2], 0)
  flight.y = to[2]
end)

local function pull(ctx, id, flight)
  local entity = ctx.entity(id)
  local at = entity and entity.at and map.cell(entity.at)
  if not at or support.holds(ctx, at) then
    ctx.data.flights[id] = nil
    return
  end
  flight.due = ctx.tick + gravity.fall_ticks
  flight.glide = 0
  flight.fallen = flight.fallen + 1
  flight.y = at[2] + 1
  ctx.teleport(id, { at[1], flight.y })
end

sandbox.on("tick", function(ctx)
  for id, flight in pairs(ctx.data.flights) do
    if flight.due <= ctx.tick then pull(ctx, id, flight) end
  end
end)
