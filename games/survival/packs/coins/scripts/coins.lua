local coins = sandbox.data("coins")

local function is_player(ctx, id)
  local entity = id and ctx.entity(id)
  return entity ~= nil and entity.kind == "player"
end

local function balance(ctx, player)
  return (ctx.data_of(player) or {}).coins or coins.start
end

local function add(ctx, player, amount)
  assert(amount % 1 == 0, "coins are whole numbers")
  local left = balance(ctx, player) + amount
  if left < 0 then ctx.refuse(("That takes %d coins, and you have %d."):format(-amount, left - amount), "poor") end
  ctx.data_of(player).coins = left
  return left
end

sandbox.export("balance", balance)
sandbox.export("add", add)

sandbox.request("pay", {
  help = "Gives coins to another player.",
  command = { "to", "coins" },
  fields = { actor = "string", to = "string", coins = { type = "integer", min = 1 } },
  handle = function(ctx, req)
    if not (is_player(ctx, req.actor) and is_player(ctx, req.to)) then
      ctx.refuse("There is no such player here.", "unknown_entity")
    end
    add(ctx, req.actor, -req.coins)
    add(ctx, req.to, req.coins)
    ctx.say(req.to, ("%s has paid you %d coins."):format(req.actor, req.coins))
    return "Paid."
  end,
})

sandbox.listen("death", function(ctx, event)
  local victim = ctx.entity(event.target)
  if victim.kind == "mob" and is_player(ctx, event.by) then
    add(ctx, event.by, math.floor(victim.stats.max_hp / coins.hp_per_coin))
  end
end)

sandbox.view(function(ctx, player) return { coins = balance(ctx, player) } end)

sandbox.hud("purse", function(_, ui) return { text = ui.view().coins .. " coins", color = "#e6b422" } end)

local function balances(ctx)
  local by_player = {}
  for _, player in ipairs(ctx.players("all")) do by_player[player] = balance(ctx, player) end
  return by_player
end

sandbox.metric("coins", balances)

sandbox.metric("total", function(ctx)
  local total = 0
  for _, held in pairs(balances(ctx)) do total = total + held end
  return total
end)

sandbox.invariant("nobody is in debt", function(ctx)
  for player, held in pairs(balances(ctx)) do
    if held < 0 then return false, ("%s has %d coins"):format(player, held) end
  end
  return true
end)
