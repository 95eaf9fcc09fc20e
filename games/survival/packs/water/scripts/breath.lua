local map = require("base:map")
local water = sandbox.data("water")

local function is_submerged(ctx, at)
  if ctx.block(at) ~= "water" then return false end
  local above = ctx.block({ at[1], at[2] - 1 })
  return above == "water" or map.is_wall(above)
end

sandbox.on("tick", function(ctx)
  if ctx.tick % water.breath_ticks ~= 0 then return end
  for _, id in ipairs(ctx.players()) do
    local player = ctx.entity(id)
    if not is_submerged(ctx, player.at) then
      if player.gauges.breath < player.stats.max_breath then ctx.adjust(id, "breath", player.stats.max_breath) end
    elseif not ctx.spend(id, "breath", 1) then
      ctx.damage(id, water.drown_damage, { cause = "drowning" })
    end
  end
end)

sandbox.hud("under_water", function(ctx, ui)
  if is_submerged(ctx, ctx.entity(ui.player).at) then return { tint = water.tint } end
end)
