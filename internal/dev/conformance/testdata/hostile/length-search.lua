-- expect: script_limit
-- Keys that double lead the search for a length past every integer.
sandbox.request("probe", function(ctx)
  local t = ctx.data
  t[0] = true
  for i = 0, 63 do t[66 * 2 ^ i] = true end
  while #t >= 0 do ctx.random() end
end)
