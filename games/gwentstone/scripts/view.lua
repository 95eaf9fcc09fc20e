-- Everyone sees the table. A player also sees their own hand, and nobody sees into a deck.
local seats, series = require("seats"), require("series")

---@class gwent.View
---@field seat? gwent.Seat the viewer's
---@field seats gwent.Chair[]
---@field wins integer[]
---@field score? gwent.Score
---@field started integer
---@field game? gwent.Game each side has hand_size and deck_size, but no deck, and only the viewer's has a hand

---@param game gwent.Game
---@param viewer? gwent.Seat
local function visible(game, viewer)
  local sides = {}
  for seat, side in ipairs(game.sides) do
    sides[seat] = {
      hero = side.hero,
      mana = side.mana,
      hand = seat == viewer and side.hand or nil,
      hand_size = #side.hand,
      deck_size = #side.deck,
    }
  end
  return { rows = game.rows, sides = sides, round = game.round, turn = game.turn, winner = game.winner }
end

sandbox.view(function(ctx, player)
  local data = series.of(ctx)
  local seat = seats.of(data, player)
  local game = data.game and visible(data.game, seat)
  return { seat = seat, seats = data.seats, wins = data.wins, score = data.score, started = data.started, game = game }
end)
