local map = require("base:map")
local creatures = sandbox.data("creatures")

local FLOOR_SEARCH = 10 -- cells above and below the player

---Returns an empty cell with a floor, in a column some way from a player.
local function find_floor(ctx, near)
  local x = math.floor(near[1]) + ctx.random(creatures.distance[1], creatures.distance[2]) * (ctx.random(0, 1) * 2 - 1)
  for y = math.floor(near[2]) - FLOOR_SEARCH, math.floor(near[2]) + FLOOR_SEARCH do
    local at = { x, y }
    if map.holds(ctx, at) and not ctx.block(at) and map.is_wall(ctx.block({ x, y + 1 })) then return at end
  end
end

---@return "day"|"night"|"cave"|nil habitat nil in a cave that is lit
local function habitat_of(ctx, at)
  local is_outside = ctx.sight({ at[1] + 0.5, at[2] }, { at[1] + 0.5, 0 })
  local is_dark = not is_outside
  if sandbox.has("daylight") then is_dark = ctx.call("daylight:is_dark", at) end
  if is_outside then return is_dark and "night" or "day" end
  return is_dark and "cave" or nil
end

---Each kind is counted apart, so that those stuck behind a tree do not keep away those that can fly over it.
local function has_room(ctx, player, at, kind)
  local neighbours = 0
  for _, id in ipairs(ctx.near(player.at, 1.5 * creatures.distance[2])) do
    local other = ctx.entity(id)
    if other.kind == "player" then
      if map.distance(other.at, at) < creatures.distance[1] then return false end
    elseif other.name == kind then
      neighbours = neighbours + 1
      if neighbours >= creatures.crowd then return false end
    end
  end
  return true
end

local function is_near_haven(ctx, at)
  for block, cells in pairs(creatures.havens) do
    local from, to = map.cell(at, { -cells, -FLOOR_SEARCH }), map.cell(at, { cells, FLOOR_SEARCH })
    if sandbox.rules.items[block] and ctx.find(from, to, block)[1] then return true end
  end
  return false
end

local function spawn_near(ctx, player)
  local at = find_floor(ctx, player.at)
  if not at then return false end
  local habitat, depth, fitting = habitat_of(ctx, at), at[2] / ctx.height, {}
  for id, kind in pairs(creatures.kinds) do
    local is_deep_enough = not kind.depth or (depth >= kind.depth[1] and depth <= kind.depth[2])
    if habitat and kind.lives == habitat and is_deep_enough then fitting[#fitting + 1] = id end
  end
  local kind = #fitting > 0 and fitting[ctx.random(#fitting)]
  if not kind or not has_room(ctx, player, at, kind) then return false end
  if creatures.kinds[kind].temper == "hostile" and is_near_haven(ctx, at) then return false end
  ctx.data_of(ctx.spawn(kind, at)).wild = true
  return true
end

sandbox.on("tick", function(ctx)
  if ctx.tick % creatures.spawn_ticks ~= 0 then return end
  local room = creatures.cap - #ctx.mobs()
  for _, id in ipairs(ctx.players()) do
    if room > 0 and spawn_near(ctx, ctx.entity(id)) then room = room - 1 end
  end
end)
