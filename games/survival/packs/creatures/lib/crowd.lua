-- Finds the player nearest to a mob without looking at them all. ctx.data.crowd lists where each lately was, under
-- the stretch of the map that they are in and the two beside it.
local crowd = {}

local STRETCH = 32

---@param ctx sandbox.Context
function crowd.note(ctx)
  local stretches = {}
  for _, id in ipairs(ctx.players()) do
    local at = ctx.entity(id).at
    local middle = math.floor(at[1] / STRETCH)
    for i = middle - 1, middle + 1 do
      stretches[i] = stretches[i] or {}
      table.insert(stretches[i], { id, at[1], at[2] })
    end
  end
  ctx.data.crowd = stretches
end

---@param ctx sandbox.Context
---@param at sandbox.Position
---@return string? player nil if nobody is within a stretch or two
---@return number distance
function crowd.nearest(ctx, at)
  local x, y, nearest, least = at[1], at[2], nil, (2 * STRETCH) ^ 2
  for _, player in ipairs(ctx.data.crowd[math.floor(x / STRETCH)] or {}) do
    local squared = (player[2] - x) ^ 2 + (player[3] - y) ^ 2
    if squared < least then nearest, least = player[1], squared end
  end
  return nearest, math.sqrt(least)
end

return crowd
