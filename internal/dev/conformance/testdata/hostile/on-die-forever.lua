-- expect: ends
-- Each death brings another.
sandbox.mob("hydra", { max_hp = 1, attack = 0, defense = 0, speed = 1, reach = 1, on_die = function(ctx, mob)
  for _ = 1, 2 do ctx.damage(ctx.spawn("hydra", mob.at), 1) end
end })
sandbox.request("probe", function(ctx)
  ctx.damage(ctx.spawn("hydra", { 5, 5 }), 1)
end)
