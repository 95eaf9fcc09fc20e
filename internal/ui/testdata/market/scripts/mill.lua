sandbox.item("mill", {
  kind = "chest", name = "Mill",
  sections = { { name = "input", size = 1, accepts = "wood" }, { name = "output", size = 1, take_only = true } },
  on_interact = function(ctx, req) ctx.open(req.actor, "mill", { at = req.at }) end,
  on_change = function(ctx, at)
    local _, mill = ctx.block(at)
    local logs = ctx.count({ mill, "input" }, "wood")
    if logs == 0 then return end
    ctx.take({ mill, "input" }, "wood", logs)
    ctx.give({ mill, "output" }, "stick", 2 * logs)
  end,
})

sandbox.install(function(ctx) ctx.set_block({ 3, 3 }, "mill") end)
sandbox.on("join", function(ctx, req) ctx.give(req.actor, "wood", 2) end)

sandbox.dialog("mill", function(_, ui, args)
  return { title = "Mill", rows = { { slots = args.at }, { title = "Bag", slots = ui.player } } }
end)
