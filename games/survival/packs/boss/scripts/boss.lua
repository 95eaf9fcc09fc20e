local map = require("base:map")
local boss = sandbox.data("boss")

local function hatch(ctx, nest)
  local blame = { by = ctx.data_of(nest).owner, cause = "blast" }
  if not pcall(ctx.set_block, nest, nil, blame) then return end
  for _, at in ipairs(map.within(ctx, nest, boss.lair)) do
    local block = sandbox.rules.items[ctx.block(at) or ""]
    local hardness = block and block.solid ~= false and block.hardness or 0
    if at[2] <= nest[2] and hardness > 0 and hardness <= boss.hardness then
      ctx.break_block(at, blame)
    end
  end
  ctx.spawn("wyrm", nest)
  ctx.say(nil, "The Ember Wyrm has hatched!")
end

sandbox.item("wyrm_egg", {
  override = true,
  timer = boss.hatch_ticks,
  on_timer = hatch,
  on_place = function(ctx, req)
    local short = math.ceil(boss.depth * ctx.height - req.at[2])
    if short > 0 then ctx.refuse(("It is too cold here. Take the egg %d cells deeper."):format(short), "too_high") end
    ctx.data_of(req.at).owner = req.actor
    ctx.say(req.actor, "The egg begins to crack.")
  end,
})

local function wyrm_of(ctx, id)
  local entity = ctx.entity(id)
  return entity and entity.kind == "mob" and entity.name == "wyrm" and entity or nil
end

sandbox.listen("damage", function(ctx, event)
  local wyrm = wyrm_of(ctx, event.target)
  if not wyrm or wyrm.hp * 2 > wyrm.stats.max_hp or ctx.data_of(wyrm).has_called then return end
  ctx.data_of(wyrm).has_called = true
  for _, helper in ipairs(boss.helpers) do ctx.spawn(helper, wyrm.at) end
end)

sandbox.listen("death", function(ctx, event)
  if wyrm_of(ctx, event.target) then ctx.say(nil, ("%s has slain the Ember Wyrm!"):format(event.by or "Fate")) end
end)

sandbox.hud("health", function(ctx, ui)
  for _, id in ipairs(ctx.near(ctx.entity(ui.player).at, boss.shown_within)) do
    local wyrm = wyrm_of(ctx, id)
    if wyrm then return { label = "Wyrm", bar = wyrm.hp, max = wyrm.stats.max_hp, color = "#ff4830" } end
  end
end)
