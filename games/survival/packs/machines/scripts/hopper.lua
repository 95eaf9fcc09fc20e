local hopper = sandbox.data("machines").hopper

---A chest whose pack is away is closed.
local function chest_at(ctx, x, y)
  local block, id = ctx.block({ x, y })
  return id and sandbox.rules.items[block] and id
end

---Another hopper above feeds this one by itself.
local function source(ctx, x, y)
  if y == 0 or ctx.block({ x, y - 1 }) == "hopper" then return nil end
  return chest_at(ctx, x, y - 1) or { x, y - 1 }
end

sandbox.item("hopper", {
  override = true,
  timer = hopper.ticks,
  on_place = function(ctx, req)
    local state = ctx.data_of(req.at)
    state.owner = req.actor
    state.facing = req.at[1] < math.floor(ctx.entity(req.actor).at[1]) and -1 or 1
  end,
  on_timer = function(ctx, at)
    local x, y, state = at[1], at[2], ctx.data_of(at)
    local own, one = chest_at(ctx, x, y), { count = 1, by = state.owner }
    local from, to = source(ctx, x, y), chest_at(ctx, x, y + 1) or chest_at(ctx, x + (state.facing or 1), y)
    local pushed = to and ctx.transfer(own, to, one) or 0
    local pulled = from and ctx.transfer(from, own, one) or 0
    return pushed + pulled > 0 and hopper.ticks or hopper.idle_ticks
  end,
})
