local hunger = sandbox.data("hunger")

local food_of = {}
sandbox.finally(function()
  for _, id in ipairs(sandbox.rules.tags.food or {}) do food_of[id] = hunger.tagged_food end
  for id, item in pairs(sandbox.rules.items) do
    food_of[id] = item.kind == "consumable" and (item.extra.food or food_of[id]) or nil
  end
end)

sandbox.listen("consumed", function(ctx, event)
  if food_of[event.item] then ctx.adjust(event.actor, "food", food_of[event.item]) end
end)

sandbox.listen("death", function(ctx, event)
  local gauges = ctx.entity(event.target).gauges
  if gauges and gauges.food < hunger.after_death then
    ctx.adjust(event.target, "food", hunger.after_death - gauges.food)
  end
end)

sandbox.on("tick", function(ctx)
  if ctx.tick % hunger.pulse_ticks ~= 0 then return end
  for _, id in ipairs(ctx.players()) do
    local player = ctx.entity(id)
    if player.gauges.food >= hunger.well_fed and ctx.heal(id, 1) > 0 then
      ctx.adjust(id, "food", -hunger.healing_cost)
    elseif player.gauges.food == 0 and player.hp > 1 then
      ctx.damage(id, 1, { cause = "hunger" })
    end
  end
end)

---Returns the slot of the first food in the bag, if the player is hungry and holds nothing to consume.
local function meal(player)
  local held = player.cursor and sandbox.rules.items[player.cursor.item]
  if (held and held.kind == "consumable") or player.gauges.food >= player.stats.max_food - 1 then return nil end
  for i, stack in ipairs(player.inventory) do
    if food_of[stack.item or ""] then return i - 1 end
  end
end

sandbox.key { keys = { "e" }, map = true, help = "eat", press = function(ctx, ui)
  local player = ctx.entity(ui.player)
  local index = player and meal(player)
  if player and not index and not player.cursor and player.gauges.food < hunger.well_fed then
    ui.say("You have no food. Hunt, farm, or buy some.")
  end
  ui.send { type = "consume", actor = ui.player, index = index, to_heal = not index or nil }
end }

sandbox.hud("hungry", function(ctx, ui)
  if ctx.entity(ui.player).gauges.food >= hunger.well_fed then return nil end
  return { text = "Too hungry to heal. Press e to eat.", color = "#e0a030" }
end)
