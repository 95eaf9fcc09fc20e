local wires = sandbox.data("wires")
local SIDES = { { 0, -1 }, { -1, 0 }, { 1, 0 }, { 0, 1 } }

local function key_of(at) return at[1] .. "," .. at[2] end

local function send(ctx, source, on, player)
  local run, seen = { source }, { [key_of(source)] = true }
  for _, wire in ipairs(run) do -- it grows on the way
    for _, side in ipairs(SIDES) do
      local at = { wire[1] + side[1], wire[2] + side[2] }
      local block = not seen[key_of(at)] and ctx.block(at)
      seen[key_of(at)] = true
      if block == "wire" then
        if #run <= wires.longest then run[#run + 1] = at end
      elseif block then
        ctx.emit("signal", { to = false, at = at, on = on, by = player })
      end
    end
  end
end

for lever, pulled in pairs { lever = "lever_on", lever_on = "lever" } do
  sandbox.item(lever, {
    override = true,
    on_interact = function(ctx, req)
      if not pcall(ctx.swap_block, req.at, pulled, { by = req.actor }) then ctx.refuse("This lever is not yours.") end
      send(ctx, { math.floor(req.at[1]), math.floor(req.at[2]) }, pulled == "lever_on", req.actor)
    end,
  })
end

-- A plate acts in the name of whoever laid it, so a trap cannot borrow its victim's rights.
sandbox.item("plate", {
  override = true,
  on_place = function(ctx, req) ctx.data_of(req.at).owner = req.actor end,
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
