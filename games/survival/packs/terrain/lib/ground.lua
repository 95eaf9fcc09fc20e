local ground = {}

---@param ctx sandbox.Context
---@return boolean whether this world's map is drawn by the terrain pack
function ground.is_generated(ctx)
  return ctx.settings.terrain_spawn[1] ~= nil
end

---@param block string
---@return boolean whether it can be built over, which a block whose pack is away cannot
function ground.is_replaceable(block)
  local item = sandbox.rules.items[block]
  return item ~= nil and item.replaceable == true
end

---@param ctx sandbox.Context
---@param x integer
---@return integer y of the column's highest block that cannot be built over, or the map's height
---@return string? block
function ground.top(ctx, x)
  for y = 0, ctx.height - 1 do
    local block = ctx.block({ x, y })
    if block and not ground.is_replaceable(block) then return y, block end
  end
  return ctx.height
end

return ground
