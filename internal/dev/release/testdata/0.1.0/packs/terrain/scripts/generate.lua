-- All chance comes from ctx.random, so a seed always gives the same world. y grows downwards.
local noise = require("noise")
local terrain = sandbox.data("terrain")

---@class terrain.Land
---@field spawn sandbox.Position
---@field surface table<integer, integer> the y of the grass, by x

---@param ctx sandbox.Context
---@param land terrain.Land
---@param y number
---@return number depth 0 at the spawn's height, 1 at the bottom
local function depth_of(ctx, land, y)
  return (y - land.spawn[2]) / (ctx.height - land.spawn[2])
end

---Returns the height of the grass in each column. The hills flatten out towards the spawn.
---@param ctx sandbox.Context
---@param spawn sandbox.Position
---@return table<integer, integer>
local function shape_hills(ctx, spawn)
  local hills, surface = terrain.hills, {}
  local broad = noise.field(ctx, hills.length, ctx.height)
  local fine = noise.field(ctx, hills.length / 3, ctx.height)
  for x = 0, ctx.width - 1 do
    local wildness = math.min(math.max(math.abs(x - spawn[1]) - terrain.clearing, 0) / hills.length, 1)
    local rise = (broad(x, 0) + fine(x, 0) / 4) * hills.height * wildness
    surface[x] = math.max(math.floor(spawn[2] + 1.5 - rise), 0)
  end
  return surface
end

---Lays grass, soil and stone, and leaves out the caves: tunnels follow the line on which one field
---is zero, and caverns open where another is high.
---@param ctx sandbox.Context
---@param land terrain.Land
local function lay_ground(ctx, land)
  local caves = terrain.caves
  local winding = noise.field(ctx, caves.size * 1.5, caves.size)
  local hollow = noise.field(ctx, caves.size, caves.size / 2)
  local rough = noise.field(ctx, caves.size / 3, caves.size / 4)
  for x = 0, ctx.width - 1 do
    for y = land.surface[x], ctx.height - 1 do
      local below, bump = y - land.surface[x], rough(x, y)
      local is_tunnel = math.abs(winding(x, y) + bump * caves.tunnels) < caves.tunnels
      local is_cavern = hollow(x, y) + bump / 6 > 1 - (1 - caves.caverns) * depth_of(ctx, land, y)
      if below == 0 then
        ctx.set_block({ x, y }, "grass")
      elseif below <= caves.roof or y == ctx.height - 1 or not (is_tunnel or is_cavern) then
        ctx.set_block({ x, y }, below <= terrain.hills.soil + bump * 2 and "dirt" or "stone")
      end
    end
  end
end

---Each vein is a random walk that turns stone into ore.
---@param ctx sandbox.Context
---@param land terrain.Land
local function scatter_ores(ctx, land)
  local top, span = land.spawn[2], ctx.height - land.spawn[2]
  for ore, rule in pairs(terrain.ores) do
    for _ = 1, math.ceil(rule.veins * ctx.width * ctx.height / 1000) do
      local depth = rule.depth[1] + ctx.random() * (rule.depth[2] - rule.depth[1])
      local at = { ctx.random(0, ctx.width - 1), math.floor(top + depth * span) }
      for _ = 1, rule.size do
        if ctx.block(at) == "stone" then
          ctx.set_block(at, ore)
        end
        local axis = ctx.random(2)
        at[axis] = at[axis] + (ctx.random(2) == 1 and 1 or -1)
      end
    end
  end
end

---Fills a cell, unless it is taken or off the map.
---@param ctx sandbox.Context
---@param x integer
---@param y integer
---@param block string
local function grow(ctx, x, y, block)
  if x >= 0 and x < ctx.width and y >= 0 and y < ctx.height and not ctx.block({ x, y }) then
    ctx.set_block({ x, y }, block)
  end
end

-- How far the leaves spread to each side, row by row from the top.
local CROWN = { 1, 2, 2, 1 }

---@param ctx sandbox.Context
---@param land terrain.Land
local function plant_trees(ctx, land)
  local trees, next_free = terrain.trees, 0
  for x = 0, ctx.width - 1 do
    if x >= next_free and math.abs(x - land.spawn[1]) > terrain.clearing and ctx.random() < trees.chance then
      local top = land.surface[x] - ctx.random(trees.trunk[1], trees.trunk[2])
      for y = top, land.surface[x] - 1 do
        grow(ctx, x, y, "wood")
      end
      for row, spread in ipairs(CROWN) do
        for dx = -spread, spread do
          grow(ctx, x + dx, top + row - 3, "leaves")
        end
      end
      next_free = x + trees.gap
    end
  end
end

---Puts at most one plant or mob in a cell of floor.
---@param ctx sandbox.Context
---@param at sandbox.Position
---@param depth number
local function settle(ctx, at, depth)
  for id, rule in pairs(terrain.life) do
    if depth >= rule.depth[1] and depth <= rule.depth[2] and ctx.random() < rule.chance then
      if sandbox.rules.mobs[id] then
        ctx.spawn(id, at)
      else
        ctx.set_block(at, id)
      end
      return
    end
  end
end

---@param ctx sandbox.Context
---@param land terrain.Land
local function add_life(ctx, land)
  for x = 0, ctx.width - 1 do
    if math.abs(x - land.spawn[1]) > terrain.clearing then
      for y = math.max(land.surface[x] - 1, 0), ctx.height - 2 do
        if not ctx.block({ x, y }) and ctx.block({ x, y + 1 }) then
          settle(ctx, { x, y }, depth_of(ctx, land, y))
        end
      end
    end
  end
end

---This runs for every new world, drawn maps too, so it waits to be asked by a setting.
---@param ctx sandbox.Context
sandbox.on("create", function(ctx)
  local spawn = ctx.settings.terrain_spawn
  if spawn then
    local land = { spawn = spawn, surface = shape_hills(ctx, spawn) }
    lay_ground(ctx, land)
    scatter_ores(ctx, land)
    plant_trees(ctx, land)
    add_life(ctx, land)
  end
end)
