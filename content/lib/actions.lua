-- What a player does on the map. Each action takes (ctx, ui, me); ui.state.aim is an offset from the player.
local hands, map, menus, words = require("hands"), require("map"), require("menus"), require("words")
local swing_ticks = sandbox.data("play").swing_ticks

local actions = {}

local function all_stations()
  local stations = {}
  for _, recipe in pairs(sandbox.rules.recipes) do stations[recipe.station or ""] = true end
  return stations
end

---Remembers the stations around a position, so that the hint does not ask for them again.
---@param ctx sandbox.Context
---@param ui sandbox.UI
---@param at sandbox.Position
---@param radius number
function actions.note_stations(ctx, ui, at, radius)
  local stations = all_stations()
  for id in pairs(map.blocks_within(ctx, at, radius)) do ui.state.stations[id] = stations[id] end
end

---@param ctx sandbox.Context
---@param me sandbox.Entity
---@param radius number
---@return sandbox.Entity? mob the nearest that is not behind a wall
function actions.foe(ctx, me, radius)
  return map.nearest(ctx, me.at, radius, function(other)
    return other.kind == "mob" and map.way(ctx, me.at, other.at, math.min(radius * 1.5, 16))
  end)
end

local function weapon_of(me) return me.weapon and words.define(me.weapon.item) or {} end

-- The pause between blows needs a clock, so it is waived while no tick has passed.
local function strike(ctx, ui, me, mob)
  local state, weapon, best = ui.state, weapon_of(me), hands.best(me, "damage")
  if ctx.tick < (state.ready_at or 0) and ctx.tick > state.began then return end
  state.ready_at, state.foe = ctx.tick + swing_ticks, { id = mob.id, name = words.who(mob) }
  local swap = best and (not me.weapon or (weapon.mining_power or 0) > 0)
  hands.send(ui, swap and hands.wear(me, best) or {}, { type = "hit", target = mob.id })
end

---Hits the nearest mob, with the best weapon if the player wields none or a pickaxe.
function actions.fight(ctx, ui, me)
  local mob = actions.foe(ctx, me, me.stats.reach)
  if mob then return strike(ctx, ui, me, mob) end
  if ctx.tick >= (ui.state.ready_at or 0) then ui.fail("No mob is within reach.") end
end

---Mines the cell that is aimed at, with the best pickaxe if the wielded weapon will not do.
function actions.mine(ctx, ui, me)
  local at, best = map.cell(me.at, ui.state.aim), hands.best(me, "mining_power")
  local block = map.holds(ctx, at) and ctx.block(at)
  local swap = block and best and (words.define(block).hardness or 0) > (weapon_of(me).mining_power or 0)
  hands.send(ui, swap and hands.wear(me, best) or {}, { type = "mine", at = at })
end

function actions.place(_, ui, me)
  hands.send(ui, { { type = "place", at = map.cell(me.at, ui.state.aim) } })
end

function actions.drop(_, ui)
  hands.send(ui, { { type = "drop" } })
end

function actions.use(_, ui, me)
  hands.send(ui, { { type = "use", at = map.cell(me.at, ui.state.aim) } })
end

---Asks for the ID of the chest that is aimed at, or else the nearest. The result opens its menu.
function actions.open(ctx, ui, me)
  local found, least = nil, math.huge
  local aim = map.cell(me.at, ui.state.aim)
  for _, cell in ipairs(map.within(ctx, me.at, me.stats.reach)) do
    local distance = map.distance(aim, cell) == 0 and -1 or map.distance(me.at, cell)
    if distance < least and words.define(ctx.block(cell) or "").kind == "chest" then found, least = cell, distance end
  end
  if not found then ui.fail("No chest is within reach.") end
  ui.send { type = "inspect", at = found }
end

---Puts in the bag all that lies within reach.
function actions.gather(ctx, ui, me)
  local plan = hands.free(me)
  local before = #plan
  for _, cell in ipairs(map.within(ctx, me.at, me.stats.reach)) do
    for _ = 1, math.min(#ctx.ground(cell), #me.inventory + 1) do
      plan[#plan + 1], plan[#plan + 2] = { type = "pick_up", at = cell }, hands.store()
    end
  end
  if #plan == before then ui.fail("Nothing lies within reach.") end
  hands.send(ui, plan)
end

---Consumes what is in hand, or else the first thing in the bag that heals.
function actions.eat(_, ui, me)
  for _, held in ipairs(hands.all(me)) do
    local item = words.define(held.item)
    if item.kind == "consumable" and (not held.container or (item.heal or 0) > 0) then
      if held.container and me.hp >= me.stats.max_hp then ui.fail("You are not hurt.") end
      return hands.send(ui, hands.consume(me, held))
    end
  end
  ui.fail("You have nothing that heals. Leaves (&) may hide apples.")
end

---Moves the aim by one cell, within reach.
---@param side sandbox.Position
function actions.aim(_, ui, me, side)
  local aim = map.cell(ui.state.aim, side)
  if map.distance(me.at, map.cell(me.at, aim)) <= me.stats.reach then ui.state.aim = aim end
end

---Turns, and steps ahead or deals with what is in the way.
---@param side sandbox.Position
function actions.walk(ctx, ui, me, side)
  ui.state.aim = side
  local ahead = map.cell(me.at, side)
  if not map.holds(ctx, ahead) then ui.fail("The world ends here.") end
  local block = ctx.block(ahead)
  local mob = map.nearest(ctx, ahead, 1.5, function(other)
    return other.kind == "mob" and map.distance(map.cell(other.at), ahead) == 0
  end)
  if mob then return strike(ctx, ui, me, mob) end
  if map.is_wall(block) then
    local act = words.define(block).kind == "chest" and actions.open or all_stations()[block] and menus.open_craft
    return (act or actions.mine)(ctx, ui, me)
  end
  local plan, moves = {}, math.min(math.ceil(1 / me.stats.speed), 8) -- a slowed player needs several
  for i = 1, moves do
    plan[i] = { type = "move", at = { me.at[1] + side[1] * i / moves, me.at[2] + side[2] * i / moves } }
  end
  hands.send(ui, plan)
end

return actions
