-- expect: script_limit
-- One string, many times over.
sandbox.request("probe", function(ctx)
  local text = ("\1"):rep(1e5)
  while true do ctx.emit("noise", { text = text }) end
end)
