-- expect: script_limit
-- Each effect that is added sets off the next.
sandbox.effect("again", { on_add = function(ctx, entity)
  ctx.remove_effect(entity, "again")
  ctx.add_effect(entity, "again", 5)
end })
sandbox.request("probe", function(ctx)
  ctx.add_effect("ada", "again", 5)
end)
