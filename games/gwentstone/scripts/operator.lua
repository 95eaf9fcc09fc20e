-- How an input file sets up its games. These requests fix the cards and the seed, so no player may send them.
local board, format, series, shape = require("board"), require("format"), require("series"), require("shape")

---@param handle fun(ctx: sandbox.Context, data: gwent.Series, req: table)
local function define(name, help, fields, handle)
  sandbox.request(name, {
    help = help,
    fields = fields,
    operator = true,
    handle = function(ctx, req)
      if req.actor then ctx.refuse("Only the operator may do that.", "operator_only") end
      handle(ctx, series.of(ctx), req)
    end,
  })
end

define("new_series", "Forget the game, the wins and the decks that were added.", {}, function(_, data)
  series.reset(data)
end)

local added = shape.object { cards = shape.list(format.minion) }

define("add_cards", "Add to one of the decks that start_game picks from, or begin the next.", {
  playerIdx = { type = "integer", min = 1, max = 2 },
  deckIdx = { type = "integer", min = 0 },
  cards = "list",
}, function(ctx, data, req)
  local decks = data.decks[req.playerIdx]
  if req.deckIdx > #decks then ctx.refuse(("The next deckIdx is %d."):format(#decks), "bad_request") end
  local deck = decks[req.deckIdx + 1] or {}
  for _, card in ipairs(shape.demand(ctx, added, req).cards) do
    deck[#deck + 1] = card
  end
  decks[req.deckIdx + 1] = deck
end)

define("start_game", "Start a game with decks that were added. A seed beyond ±2^53 is a string of digits.", {
  playerOneDeckIdx = "integer",
  playerTwoDeckIdx = "integer",
  shuffleSeed = "any",
  playerOneHero = "object",
  playerTwoHero = "object",
  startingPlayer = "integer",
}, function(ctx, data, req)
  local start = shape.demand(ctx, format.start(data.decks), req)
  series.start(ctx, board.new_game({
    board.new_side(data.decks[1][start.playerOneDeckIdx + 1], start.playerOneHero, start.shuffleSeed),
    board.new_side(data.decks[2][start.playerTwoDeckIdx + 1], start.playerTwoHero, start.shuffleSeed),
  }, start.startingPlayer))
end)
