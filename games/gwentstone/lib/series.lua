-- The pack's data: a series of games between two seats.
local defaults = sandbox.data("rules").default

---@class gwent.Chair
---@field player? string who sits there
---@field away? true they have left the world
---@field kept_for? string who lost it by leaving the world, and gets it back on their return if it is still free
---@field deck string what new_game deals them: a key of data/decks.toml
---@field hero string

---@class gwent.Score of the games between the two who played the last one
---@field players string[] by their seats in that game; "1" or "2" if nobody sat there
---@field wins integer[] likewise

---@class gwent.Series
---@field seats gwent.Chair[]
---@field wins integer[] by seat, whoever sat there
---@field score? gwent.Score
---@field decks gwent.Card[][][] by seat, those that start_game picks from
---@field started integer how many games have begun
---@field game? gwent.Game the latest

local series = {}

---Forgets everything but the seats.
---@param data gwent.Series
function series.reset(data)
  data.wins, data.decks, data.started, data.game = { 0, 0 }, { {}, {} }, 0, nil
  data.score = nil
end

---@param ctx sandbox.Context
---@return gwent.Series # ctx.data, set up if it is empty
function series.of(ctx)
  local data = ctx.data
  if not data.seats then
    data.seats = { sandbox.copy(defaults.one), sandbox.copy(defaults.two) }
    series.reset(data)
  end
  return data
end

---@param data gwent.Series|gwent.View
---@return boolean
function series.running(data) return data.game ~= nil and not data.game.winner end

---@param ctx sandbox.Context
---@param game gwent.Game
function series.start(ctx, game)
  ctx.data.game, ctx.data.started = game, ctx.data.started + 1
  ctx.emit("game_started", { seat = game.turn })
end

---Counts the game that has just been won. The score follows its players if they change seats, and restarts for others.
---@param data gwent.Series
function series.count_win(data)
  local one, two = data.seats[1].player or "1", data.seats[2].player or "2"
  local last, wins = data.score or { players = { one, two }, wins = data.wins }, { 0, 0 }
  if last.players[1] == one and last.players[2] == two then
    wins = { last.wins[1], last.wins[2] }
  elseif last.players[1] == two and last.players[2] == one then
    wins = { last.wins[2], last.wins[1] }
  end
  local winner = data.game.winner
  wins[winner] = wins[winner] + 1
  data.wins[winner] = data.wins[winner] + 1
  data.score = { players = { one, two }, wins = wins }
end

return series
