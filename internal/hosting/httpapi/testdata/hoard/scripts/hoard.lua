-- Keeps text that no player may be sent on every kind of thing. All of it starts with "secret_".
sandbox.item("gem", { kind = "material" })
sandbox.item("crate", { kind = "chest", capacity = 3 })
sandbox.item("wheat", {
  kind = "placeable", solid = false, timer = 3,
  on_timer = function(ctx, at)
    ctx.data_of(at).grown = "secret_" .. ctx.tick
    return 3
  end,
  on_interact = function() return "rustle" end,
})
sandbox.mob("rat", { max_hp = 500, attack = 1, defense = 0, speed = 9, reach = 1 })
sandbox.stat("secret_luck", { base = 2 })
sandbox.stat("secret_mana", { max = 10, regeneration = 0.5 })
sandbox.stat("fame", { max = 10, regeneration = 0.5, public = true })

local function marked(stack)
  stack.data = { hoard = { note = "secret_on_" .. stack.item } }
  return stack
end

sandbox.request("treasure", function(ctx, req)
  local gem = marked { item = "gem", label = "Star", bar = 0.5 }
  local inner = marked { item = "crate", slots = { gem } }
  ctx.give({ req.actor, "cursor" }, marked { item = "crate", slots = { inner, gem } })
  ctx.give(req.actor, gem)
end)

-- Marks an entity or a chest by its ID, or else a block.
sandbox.request("mark", function(ctx, req)
  local data = ctx.data_of(req.target or req.at)
  if data then data.note = "secret_" .. ctx.random(1000) end
end)

sandbox.request("tire", function(ctx, req) ctx.spend(req.actor, req.gauge, 4) end)
sandbox.request("plot", function(ctx) ctx.emit("plotted", { to = false, text = "secret_plot" }) end)
sandbox.request("decree", { role = "mayor", fields = {}, handle = function() return "so be it" end })

sandbox.request("claim", function(ctx, req) ctx.data_of(req.chest).owner = req.actor end)
sandbox.guard("open", function(ctx, change)
  local owner = ctx.data_of(change.id).owner
  local lapsed = ctx.tick >= 1000
  if owner and owner ~= change.by and not lapsed and not ctx.has_role(change.by, "mayor") then ctx.refuse("locked") end
end)
