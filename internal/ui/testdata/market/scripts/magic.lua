sandbox.stat("mana", { name = "Mana", max = 20, color = "#4f8cff" })

sandbox.request("zap", function(ctx, req)
  if not ctx.spend(req.actor, "mana", 5) then ctx.refuse("You have too little mana.") end
end)
sandbox.key { keys = { "z" }, map = true, help = "zap", press = function(_, ui)
  ui.send { type = "zap", actor = ui.player }
end }

sandbox.request("dusk", function(ctx) ctx.data.dusk = true end)
sandbox.hud("sky", function(_, ui) return { tint = ui.view().dusk and "#5060a0" or false } end)
