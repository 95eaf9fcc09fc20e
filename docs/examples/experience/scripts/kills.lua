-- A kill goes to the player who hit last, even if poison or another pack finishes the job.
local xp = require("xp")
local rewards = sandbox.data("experience").kills

---@param ctx sandbox.Context
---@param req { actor: string, target: string }
sandbox.on("hit", function(ctx, req)
  local target = ctx.entity(req.target) -- nil if another pack's hook has removed it
  if target and target.kind == "mob" and ctx.entity(req.actor).kind == "player" then
    ctx.data_of(target).last_hit = req.actor
  end
end)

---A mob is still in the world, with its data, while the listeners for its death run.
---@param ctx sandbox.Context
---@param event { target: string }
sandbox.listen("death", function(ctx, event)
  local killer = ctx.data_of(event.target).last_hit
  local reward = rewards[ctx.entity(event.target).name]
  if killer and reward and ctx.entity(killer) then -- the killer may have left
    xp.grant(ctx, killer, reward)
  end
end)
