-- Finding a way over the map.
local path = {}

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
---so that a straight move there crosses no block.
---@param ctx sandbox.Context
---@param from sandbox.Position
---@param to sandbox.Position
---@param limit integer the longest way to consider, in steps
---@return sandbox.Position? waypoint nil if no way was found
function path.waypoint(ctx, from, to, limit)
  local cells = ctx.path(from, to, { limit = limit })
  if not cells then
    return nil
  end
  if #cells == 0 then
    return to
  end
  return { cells[1][1] + 0.5, cells[1][2] + 0.5 }
end

return path
