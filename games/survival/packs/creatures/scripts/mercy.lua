-- A player who has just died wakes whole, and creatures leave them alone for a while. See also minds.lua.
local creatures = sandbox.data("creatures")

sandbox.listen("death", function(ctx, event)
  local victim = ctx.entity(event.target)
  if not victim or victim.kind ~= "player" then return end
  ctx.heal(victim, victim.stats.max_hp)
  ctx.data_of(victim).spared_until = ctx.tick + creatures.mercy_ticks
  local killer = event.by and ctx.data_of(event.by)
  if killer then killer.angry = nil end
end)
