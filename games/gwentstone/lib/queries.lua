-- The queries, by the name of their command.
local board = require("board")

---@class gwent.Query
---@field help string
---@field fields table<string, "integer">
---@field answer fun(series: gwent.Series, req: table): any
---@field between_games? true it needs no game
---@field secret? "from_others"|"from_all" which players may not ask it about playerIdx

---@param minions gwent.Minion[]
---@param into gwent.Card[]
---@param only_frozen? boolean
local function add_cards(minions, into, only_frozen)
  for _, minion in ipairs(minions) do
    if minion.frozen or not only_frozen then into[#into + 1] = minion.card end
  end
  return into
end

---@param read fun(side: gwent.Side): any
local function of_side(help, read, secret)
  local function answer(series, req) return read(series.game.sides[req.playerIdx]) end
  return { help = help, fields = { playerIdx = "integer" }, answer = answer, secret = secret }
end

---@param read fun(game: gwent.Game, req: table): any
local function of_game(help, read, fields)
  return { help = help, fields = fields or {}, answer = function(series, req) return read(series.game, req) end }
end

---@param read fun(wins: integer[]): integer
local function of_wins(help, read)
  return { help = help, fields = {}, answer = function(series) return read(series.wins) end, between_games = true }
end

---@type table<string, gwent.Query>
return {
  getPlayerDeck = of_side("The cards not yet drawn, next first.", function(side)
    local deck, cards = side.deck, {}
    for i = #deck, 1, -1 do
      cards[#cards + 1] = deck[i]
    end
    return cards
  end, "from_all"),
  getCardsInHand = of_side("A hand, oldest card first.", function(side) return side.hand end, "from_others"),
  getPlayerHero = of_side("A player's hero.", function(side) return side.hero.card end),
  getPlayerMana = of_side("A player's mana.", function(side) return side.mana end),

  getPlayerTurn = of_game("Whose turn it is.", function(game) return game.turn end),
  getCardsOnTable = of_game("The four rows.", function(game)
    local rows = {}
    for i, row in ipairs(game.rows) do
      rows[i] = add_cards(row, {})
    end
    return rows
  end),
  getFrozenCardsOnTable = of_game("The frozen minions.", function(game)
    local cards = {}
    for _, row in ipairs(game.rows) do
      add_cards(row, cards, true)
    end
    return cards
  end),
  getCardAtPosition = of_game("The minion at place y of row x.", function(game, req)
    local minion = board.at(game, req)
    return minion and minion.card or "No card available at that position."
  end, { x = "integer", y = "integer" }),

  getTotalGamesPlayed = of_wins("How many games have ended.", function(wins) return wins[1] + wins[2] end),
  getPlayerOneWins = of_wins("Player 1's wins.", function(wins) return wins[1] end),
  getPlayerTwoWins = of_wins("Player 2's wins.", function(wins) return wins[2] end),
}
