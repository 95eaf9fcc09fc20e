-- expect: script_limit
-- Finding the first key hashes megabytes.
sandbox.request("probe", function(ctx)
  for i = 1, 9 do ctx.data[i .. ("k"):rep(2e6)] = {} end
  for _ in pairs(ctx.data) do ctx.random() end
  while next(ctx.data) do ctx.random() end
end)
