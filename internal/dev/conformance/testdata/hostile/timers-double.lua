-- expect: ends
-- Each timer sets two.
sandbox.request("double", function(ctx)
  ctx.after(1, { type = "double" })
  ctx.after(1, { type = "double" })
  ctx.enqueue({ type = "tick" })
end)
sandbox.request("probe", function(ctx)
  if ctx.tick == 0 then
    for _ = 1, 30 do ctx.enqueue({ type = "tick" }) end
  end
  ctx.after(1, { type = "double" })
end)
