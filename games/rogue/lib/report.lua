-- What a game shows of itself: the output of every request, and the view.
local campaign = require("campaign")

---@class rogue.Report
---@field status "playing"|"won"|"dead"
---@field turn integer
---@field map string[]
---@field player { at: sandbox.Position, hp: integer, inventory: string[], gold: integer }
---@field things rogue.Thing[]
---@field messages string[]

---@class rogue.State: rogue.Report
---@field actors { kind: string, at: sandbox.Position, hp: integer }[]

---@class rogue.View: rogue.Report
---@field level { number?: integer, name: string, hint?: string, gold: integer, max_hp: integer }

---@param game rogue.Game
---@param cell integer whose things to list
---@return rogue.Report
local function outline(game, cell)
  local player, inventory = game.player, {}
  for index, thing in ipairs(player.inventory) do
    inventory[index] = thing.kind
  end
  return {
    status = game.saved.status,
    turn = game.saved.turn,
    map = game.board:rows(),
    player = {
      at = game.board:position(player.cell),
      hp = player.hp,
      inventory = inventory,
      gold = game:carried("gold"),
    },
    things = game.board:pile(cell),
    messages = game.saved.messages,
  }
end

local report = {}

---@param game rogue.Game
---@param cell? integer whose things to list; the player's unless given
---@return rogue.State
function report.state(game, cell)
  local state, living = outline(game, cell or game.player.cell), {}
  for _, actor in ipairs(game.actors) do
    if actor.hp >= 0 then
      living[#living + 1] = { kind = actor.kind, at = game.board:position(actor.cell), hp = actor.hp }
    end
  end
  state.actors = living
  return state
end

---The view has no list of actors: the map shows them, at a small part of the cost.
---@param game rogue.Game
---@return rogue.View
function report.view(game)
  local view, source = outline(game, game.player.cell), game.saved.source
  local own = campaign[source.number] or { name = "Custom level" }
  view.level = {
    number = source.number,
    name = own.name,
    hint = own.hint,
    gold = select(2, source.text:gsub(game.kinds.gold.pattern, "")),
    max_hp = game.kinds.player.hp,
  }
  return view
end

return report
