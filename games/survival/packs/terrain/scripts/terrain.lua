-- All chance comes from ctx.random, so a seed always gives the same world. y grows downwards.
local ground = require("ground")
local terrain = sandbox.data("terrain")
local noise = sandbox.noise

local ROCKS = { stone = true, deep_stone = true }

---Returns the height of a column's surface, and its biome. Both fade to the spawn's as it comes near.
local function survey(x, spawn, seed)
  local hills = terrain.hills
  local wildness = math.min(math.max(math.abs(x - spawn[1]) - terrain.clearing, 0) / hills.length, 1)
  local rise = (noise(x / hills.length, 0.5, seed) + noise(x * 4 / hills.length, 7.5, seed) / 6) * hills.height
  local warmth = noise(x / terrain.climate.length, 20.5, seed) * 1.5 * wildness
  local nearest
  for _, biome in pairs(terrain.biomes) do
    if not nearest or math.abs(biome.warmth - warmth) < math.abs(nearest.warmth - warmth) then nearest = biome end
  end
  return math.max(math.floor(spawn[2] + 1.5 - rise * wildness), 1), nearest
end

local function sow(ctx, at, plants)
  for plant, chance in pairs(plants) do
    if ctx.random() < chance then return ctx.set_block(at, plant) end
  end
end

---Tunnels follow the line on which one field of noise is zero, and caverns open where another is high.
---A column is laid a run of rock at a time, which costs far less than a cell at a time.
local function lay_rock(ctx, x, top, spawn, seed)
  local caves, bottom = terrain.caves, ctx.height - 1
  local size, tunnels, caverns, roof = caves.size, caves.tunnels, caves.caverns, top + caves.roof
  local deep = spawn[2] + terrain.deep + math.floor(noise(x / 9, 40.5, seed) * 4)
  local first = top
  for y = top, bottom do
    local hollow = y > roof and (math.abs(noise(x / size / 2, y / size, seed + 1)) < tunnels
      or noise(x / size, y * 2 / size, seed + 2) > 1 - (1 - caverns) * y / bottom)
    if first and y > first and (hollow or y == deep or y == bottom) then
      ctx.fill({ x, first }, { x, y - 1 }, first < deep and "stone" or "deep_stone")
      first = y
    end
    if hollow then
      first = nil
    elseif not first then
      first = y
      sow(ctx, { x, y - 1 }, caves.plants)
    end
  end
  ctx.set_block({ x, bottom }, "bedrock")
end

local function lay_column(ctx, x, spawn, seed)
  local top, biome = survey(x, spawn, seed)
  top = math.min(top, ctx.height - 2 - terrain.hills.soil) -- a valley stays above the bedrock
  local soil = top + terrain.hills.soil
  lay_rock(ctx, x, soil + 1, spawn, seed)
  ctx.fill({ x, top + 1 }, { x, soil }, biome.soil)
  ctx.set_block({ x, top }, biome.top)
  sow(ctx, { x, top - 1 }, biome.plants)
end

---Each vein is a random walk that turns rock into ore.
local function scatter(ctx, ore, rule, spawn)
  for _ = 1, rule.veins * ctx.width * (rule.depth[2] - rule.depth[1]) / 1000 do
    local at = { ctx.random(0, ctx.width - 1), spawn[2] + ctx.random(rule.depth[1], rule.depth[2]) }
    for _ = 1, rule.size do
      if ROCKS[ctx.block(at) or ""] then ctx.set_block(at, ore) end
      local axis = ctx.random(2)
      at[axis] = at[axis] + ctx.random(0, 1) * 2 - 1
    end
  end
end

sandbox.on("create", function(ctx)
  if not ground.is_generated(ctx) then return end
  local spawn, seed = ctx.settings.terrain_spawn, ctx.random(2 ^ 30)
  for x = 0, ctx.width - 1 do lay_column(ctx, x, spawn, seed) end
  for ore, rule in pairs(terrain.ores) do scatter(ctx, ore, rule, spawn) end
end)
