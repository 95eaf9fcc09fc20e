-- A game as one request works on it: opened from ctx.data, changed, and saved back.
local Board, actors, kinds, level = require("board"), require("actors"), require("kinds"), require("level")

---@class rogue.Source what a game starts from
---@field text string the level
---@field stats? rogue.Stats
---@field number? integer its place among the pack's own levels

---@class rogue.Player: rogue.Actor
---@field inventory rogue.Thing[] oldest first

---@class rogue.Saved ctx.data
---@field source rogue.Source
---@field status "playing"|"won"|"dead"
---@field turn integer
---@field board rogue.SavedBoard
---@field player rogue.Player
---@field actors string
---@field messages string[]

---@class rogue.Game
---@field ctx sandbox.Context
---@field saved rogue.Saved
---@field kinds table<string, rogue.Kind> with this level's stats
---@field board rogue.Board
---@field player rogue.Player
---@field actors rogue.Actor[] those who die stay in the list until it is saved
---@field messages string[] of the turn that is being played
local Game = {}
Game.__index = Game

---Opens all but the list of actors, which is most of the cost.
---@param ctx sandbox.Context
---@return rogue.Game
function Game.glance(ctx)
  local saved = ctx.data
  return setmetatable({
    ctx = ctx,
    saved = saved,
    kinds = kinds.with(saved.source.stats or {}),
    board = Board.open(saved.board),
    player = saved.player,
    messages = {},
  }, Game)
end

---@param ctx sandbox.Context
---@return rogue.Game
function Game.open(ctx)
  local game = Game.glance(ctx)
  game.actors = actors.decode(game.saved.actors)
  return game
end

---Replaces the game with a new one, or refuses with `bad_level`.
---@param ctx sandbox.Context
---@param source rogue.Source
---@return rogue.Game
function Game.start(ctx, source)
  local parsed, fault, line = level.parse(source.text)
  if not parsed then ctx.refuse(("line %d: %s"):format(line, fault), "bad_level") end
  ctx.data = { source = source, status = "playing", turn = 0, board = Board.lay_out(parsed) }
  local game = Game.glance(ctx)
  game.player, game.actors = actors.find(game.board, game.kinds)
  game.player.inventory = {}
  game:save()
  return game
end

function Game:save()
  self.board:save()
  self.saved.player, self.saved.actors, self.saved.messages = self.player, actors.encode(self.actors), self.messages
end

---Adds a message to the turn's.
---@param format string as for string.format
---@param ... string|number
function Game:say(format, ...)
  self.messages[#self.messages + 1] = format:format(...)
end

---@param cell integer
---@return rogue.Actor? actor other than the player
function Game:actor_at(cell)
  local shown = self.board:shown(cell)
  if not (shown and shown.attack) then return nil end
  for _, actor in ipairs(self.actors) do
    if actor.cell == cell then return actor end
  end
end

---@param id string
---@return integer count of that kind in the inventory
function Game:carried(id)
  local count = 0
  for _, thing in ipairs(self.player.inventory) do
    if thing.kind == id then count = count + 1 end
  end
  return count
end

return Game
