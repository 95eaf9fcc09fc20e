-- expect: script_limit
-- Forty tables that would print as a trillion.
sandbox.request("probe", function(ctx)
  ctx.data.t = { 1 }
  for _ = 1, 40 do ctx.data.t = { ctx.data.t, ctx.data.t } end
  return ctx.data.t
end)
