-- The pack's data: a series of games between two seats.
local defaults = sandbox.data("rules").default

---@class gwent.Chair
---@field player? string who sits there
---@field away? true they have left the world
---@field deck string what new_game deals them: a key of data/decks.toml
---@field hero string

---@class gwent.Series
---@field seats gwent.Chair[]
---@field wins integer[] by seat
---@field decks gwent.Card[][][] by seat, those that start_game picks from
---@field started integer how many games have begun
---@field game? gwent.Game the latest

local series = {}

---Forgets everything but the seats.
---@param data gwent.Series
function series.reset(data)
  data.wins, data.decks, data.started, data.game = { 0, 0 }, { {}, {} }, 0, nil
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

return series
