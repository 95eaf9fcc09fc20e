-- Finding a way over the map.
local path = {}

local SIDES = { { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 } }

---@param a sandbox.Position
---@param b sandbox.Position
---@return number
function path.distance(a, b)
  local dx, dy = b[1] - a[1], b[2] - a[2]
  return math.sqrt(dx * dx + dy * dy)
end

---Returns where a straight move ends that heads for `to` and goes no farther than `length`.
---@param from sandbox.Position
---@param to sandbox.Position
---@param length number
---@return sandbox.Position
function path.toward(from, to, length)
  local distance = path.distance(from, to)
  if distance <= length then
    return to
  end
  local share = length / distance
  return { from[1] + (to[1] - from[1]) * share, from[2] + (to[2] - from[2]) * share }
end

---Returns where to head next on a shortest way to `to`: the middle of a cell beside that of `from`,
---so that a straight move there crosses no block. The search spreads from `to`, breadth first.
---@param ctx sandbox.Context
---@param from sandbox.Position
---@param to sandbox.Position
---@param max_cells integer when to give up
---@return sandbox.Position? waypoint nil if no way was found
function path.waypoint(ctx, from, to, max_cells)
  local width, height = ctx.width, ctx.height
  local from_x, from_y = math.floor(from[1]), math.floor(from[2])
  local to_x, to_y = math.floor(to[1]), math.floor(to[2])
  if from_x == to_x and from_y == to_y then
    return to
  end
  local queue, seen = { { to_x, to_y } }, { [to_y * width + to_x] = true }
  for i = 1, max_cells do
    local cell = queue[i]
    if not cell then
      break
    end
    for _, side in ipairs(SIDES) do
      local x, y = cell[1] + side[1], cell[2] + side[2]
      if x == from_x and y == from_y then
        return { cell[1] + 0.5, cell[2] + 0.5 }
      end
      if x >= 0 and x < width and y >= 0 and y < height and not seen[y * width + x] then
        seen[y * width + x] = true
        if not ctx.block({ x, y }) then
          queue[#queue + 1] = { x, y }
        end
      end
    end
  end
  return nil
end

return path
