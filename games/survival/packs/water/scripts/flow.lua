local ground = require("terrain:ground")
local water = sandbox.data("water")

local function is_empty(ctx, x, y)
  return x >= 0 and x < ctx.width and y < ctx.height and not ctx.block({ x, y })
end

---Returns the next cell on the way to the nearest drop, if there is one.
local function downhill(ctx, x, y)
  if is_empty(ctx, x, y + 1) then return { x, y + 1 } end
  local sides = { -1, 1 }
  for distance = 1, water.spread do
    for i = #sides, 1, -1 do
      local column = x + sides[i] * distance
      if not is_empty(ctx, column, y) then
        table.remove(sides, i)
      elseif is_empty(ctx, column, y + 1) then
        return { x + sides[i], y }
      end
    end
  end
end

local function wake(ctx, at) ctx.set_timer(at, water.flow_ticks) end

sandbox.item("water", {
  override = true,
  on_add = wake,
  on_neighbor = wake,
  on_timer = function(ctx, at)
    local to = downhill(ctx, at[1], at[2])
    if to and pcall(ctx.move_block, at, to) then return water.flow_ticks end
  end,
})

sandbox.on("create", function(ctx)
  if not ground.is_generated(ctx) then return end
  local level = ctx.settings.terrain_spawn[2] + water.level
  for x = 0, ctx.width - 1 do
    local bed = ground.top(ctx, x)
    if bed > level then ctx.fill({ x, level }, { x, bed - 1 }, "water") end
  end
end)
