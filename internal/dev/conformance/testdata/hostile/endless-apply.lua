-- expect: ends
-- An effect that loops once another has run out, on a crowd.
sandbox.effect("needy", { apply = function(stats)
  while stats.speed <= 0.5 do stats.attack = 1 end
end })
sandbox.request("probe", function(ctx)
  for _ = 1, 1000 do
    local id = ctx.spawn("zombie", { 5, 5 })
    ctx.add_effect(id, "haste", 1)
    ctx.add_effect(id, "needy", 9)
  end
  ctx.enqueue({ type = "tick" })
end)
