-- ctx.data holds, for each player, the tick from which they may hit again.
-- A deadline needs no counting down, so this pack does no work on a tick.
local defaults = sandbox.data("cooldown")

---@param player sandbox.Entity
---@return integer ticks
local function cooldown_of(player)
  if not player.weapon then
    return defaults.bare_hands
  end
  local weapon = sandbox.rules.items[player.weapon.item] -- nil if its pack has been removed
  return weapon and weapon.extra.cooldown or defaults.weapon
end

---@param ctx sandbox.Context
---@param req { actor: string }
sandbox.before("hit", function(ctx, req)
  local ready = ctx.data[req.actor] or 0
  if ctx.tick < ready then
    ctx.refuse(("%s can hit again on tick %d"):format(req.actor, ready), "cooling_down")
  end
end)

---An on hook runs only after a success, so a swing at something out of reach costs nothing.
---@param ctx sandbox.Context
---@param req { actor: string }
sandbox.on("hit", function(ctx, req)
  local actor = ctx.entity(req.actor)
  if actor.kind == "player" then
    ctx.data[req.actor] = ctx.tick + cooldown_of(actor)
  end
end)
