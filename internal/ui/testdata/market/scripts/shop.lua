local PRICES = { apple = 4, wood = 30 }

local function coins_of(ctx, player) return (ctx.data_of(player) or {}).coins or 10 end

local function charge(ctx, player, coins)
  if coins_of(ctx, player) < coins then ctx.refuse(("You need %d coins."):format(coins)) end
  ctx.data_of(player).coins = coins_of(ctx, player) - coins
end

sandbox.view(function(ctx, player)
  return { coins = coins_of(ctx, player), name = ctx.data.name or "the shop", dusk = ctx.data.dusk }
end)

sandbox.request("browse", function(ctx, req) ctx.open(req.actor, "shop") end)

sandbox.request("buy", { fields = { item = "string" }, handle = function(ctx, req)
  charge(ctx, req.actor, PRICES[req.item])
  ctx.give(req.actor, req.item)
end })

sandbox.request("rename", { fields = { name = "string" }, handle = function(ctx, req) ctx.data.name = req.name end })

sandbox.request("pay", {
  help = "Gives coins to a player.", command = { "to", "coins" }, fields = { to = "string", coins = "integer" },
  handle = function(ctx, req)
    charge(ctx, req.actor, req.coins)
    charge(ctx, req.to, -req.coins)
  end,
})

sandbox.hud("purse", function(_, ui)
  return { columns = { ui.view().coins .. " coins", { button = "Shop", send = { type = "browse" } } } }
end)

sandbox.dialog("shop", function(_, ui)
  local wares = {}
  for item, price in pairs(PRICES) do
    local buy = { button = "Buy", send = { type = "buy", item = item }, disabled = price > 10 }
    wares[#wares + 1] = { { icon = item }, sandbox.rules.items[item].name, price, buy }
  end
  return { title = "Shop", rows = {
    "Welcome to " .. ui.view().name,
    { table = wares, header = { "", "Item", "Price" } },
    ("You have %d coins."):format(ui.view().coins),
    { field = "name", label = "Sign", send = { type = "rename" } },
  } }
end)
