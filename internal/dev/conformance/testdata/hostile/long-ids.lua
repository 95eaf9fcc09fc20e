-- expect: script_limit
-- Sorting compares megabytes.
sandbox.request("probe", function(ctx)
  for i = 1, 20 do ctx.spawn("zombie", ("z"):rep(5e5) .. i, { 5, 5 }) end
  while true do ctx.mobs() end
end)
