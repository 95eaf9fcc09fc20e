-- expect: ends
-- A request that enqueues itself twice.
sandbox.request("probe", function(ctx)
  ctx.enqueue({ type = "probe" })
  ctx.enqueue({ type = "probe" })
end)
