-- Distances and searches on the map.
local words = require("words")

local map = {}

local SIDES = { { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 } }
local MIDDLE = { 0.5, 0.5 }
local MAX_SCAN = 12 -- cells each way, however long a player's reach

---@param at sandbox.Position
---@param offset? sandbox.Position
---@return sandbox.Position cell the one that holds `at`, or that is `offset` away from it
function map.cell(at, offset)
  offset = offset or { 0, 0 }
  return { math.floor(at[1]) + offset[1], math.floor(at[2]) + offset[2] }
end

---@param a sandbox.Position
---@param b sandbox.Position
---@return number
function map.distance(a, b)
  return math.sqrt((a[1] - b[1]) ^ 2 + (a[2] - b[2]) ^ 2)
end

---@param ctx sandbox.Context
---@param at sandbox.Position
---@return boolean
function map.holds(ctx, at)
  return at[1] >= 0 and at[2] >= 0 and at[1] < ctx.width and at[2] < ctx.height
end

---@param ctx sandbox.Context
---@param at sandbox.Position
---@param radius number
---@return sandbox.Position[] cells
function map.within(ctx, at, radius)
  local cells, middle, span = {}, map.cell(at), math.min(math.ceil(radius), MAX_SCAN)
  for y = math.max(middle[2] - span, 0), math.min(middle[2] + span, ctx.height - 1) do
    for x = math.max(middle[1] - span, 0), math.min(middle[1] + span, ctx.width - 1) do
      local cell = { x, y }
      if map.distance(at, cell) <= radius then cells[#cells + 1] = cell end
    end
  end
  return cells
end

---@param ctx sandbox.Context
---@param from sandbox.Position
---@param to sandbox.Position
---@return boolean whether no wall lies between the middles of their cells
function map.in_sight(ctx, from, to)
  return ctx.sight(map.cell(from, MIDDLE), map.cell(to, MIDDLE))
end

---@param ctx sandbox.Context
---@param me sandbox.Entity
---@return sandbox.Position[] cells those with a block that the player reaches
function map.in_reach(ctx, me)
  local cells, walls_count = {}, ctx.settings.fair_play == true
  for _, cell in ipairs(map.within(ctx, me.at, me.stats.reach)) do
    if ctx.block(cell) and (not walls_count or map.in_sight(ctx, me.at, cell)) then cells[#cells + 1] = cell end
  end
  return cells
end

---@param ctx sandbox.Context
---@param cells sandbox.Position[]
---@return table<string, true> blocks their IDs, and their tags as in "#wood"
function map.blocks_in(ctx, cells)
  local blocks = {}
  for _, cell in ipairs(cells) do
    local id = ctx.block(cell)
    for _, name in ipairs(id and not blocks[id] and words.selectors(id) or {}) do blocks[name] = true end
  end
  return blocks
end

---@param block? string
---@return boolean is_wall whether there is a block, and it keeps entities out
function map.is_wall(block)
  if not block then return false end
  local item = sandbox.rules.items[block]
  return not item or item.solid ~= false
end

---Finds a shortest way around walls, searching outwards from its end.
---@param ctx sandbox.Context
---@param from sandbox.Position
---@param to sandbox.Position
---@param max_steps number
---@return integer? steps nil if there is no way so short
---@return sandbox.Position? first the cell to step to
function map.way(ctx, from, to, max_steps)
  from, to = map.cell(from), map.cell(to)
  if map.distance(from, to) == 0 then return 0, to end
  local edge, seen, walls = { to }, {}, {}
  for steps = 1, max_steps do
    local beyond = {}
    for _, cell in ipairs(edge) do
      for _, side in ipairs(SIDES) do
        local x, y = cell[1] + side[1], cell[2] + side[2]
        if x == from[1] and y == from[2] then return steps, cell end
        local at, key = { x, y }, y * ctx.width + x
        if map.holds(ctx, at) and not seen[key] then
          local block = ctx.block(at)
          if block and walls[block] == nil then walls[block] = map.is_wall(block) end
          seen[key] = true
          if not walls[block] then beyond[#beyond + 1] = at end
        end
      end
    end
    edge = beyond
  end
end

---@param ctx sandbox.Context
---@param at sandbox.Position
---@param radius number
---@param wanted fun(entity: sandbox.Entity): any
---@return sandbox.Entity? nearest of the living players and mobs that are wanted
function map.nearest(ctx, at, radius, wanted)
  local found, least = nil, math.huge
  for _, id in ipairs(ctx.near(at, radius)) do
    local other = ctx.entity(id)
    local distance = map.distance(at, other.at)
    if distance < least and other.hp > 0 and wanted(other) then found, least = other, distance end
  end
  return found
end

return map
