-- What a player does on the map. Each action takes (ctx, ui, me); ui.state.aim is an offset from the player.
local crafting, hands, map, menus = require("crafting"), require("hands"), require("map"), require("menus")
local pace, words = require("pace"), require("words")

local actions = {}

local function is_interactive(entity)
  return entity.kind == "mob" and words.define(entity.name, "mobs").on_interact
end

---Remembers the stations among some cells, so that the hint does not ask for them again.
---@param ctx sandbox.Context
---@param ui sandbox.UI
---@param cells sandbox.Position[]
function actions.note_stations(ctx, ui, cells)
  local stations = crafting.stations()
  for id in pairs(map.blocks_in(ctx, cells)) do ui.state.stations[id] = stations[id] end
end

---@param ctx sandbox.Context
---@param me sandbox.Entity
---@param radius number
---@return sandbox.Entity? mob the nearest that is not behind a wall, nor there to be talked to
function actions.foe(ctx, me, radius)
  return map.nearest(ctx, me.at, radius, function(other)
    return other.kind == "mob" and not is_interactive(other) and map.in_sight(ctx, me.at, other.at)
  end)
end

-- Returns somebody else who stands in a cell: a mob, or with `anybody` a player too.
local function other_at(ctx, me, cell, anybody)
  return map.nearest(ctx, cell, 1.5, function(other)
    return other.id ~= me.id and (anybody or other.kind == "mob") and map.distance(map.cell(other.at), cell) == 0
  end)
end

local function strike(ctx, ui, me, target)
  if not pace.allows(ctx, ui, me, "hit") then return end
  ui.state.foe = { id = target.id, name = (target.kind == "mob" and "The " or "") .. words.who(target) }
  hands.send(ui, { type = "hit", target = target.id, best_tool = true })
end

---Hits the nearest mob.
function actions.fight(ctx, ui, me)
  local mob = actions.foe(ctx, me, me.stats.reach)
  if mob then return strike(ctx, ui, me, mob) end
  if ctx.tick >= (ui.state.paid_by.hit or 0) then ui.fail("No mob is within reach.") end
end

---Hits whoever is aimed at, even a player.
function actions.attack(ctx, ui, me)
  local target = other_at(ctx, me, map.cell(me.at, ui.state.aim), true)
  if not target or not map.in_sight(ctx, me.at, target.at) then ui.fail("Nobody stands where you aim.") end
  strike(ctx, ui, me, target)
end

function actions.mine(ctx, ui, me)
  if not pace.allows(ctx, ui, me, "mine") then return end
  hands.send(ui, { type = "mine", at = map.cell(me.at, ui.state.aim), best_tool = true })
end

function actions.place(_, ui, me)
  hands.send(ui, { type = "place", at = map.cell(me.at, ui.state.aim) })
end

function actions.drop(_, ui)
  hands.send(ui, { type = "drop" })
end

function actions.use(_, ui, me)
  hands.send(ui, { type = "use", at = map.cell(me.at, ui.state.aim) })
end

---Interacts with the mob or the block that is aimed at. If the aim is on nothing of the kind, it takes the nearest
---block that is. For a chest, its ID is asked for, and the result opens its menu.
function actions.open(ctx, ui, me)
  local aim = map.cell(me.at, ui.state.aim)
  local mob, block = other_at(ctx, me, aim), words.define(map.holds(ctx, aim) and ctx.block(aim) or "")
  if mob and is_interactive(mob) then return hands.send(ui, { type = "interact", target = mob.id }) end
  if block.on_interact and block.kind ~= "chest" then return hands.send(ui, { type = "interact", at = aim }) end
  local found, least = nil, math.huge
  for _, cell in ipairs(map.in_reach(ctx, me)) do
    local distance = map.distance(aim, cell) == 0 and -1 or map.distance(me.at, cell)
    local there = words.define(ctx.block(cell) or "")
    if distance < least and (there.kind == "chest" or there.on_interact) then
      found, least, block = cell, distance, there
    end
  end
  if not found then ui.fail("No chest is within reach.") end
  if block.kind ~= "chest" then return hands.send(ui, { type = "interact", at = found }) end
  ui.send { type = "inspect", at = found }
end

function actions.gather(_, ui)
  hands.send(ui, { type = "pick_up", all = true })
end

function actions.eat(_, ui)
  hands.send(ui, { type = "consume", to_heal = true })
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
  local block, mob = ctx.block(ahead), other_at(ctx, me, ahead)
  if mob and is_interactive(mob) then return actions.open(ctx, ui, me) end
  if mob then return strike(ctx, ui, me, mob) end
  if map.is_wall(block) then
    local item = words.define(block)
    if item.on_interact then return hands.send(ui, { type = "interact", at = ahead }) end
    local act = item.kind == "chest" and actions.open or crafting.is_station(block) and menus.open_craft
      or actions.mine
    return act(ctx, ui, me)
  end
  if pace.allows(ctx, ui, me, "move") then hands.send(ui, { type = "move", at = ahead, one_cell = true }) end
end

return actions
