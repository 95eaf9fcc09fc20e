-- A keg's data has `owner`, in whose name it blasts.
local map = require("base:map")
local blast = sandbox.data("explosives")

---A keg that somebody else sets off from afar blasts in nobody's name, so that neither borrows the other's rights.
local function light(ctx, at, ticks, player)
  local lit = ctx.block(at) == "keg" and pcall(ctx.swap_block, at, "keg_lit", { by = player, cause = "blast" })
  if not lit then return false end
  if ctx.data_of(at).owner ~= player then ctx.data_of(at).owner = nil end
  ctx.set_timer(at, ticks)
  return true
end

local function explode(ctx, middle)
  local blame = { by = ctx.data_of(middle).owner, cause = "blast" }
  if not pcall(ctx.set_block, middle, nil, blame) then
    pcall(ctx.swap_block, middle, "keg") -- a guard has put out the fuse
    return
  end
  for _, at in ipairs(map.within(ctx, middle, blast.radius)) do
    local block = sandbox.rules.items[ctx.block(at) or ""]
    if block and block.id == "keg" then
      light(ctx, at, blast.chain_ticks, blame.by)
    elseif block and block.id ~= "keg_lit" and (block.hardness or 0) <= blast.hardness then
      ctx.break_block(at, blame)
    end
  end
  for _, id in ipairs(ctx.near(middle, blast.radius)) do
    ctx.damage(id, blast.damage * (1 - map.distance(middle, ctx.entity(id).at) / blast.radius), blame)
  end
end

sandbox.item("keg", {
  override = true,
  on_place = function(ctx, req) ctx.data_of(req.at).owner = req.actor end,
  on_interact = function(ctx, req)
    if not light(ctx, req.at, blast.fuse_ticks, req.actor) then ctx.refuse("You may not light this keg.") end
    ctx.data_of(req.at).owner = req.actor
    ctx.say(req.actor, "The fuse is lit. Run!")
  end,
})
sandbox.item("keg_lit", { override = true, on_timer = explode })

-- check: ignore (the event comes from wires, if that is loaded)
sandbox.listen("signal", function(ctx, event)
  if event.on then light(ctx, event.at, blast.fuse_ticks, event.by) end
end)
