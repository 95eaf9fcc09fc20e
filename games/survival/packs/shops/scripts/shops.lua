local map = require("base:map")
local shops = sandbox.data("shops")

---Returns nil without the pack quests, and then every ware is on offer.
local function quests_done(ctx, player)
  return sandbox.has("quests") and ctx.call("quests:finished", player) or nil
end

local function is_unlocked(offer, quests) return not quests or (offer.quests or 0) <= quests end

---A player can send these requests without the dialog, so each checks for itself.
local function offer_of(ctx, req, offers)
  if ctx.block(req.at) ~= "stall" or not ctx.reaches(req.actor, req.at) then
    ctx.refuse("There is no stall in reach.", "out_of_reach")
  end
  local offer = sandbox.rules.items[req.item] and offers[req.item]
  if not offer or not is_unlocked(offer, quests_done(ctx, req.actor)) then
    ctx.refuse("That is not on offer.", "no_offer")
  end
  return offer.price, offer.count or 1
end

local FIELDS = { actor = "string", at = "position", item = "string" }

-- A refusal undoes all that the request did before it, so the order of paying and handing over does not matter.
sandbox.request("buy", { help = "Buy from a stall", fields = FIELDS, handle = function(ctx, req)
  local price, count = offer_of(ctx, req, shops.sells)
  ctx.call("coins:add", req.actor, -price)
  if ctx.give(req.actor, req.item, count) > 0 then ctx.refuse("Your bag is full.", "no_room") end
  ctx.emit("traded", { to = false, actor = req.actor, item = req.item, amount = count })
end })

sandbox.request("sell", { help = "Sell to a stall", fields = FIELDS, handle = function(ctx, req)
  local price, count = offer_of(ctx, req, shops.buys)
  if not ctx.take(req.actor, req.item, count) then ctx.refuse("You have too few.", "missing_ingredients") end
  ctx.call("coins:add", req.actor, price)
  ctx.emit("traded", { to = false, actor = req.actor, item = req.item, amount = count })
end })

sandbox.item("stall", {
  override = true,
  on_interact = function(ctx, req) ctx.open(req.actor, "stall", { at = req.at }) end,
})

sandbox.view(function(ctx, player)
  return { coins = ctx.call("coins:balance", player), quests = quests_done(ctx, player) }
end)

local function row(item, offer, button)
  local count = offer.count and offer.count .. " " or ""
  return { { icon = item }, count .. sandbox.rules.items[item].name, offer.price, button }
end

sandbox.dialog("stall", function(ctx, ui, args)
  if ctx.block(args.at) ~= "stall" or not ctx.reaches(ui.player, args.at) then return nil end
  local coins, rows = ui.view().coins, {}
  for item, offer in pairs(shops.buys) do
    local owned = sandbox.rules.items[item] and ctx.count(ui.player, item) or 0
    if owned > 0 then
      local send = { type = "sell", at = args.at, item = item }
      rows[#rows + 1] = row(item, offer, { button = "Sell", send = send, disabled = owned < (offer.count or 1) })
    end
  end
  local sales = { table = rows, header = { "", "We buy", "Coins" } }
  local wares = { table = {}, header = { "", "We sell", "Coins" } }
  for item, offer in pairs(shops.sells) do
    if sandbox.rules.items[item] and is_unlocked(offer, ui.view().quests) then
      local buy = { button = "Buy", send = { type = "buy", at = args.at, item = item }, disabled = coins < offer.price }
      table.insert(wares.table, row(item, offer, buy))
    end
  end
  return { title = "Market Stall", rows = {
    ("You have %d coins."):format(coins), wares,
    #rows > 0 and sales or { text = "We buy stone, wood, crops, bars and what monsters leave.", dim = true },
  } }
end)

sandbox.on("join", function(ctx, req)
  if ctx.data.has_stall then return end
  ctx.data.has_stall = true
  local at = map.cell(ctx.entity(req.actor).respawn, { -3, 0 })
  local there = ctx.block(at)
  if not there or (sandbox.rules.items[there] or {}).replaceable then pcall(ctx.set_block, at, "stall") end
end)

-- Other packs may change the lists.
sandbox.invariant("no trade makes coins from nothing", function()
  for item, ware in pairs(shops.sells) do
    local wanted = shops.buys[item] or { price = 0 }
    if ware.price / (ware.count or 1) <= wanted.price / (wanted.count or 1) then
      return false, item .. " is too cheap"
    end
  end
  return true
end)
