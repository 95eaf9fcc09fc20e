-- Finds the player nearest to a mob without looking at them all. ctx.data.crowd lists where each lately was, under
-- the stretch of the map that they are in and the two beside it. A list runs ID, x, y, ID, x, y, because each table
-- within ctx.data has a price to read, and every mob reads these.
local crowd = {}

local STRETCH = 32

---@param ctx sandbox.Context
function crowd.note(ctx)
  local stretches = {}
  for _, id in ipairs(ctx.players()) do
    local at = ctx.entity(id).at
    local middle = math.floor(at[1] / STRETCH)
    for i = middle - 1, middle + 1 do
      local list = stretches[i] or {}
      local last = #list
      list[last + 1], list[last + 2], list[last + 3] = id, at[1], at[2]
      stretches[i] = list
    end
  end
  ctx.data.crowd = stretches
end

---@param ctx sandbox.Context
---@param at sandbox.Position
---@return string? player nil if nobody is within a stretch or two
---@return number distance
---@return number? x of the player
function crowd.nearest(ctx, at)
  local x, y, nearest, least = at[1], at[2], nil, (2 * STRETCH) ^ 2
  local list = ctx.data.crowd[math.floor(x / STRETCH)] or {}
  for i = 1, #list, 3 do
    local squared = (list[i + 1] - x) ^ 2 + (list[i + 2] - y) ^ 2
    if squared < least then nearest, least = i, squared end
  end
  return nearest and list[nearest], math.sqrt(least), nearest and list[nearest + 1]
end

return crowd
