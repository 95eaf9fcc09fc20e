sandbox.request("bite", function(ctx, req)
  ctx.data[req.actor] = (ctx.data[req.actor] or 0) + 1
  print(req.actor .. " bites")
  return { bites = ctx.data[req.actor] }
end)
