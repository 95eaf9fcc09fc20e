-- expect: script_limit
-- JSON makes each of these bytes six.
sandbox.request("probe", function(ctx)
  ctx.data.touched = true
  return ("\1"):rep(16e6)
end)
