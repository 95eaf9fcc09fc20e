-- One game's state: the rows, the two sides, and the passing of turns.
local catalog, shuffle, rules = require("catalog"), require("shuffle"), sandbox.data("rules")

---@alias gwent.Seat 1|2
---@alias gwent.Place { x: integer, y: integer } a row and a place in it, both from 0

---@class gwent.Minion a minion on the table, or a hero
---@field card gwent.Card with its current numbers
---@field acted? true
---@field frozen? true

---@class gwent.Side
---@field hero gwent.Minion
---@field mana integer
---@field hand gwent.Card[] oldest first
---@field deck gwent.Card[] the next card last

---@class gwent.Game
---@field rows gwent.Minion[][] row x is rows[x + 1]
---@field sides gwent.Side[] by seat
---@field round integer
---@field first gwent.Seat who starts each round
---@field turn gwent.Seat
---@field winner? gwent.Seat

local board = {}

---The x of each seat's rows.
board.ROWS = { { front = 2, back = 3 }, { front = 1, back = 0 } }

---@param seat gwent.Seat
---@return gwent.Seat
function board.other(seat) return 3 - seat end

---@param x integer
---@return gwent.Seat
function board.owner(x) return x >= 2 and 1 or 2 end

---@param game gwent.Game
---@param place gwent.Place
---@return gwent.Minion?
function board.at(game, place)
  local row = game.rows[place.x + 1]
  return row and row[place.y + 1]
end

---@param game gwent.Game
---@param card gwent.Card
---@return gwent.Minion[] # the row that the card would join, if the current player placed it
function board.row_for(game, card)
  return game.rows[board.ROWS[game.turn][catalog.minions[card.name].row] + 1]
end

---@param game gwent.Game
---@param seat gwent.Seat
---@return gwent.Minion[]
function board.minions(game, seat)
  local minions = {}
  for _, x in pairs(board.ROWS[seat]) do
    for _, minion in ipairs(game.rows[x + 1]) do
      minions[#minions + 1] = minion
    end
  end
  return minions
end

---@param game gwent.Game
local function begin_round(game)
  game.round = game.round + 1
  for _, side in ipairs(game.sides) do
    side.mana = side.mana + math.min(game.round, rules.max_mana_gain)
    side.hand[#side.hand + 1] = table.remove(side.deck)
  end
end

---@param game gwent.Game
function board.end_turn(game)
  for _, minion in ipairs(board.minions(game, game.turn)) do
    minion.acted, minion.frozen = nil, nil
  end
  game.sides[game.turn].hero.acted = nil
  game.turn = board.other(game.turn)
  if game.turn == game.first then begin_round(game) end
end

---@param cards gwent.Card[]
---@param hero gwent.Card
---@param seed gwent.Seed
---@return gwent.Side
function board.new_side(cards, hero, seed)
  local order, deck = shuffle.order(#cards, seed), {}
  for i = #order, 1, -1 do
    deck[#deck + 1] = cards[order[i]]
  end
  hero.health = rules.hero_health
  return { hero = { card = hero }, mana = 0, hand = {}, deck = deck }
end

---@param sides gwent.Side[]
---@param first gwent.Seat
---@return gwent.Game # in its first round
function board.new_game(sides, first)
  local game = { rows = { {}, {}, {}, {} }, sides = sides, round = 0, first = first, turn = first }
  begin_round(game)
  return game
end

return board
