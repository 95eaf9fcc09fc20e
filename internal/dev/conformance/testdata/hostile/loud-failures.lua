-- expect: ends
-- Every mob fails with a long message.
local scream = ("\1"):rep(60000)
sandbox.mob("screamer", { max_hp = 1, attack = 0, defense = 0, speed = 1, reach = 1,
  on_tick = function(ctx) ctx.refuse(scream) end })
sandbox.request("probe", function(ctx)
  for _ = 1, 2000 do ctx.spawn("screamer", { 5, 5 }) end
  ctx.enqueue({ type = "tick" })
end)
