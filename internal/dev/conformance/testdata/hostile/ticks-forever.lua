-- expect: ends
-- Each tick brings two more, over a crowd with hooks.
sandbox.mob("idler", { max_hp = 1, attack = 0, defense = 0, speed = 1, reach = 1, on_tick = function() end })
sandbox.on("tick", function(ctx)
  ctx.enqueue({ type = "tick" })
  ctx.enqueue({ type = "tick" })
end)
sandbox.request("probe", function(ctx)
  for _ = 1, 500 do ctx.spawn("idler", { 5, 5 }) end
  ctx.enqueue({ type = "tick" })
end)
