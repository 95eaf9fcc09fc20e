-- A player's data has `xp`, from which the level is worked out. An ore's has `placed` if a player put it there.
local experience = sandbox.data("experience")

local function level_of(xp)
  local level = 0
  while experience.levels[level + 1] and xp >= experience.levels[level + 1] do level = level + 1 end
  return level
end

---Does nothing unless that is a player in the world.
local function grant(ctx, id, amount)
  local player = id and ctx.entity(id)
  if not player or player.kind ~= "player" then return end
  local progress = ctx.data_of(id)
  local before = progress.xp or 0
  progress.xp = before + amount
  local level = level_of(progress.xp)
  if level <= level_of(before) then return end
  ctx.remove_effect(id, "veteran") -- effects of different values would add up
  ctx.add_effect(id, "veteran", "permanent", level)
  ctx.say(id, ("You reach level %d."):format(level))
end
sandbox.export("grant", grant)

sandbox.listen("death", function(ctx, event)
  local victim = ctx.entity(event.target)
  local reward = victim.kind == "mob" and experience.kills[victim.name]
  if reward then grant(ctx, event.by, reward) end
end)

sandbox.listen("placed", function(ctx, event)
  local ore = experience.mining[event.item] and ctx.data_of(event.at)
  if ore then ore.placed = true end
end)

-- Afterwards the block's data is gone, so this pays in advance. If the mining fails, that is undone with it.
sandbox.before("mine", function(ctx, req)
  local reward = experience.mining[ctx.block(req.at) or ""]
  if reward and not ctx.data_of(req.at).placed then grant(ctx, req.actor, reward) end
end)

sandbox.view(function(ctx, player)
  local xp = (ctx.data_of(player) or {}).xp or 0
  local level = level_of(xp)
  return { xp = xp, level = level, next_at = experience.levels[level + 1] }
end)

sandbox.hud("level", function(_, ui)
  local view = ui.view()
  if not view.next_at then return "Level " .. view.level end
  return { label = "Level " .. view.level, bar = view.xp, max = view.next_at, color = "#7dca68" }
end)

-- Version 2 kept everything in ctx.data: XP by player, and placed ore by "x,y".
sandbox.migrate("3.0.0", function(ctx)
  for player, xp in pairs(ctx.data.xp or {}) do ctx.data_of(player).xp = xp end
  for cell in pairs(ctx.data.placed or {}) do
    local x, y = cell:match("(%d+),(%d+)")
    local ore = ctx.data_of({ tonumber(x), tonumber(y) })
    if ore then ore.placed = true end
  end
  ctx.data = {}
end)
