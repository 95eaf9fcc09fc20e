local radius = sandbox.data("magnet").radius

sandbox.listen("moved", function(ctx, event)
  local x, y = event.at[1], event.at[2]
  for column = math.max(x - radius, 0), math.min(x + radius, ctx.width - 1) do
    local pile = { column, y }
    local entity = ctx.slot(pile) and ctx.entity(event.target)
    if entity and entity.kind == "player" then
      ctx.enqueue { type = "pick_up", actor = event.target, at = pile, all = true }
    end
  end
end)
