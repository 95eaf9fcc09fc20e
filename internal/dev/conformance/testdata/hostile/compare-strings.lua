-- expect: script_limit
-- Each comparison reads 64 KB.
sandbox.request("probe", function(ctx)
  local a, b = ("x"):rep(65536) .. "a", ("x"):rep(65536) .. "b"
  while a < b do ctx.random() end
end)
