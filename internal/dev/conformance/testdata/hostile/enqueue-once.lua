-- expect: ends
-- A request that enqueues itself.
sandbox.request("probe", function(ctx)
  ctx.enqueue({ type = "probe" })
end)
