-- Value noise: random heights on a grid, blended smoothly in between.
local noise = {}

---@param a number
---@param b number
---@param t number from 0 to 1
---@return number
local function blend(a, b, t)
  return a + (b - a) * t * t * (3 - 2 * t)
end

---Returns a smooth field over the map, with values from -1 to 1, drawn from the world's generator.
---@param ctx sandbox.Context
---@param across number the width of its features, in cells
---@param down number their height
---@return fun(x: number, y: number): number
function noise.field(ctx, across, down)
  local rows = {}
  for j = 1, ctx.height / down + 2 do
    rows[j] = {}
    for i = 1, ctx.width / across + 2 do
      rows[j][i] = ctx.random() * 2 - 1
    end
  end
  return function(x, y)
    local i, s = math.modf(x / across + 1)
    local j, t = math.modf(y / down + 1)
    local upper, lower = rows[j], rows[j + 1]
    return blend(blend(upper[i], upper[i + 1], s), blend(lower[i], lower[i + 1], s), t)
  end
end

return noise
