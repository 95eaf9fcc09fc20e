-- Passes on whole stacks, on which only another pack keeps data, and has a console that keeps all that it is given.
local function belongings(ctx, player)
  return { cursor = ctx.slot { player, "cursor" }, first = ctx.slot(player) }
end

sandbox.view(function(ctx, player) return ctx.entity(player) and belongings(ctx, player) end)
sandbox.request("flaunt", function(ctx, req)
  ctx.emit("flaunted", belongings(ctx, req.actor))
  return belongings(ctx, req.actor)
end)

sandbox.console {
  line = function(ctx, ui, text)
    ui.state.view, ui.state.ground = ui.view(), ctx.ground { 2, 1 }
    for _, id in ipairs { "ada", "bob", "box", "rat" } do ui.state[id] = ctx.entity(id) end
    ui.send((sandbox.parse_json(text)))
  end,
  result = function(_, ui, result) ui.state.result = result end,
  event = function(_, ui, event) ui.state.event = event end,
}
