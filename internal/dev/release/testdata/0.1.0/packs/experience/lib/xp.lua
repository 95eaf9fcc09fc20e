-- What other packs may use: local xp = require("experience:xp")
local levels = sandbox.data("experience").levels

local xp = {}

---Returns the level that a total of XP has reached.
---@param total integer
---@return integer level
---@return integer? next_at the total at which the next level begins; nil at the top
function xp.level(total)
  local level = 0
  while levels[level + 1] and total >= levels[level + 1] do
    level = level + 1
  end
  return level, levels[level + 1]
end

---Gives a player XP. It sends a request, because ctx.data is always the table of the pack whose
---hook is running: written from here, the XP would land in the caller's data.
---@param ctx sandbox.Context
---@param player_id string
---@param amount integer
function xp.grant(ctx, player_id, amount)
  ctx.enqueue({ type = "grant_xp", target = player_id, amount = amount })
end

return xp
