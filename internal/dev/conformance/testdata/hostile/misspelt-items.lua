-- expect: script_limit
-- Each slip is compared with every name.
for i = 1, 5000 do sandbox.item("a_rather_long_item_name_" .. i, { kind = "material" }) end
sandbox.request("probe", function(ctx)
  while true do pcall(ctx.give, "ada", "a_rather_long_item_name_x") end
end)
