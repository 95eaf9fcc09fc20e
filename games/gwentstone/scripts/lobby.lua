-- What players do between games: take seats, choose their cards, and deal.
local board, catalog, seats = require("board"), require("catalog"), require("seats")
local series, shape, shuffle = require("series"), require("shape"), require("shuffle")

local seat_field = { type = "integer", min = 1, max = 2, optional = true }
local choices = { deck = catalog.decks, hero = catalog.heroes }

---Returns the actor's seat, which they take if need be, or the one that the operator names.
---@param ctx sandbox.Context
---@param req { actor?: string, seat?: gwent.Seat }
---@return gwent.Seat
local function seat_for(ctx, req)
  series.of(ctx)
  if not req.actor then return req.seat or ctx.refuse("Name an actor or a seat.", "bad_request") end
  local seat = seats.take(ctx, req.actor, req.seat)
  if req.seat and req.seat ~= seat then ctx.refuse(("Your seat is %d."):format(seat), "not_your_seat") end
  return seat
end

sandbox.request("sit", {
  help = "Take a free seat.",
  fields = { seat = seat_field },
  handle = function(ctx, req)
    if not req.actor then ctx.refuse("The operator plays both seats.", "bad_request") end
    return { seat = seat_for(ctx, req) }
  end,
})

sandbox.request("stand", {
  help = "Give up your seat, between games. The operator may free any seat at any time.",
  fields = { seat = seat_field },
  handle = function(ctx, req)
    local data = series.of(ctx)
    if req.actor and not seats.of(data, req.actor) then ctx.refuse("You have no seat.", "not_seated") end
    -- Changing sides in a game would show a player both hands.
    if req.actor and series.running(data) then ctx.refuse("Finish or concede the game first.", "game_running") end
    seats.free(ctx, seat_for(ctx, req))
  end,
})

sandbox.request("choose", {
  help = "Choose a deck or a hero for the next game.",
  fields = { seat = seat_field, deck = "string?", hero = "string?" },
  handle = function(ctx, req)
    local seat = seat_for(ctx, req)
    for name, options in pairs(choices) do
      if req[name] then
        ctx.data.seats[seat][name] = shape.demand(ctx, shape.object { [name] = shape.key_of(options) }, req)[name]
      end
    end
  end,
})

sandbox.request("new_game", {
  help = "Deal the chosen decks. A player must wait until the game is over, or one of its players has left.",
  fields = {},
  handle = function(ctx, req)
    local data, deserted, sides = series.of(ctx), false, {}
    for seat, chair in ipairs(data.seats) do
      if chair.away and chair.player ~= req.actor then
        seats.keep(ctx, seat)
        deserted = true
      end
      -- A seed each: under one seed, your own draws would tell you the other player's.
      local seed = ctx.random(shuffle.SEEDS)
      sides[seat] = board.new_side(catalog.deck(chair.deck), catalog.hero(chair.hero), seed)
    end
    if req.actor then
      if series.running(data) and not deserted then ctx.refuse("A game is under way.", "game_running") end
      seats.take(ctx, req.actor)
    end
    series.start(ctx, board.new_game(sides, data.started % 2 + 1))
  end,
})

sandbox.on("join", function(ctx, req)
  local data = series.of(ctx)
  if seats.of(data, req.actor) or seats.kept_for(data, req.actor) then
    data.seats[seats.take(ctx, req.actor)].away = nil
  end
end)

-- Nobody else may take a seat in a running game, since they would see its hand.
sandbox.on("leave", function(ctx, req)
  local data = series.of(ctx)
  local seat = seats.of(data, req.actor)
  if seat and series.running(data) then
    data.seats[seat].away = true
  elseif seat then
    seats.keep(ctx, seat)
  end
end)
