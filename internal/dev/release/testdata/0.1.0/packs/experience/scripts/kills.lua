-- A kill goes to the player who hit last, even if poison or another pack finishes the job.
local xp = require("xp")
local rewards = sandbox.data("experience").kills

---@param ctx sandbox.Context
---@param req { actor: string, target: string }
sandbox.on("hit", function(ctx, req)
  if ctx.entity(req.actor).kind == "player" and ctx.entity(req.target).kind == "mob" then
    ctx.data.last_hit = ctx.data.last_hit or {}
    ctx.data.last_hit[req.target] = req.actor
  end
end)

---This is a before hook because afterwards the mob is gone.
---@param ctx sandbox.Context
---@param req { target: string }
sandbox.before("die", function(ctx, req)
  local killer = ctx.data.last_hit and ctx.data.last_hit[req.target]
  local mob = killer and ctx.entity(req.target)
  if not mob then
    return
  end
  ctx.data.last_hit[req.target] = nil
  if rewards[mob.name] and ctx.entity(killer) then -- the killer may have left
    xp.grant(ctx, killer, rewards[mob.name])
  end
end)
