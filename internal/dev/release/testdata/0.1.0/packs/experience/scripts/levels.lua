-- ctx.data.xp holds each player's total. Levels are worked out from it, never stored.
local xp = require("xp")

---@param ctx sandbox.Context
---@param player_id string
---@return integer
local function total_of(ctx, player_id)
  return ctx.data.xp and ctx.data.xp[player_id] or 0
end

sandbox.request("grant_xp", {
  help = "Give a player XP.",
  operator = true,
  fields = { target = "string", amount = { type = "integer", min = 1 } },
  ---@param ctx sandbox.Context
  ---@param req { target: string, amount: integer }
  handle = function(ctx, req)
    local player = ctx.entity(req.target)
    if not player or player.kind ~= "player" then
      ctx.refuse("there is no player " .. req.target, "unknown_entity")
    end
    local before = total_of(ctx, req.target)
    local total = before + req.amount
    ctx.data.xp = ctx.data.xp or {}
    ctx.data.xp[req.target] = total

    local level = xp.level(total)
    if level > xp.level(before) then
      -- Effects of different values would add up, so the old level goes.
      ctx.remove_effect(req.target, "veteran")
      ctx.add_effect(req.target, "veteran", "permanent", level)
      ctx.emit({ event = "level_up", target = req.target, level = level })
    end
    return { xp = total, level = level }
  end,
})

---A player sees their own progress, and nobody else's.
---@param ctx sandbox.Context
---@param player_id string
sandbox.view(function(ctx, player_id)
  local total = total_of(ctx, player_id)
  local level, next_at = xp.level(total)
  return { xp = total, level = level, next_at = next_at }
end)

---Brings up to date a save from a version 1, whose ctx.data was nothing but the totals.
---@param ctx sandbox.Context
sandbox.migrate("2.0.0", function(ctx)
  local totals = {}
  for player_id, total in pairs(ctx.data) do
    totals[player_id] = total
  end
  ctx.data = { xp = totals }
end)
