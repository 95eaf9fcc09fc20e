-- The data of a lever or a plate has `owner`, in whose name it signals. A plate's has `pressed` while it is.
local wires = sandbox.data("wires")
local SIDES = { { 0, -1 }, { -1, 0 }, { 1, 0 }, { 0, 1 } }

local function key_of(at) return at[1] .. "," .. at[2] end

---Returns the cells of the blocks that wires join to a cell.
local function ends_of(ctx, source)
  local run, seen, ends = { source }, { [key_of(source)] = true }, {}
  for _, wire in ipairs(run) do -- it grows on the way
    for _, side in ipairs(SIDES) do
      local at = { wire[1] + side[1], wire[2] + side[2] }
      local block = not seen[key_of(at)] and ctx.block(at)
      seen[key_of(at)] = true
      if block == "wire" then
        if #run <= wires.longest then run[#run + 1] = at end
      elseif block then
        ends[#ends + 1] = at
      end
    end
  end
  return ends
end

local function signal(ctx, at, on, player) ctx.emit("signal", { to = false, at = at, on = on, by = player }) end

local function send(ctx, source, on, player)
  for _, at in ipairs(ends_of(ctx, source)) do signal(ctx, at, on, player) end
end

local function is_on(ctx, at)
  local block = ctx.block(at)
  return block == "lever_on" or block == "plate" and ctx.data_of(at).pressed
end

---Switches off what a wire's going has parted from every source that is on.
local function cut(ctx, gap)
  local ends, still_fed, source = ends_of(ctx, gap), {}, nil
  for _, at in ipairs(ends) do
    if is_on(ctx, at) then
      source = at
      for _, fed in ipairs(ends_of(ctx, at)) do still_fed[key_of(fed)] = true end
    end
  end
  for _, at in ipairs(source and ends or {}) do
    if not still_fed[key_of(at)] then signal(ctx, at, false, ctx.data_of(source).owner) end
  end
end

sandbox.item("wire", { override = true, on_remove = cut })

for lever, pulled in pairs { lever = "lever_on", lever_on = "lever" } do
  sandbox.item(lever, {
    override = true,
    on_interact = function(ctx, req)
      if not pcall(ctx.swap_block, req.at, pulled, { by = req.actor }) then ctx.refuse("This lever is not yours.") end
      ctx.data_of(req.at).owner = req.actor
      send(ctx, { math.floor(req.at[1]), math.floor(req.at[2]) }, pulled == "lever_on", req.actor)
    end,
    on_remove = function(ctx, at, state)
      if lever == "lever_on" then send(ctx, at, false, state.owner) end
    end,
  })
end

-- A plate acts in the name of whoever laid it, so a trap cannot borrow its victim's rights.
sandbox.item("plate", {
  override = true,
  on_place = function(ctx, req) ctx.data_of(req.at).owner = req.actor end,
  on_remove = function(ctx, at, state)
    if state.pressed then send(ctx, at, false, state.owner) end
  end,
  on_enter = function(ctx, at)
    local state = ctx.data_of(at)
    if state.pressed then return end
    state.pressed = true
    ctx.set_timer(at, wires.plate_ticks)
    send(ctx, at, true, state.owner)
  end,
  on_timer = function(ctx, at)
    for _, id in ipairs(ctx.near(at, 1.5)) do
      local stands = ctx.entity(id).at
      if math.floor(stands[1]) == at[1] and math.floor(stands[2]) == at[2] then return wires.plate_ticks end
    end
    ctx.data_of(at).pressed = nil
    send(ctx, at, false, ctx.data_of(at).owner)
  end,
})

sandbox.listen("signal", function(ctx, event)
  local block = ctx.block(event.at)
  if block == "lamp" or block == "lamp_on" then pcall(ctx.swap_block, event.at, event.on and "lamp_on" or "lamp") end
end)
