-- ctx.data holds, for each item, how many are sold and not yet restocked. Counting what is missing
-- needs no setting up, so the pack can be added to a world that is under way.
local shop = sandbox.data("shop")

---@class shop.Trade
---@field actor string
---@field at sandbox.Position where the shop is
---@field item string
---@field count? integer 1 unless given

local trade_fields = {
  actor = "string",
  at = "position",
  item = "string",
  count = { type = "integer", min = 1, max = 999, optional = true },
}

---Refuses unless the actor is a player with a shop in reach.
---@param ctx sandbox.Context
---@param req shop.Trade
local function check_customer(ctx, req)
  local player = ctx.entity(req.actor)
  if not player or player.kind ~= "player" then
    ctx.refuse("there is no player " .. req.actor, "unknown_entity")
  end
  local dx, dy = req.at[1] - player.at[1], req.at[2] - player.at[2]
  if math.sqrt(dx * dx + dy * dy) > player.stats.reach then
    ctx.refuse(req.actor .. " cannot reach that far", "out_of_reach")
  end
  if ctx.block(req.at) ~= "shop" then
    ctx.refuse("there is no shop there", "no_shop")
  end
end

---A refusal undoes the whole request, so half a trade never needs putting right.
---@param ctx sandbox.Context
---@param player_id string
---@param pays { item: string, count: integer }
---@param gets { item: string, count: integer }
local function exchange(ctx, player_id, pays, gets)
  if not ctx.take(player_id, pays.item, pays.count) then
    ctx.refuse(("%s does not have %d %s"):format(player_id, pays.count, pays.item), "cannot_pay")
  end
  if ctx.give(player_id, gets.item, gets.count) > 0 then
    ctx.refuse(("%s has no room for %d %s"):format(player_id, gets.count, gets.item), "no_room")
  end
end

---@param ctx sandbox.Context
---@param item string
---@return integer
local function in_stock(ctx, item)
  return math.max(shop.buy[item].stock - (ctx.data[item] or 0), 0)
end

sandbox.request("buy", {
  help = "Buy from a shop in reach.",
  fields = trade_fields,
  ---@param ctx sandbox.Context
  ---@param req shop.Trade
  handle = function(ctx, req)
    check_customer(ctx, req)
    local offer, count = shop.buy[req.item], req.count or 1
    if not offer then
      ctx.refuse("the shop does not sell " .. req.item, "not_traded")
    end
    if count > in_stock(ctx, req.item) then
      ctx.refuse(("the shop has %d %s left"):format(in_stock(ctx, req.item), req.item), "out_of_stock")
    end
    local cost = offer.price * count
    exchange(ctx, req.actor, { item = "coin", count = cost }, { item = req.item, count = count })
    ctx.data[req.item] = (ctx.data[req.item] or 0) + count
    ctx.after(shop.restock_ticks, { type = "restock", item = req.item, count = count })
    return { paid = cost }
  end,
})

sandbox.request("sell", {
  help = "Sell to a shop in reach.",
  fields = trade_fields,
  ---@param ctx sandbox.Context
  ---@param req shop.Trade
  handle = function(ctx, req)
    check_customer(ctx, req)
    local price, count = shop.sell[req.item], req.count or 1
    if not price then
      ctx.refuse("the shop does not buy " .. req.item, "not_traded")
    end
    exchange(ctx, req.actor, { item = req.item, count = count }, { item = "coin", count = price * count })
    return { earned = price * count }
  end,
})

-- A timer holds a request, not a function, so that it can be saved with the world.
sandbox.request("restock", {
  help = "Put sold goods back on the shelf.",
  operator = true,
  fields = { item = "string", count = { type = "integer", min = 1 } },
  ---@param ctx sandbox.Context
  ---@param req { item: string, count: integer }
  handle = function(ctx, req)
    local missing = (ctx.data[req.item] or 0) - req.count
    ctx.data[req.item] = missing > 0 and missing or nil
  end,
})

---Every player sees the same price list.
---@param ctx sandbox.Context
sandbox.view(function(ctx)
  local shelf = {}
  for item, offer in pairs(shop.buy) do
    shelf[item] = { price = offer.price, stock = in_stock(ctx, item) }
  end
  return { buy = shelf, sell = shop.sell }
end)
