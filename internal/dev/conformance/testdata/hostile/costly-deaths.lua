-- expect: ends
-- Each death works out slow stats again.
sandbox.effect("slow", { apply = function(stats)
  for i = 1, 20000 do stats.speed = i end
end })
sandbox.on("die", function(ctx, req) ctx.damage(req.target, 1000) end)
sandbox.request("probe", function(ctx)
  ctx.add_effect("ada", "slow", "permanent")
  ctx.damage("ada", 1000)
end)
