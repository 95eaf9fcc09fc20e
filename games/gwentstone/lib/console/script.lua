-- Plays an input file. Each result sends the next request, and each part of the file is checked when its
-- turn comes, so no one call's budget limits the file's length.
local errors, format, shape = require("errors"), require("format"), require("shape")

---@class gwent.Script how far the file has been played; it is ui.state.script
---@field input table
---@field decks gwent.Card[][][] by seat, as the file has them
---@field seat integer whose deck is being sent
---@field deck integer
---@field card integer the last of that deck that was sent
---@field game integer the last that was started
---@field action integer the last that was read
---@field entry? table the command and fields of the action that awaits its result

local script = {}

local CARDS_A_REQUEST = 50 -- so that no deck is too large for one
local DECKS = { "playerOneDecks", "playerTwoDecks" }
local KILLED = { "Player one killed the enemy hero.", "Player two killed the enemy hero." }

local deck_list = shape.object { decks = shape.any_list }
local outline = shape.object { playerOneDecks = deck_list, playerTwoDecks = deck_list, games = shape.any_list }
local game_outline = shape.object { startGame = shape.any_object, actions = shape.any_list }
local action_outline = shape.object { command = shape.text }

---The shape of each command's fields.
local commands = {}
for _, group in ipairs { require("moves"), require("queries") } do
  for name, command in pairs(group) do
    commands[name] = format.action(command)
  end
end

---Returns the checked part of the input at a path, or fails.
---@param wanted gwent.Shape
---@param ... string|integer the path
local function read(ui, wanted, ...)
  local value = ui.state.script.input
  for i = 1, select("#", ...) do
    value = value[select(i, ...)]
  end
  local clean, problem = wanted(value)
  if problem then
    local path = { ... }
    for _, key in ipairs(problem.path) do
      path[#path + 1] = key
    end
    ui.fail(shape.message { path = path, cause = problem.cause }, path)
  end
  return clean
end

---@param at gwent.Script
local function next_cards(ui, at)
  while at.seat <= #DECKS and at.deck > #at.decks[at.seat] do
    at.seat, at.deck = at.seat + 1, 1
  end
  local key = DECKS[at.seat]
  if not key then return nil end
  local size = #read(ui, shape.any_list, key, "decks", at.deck)
  local request = { type = "add_cards", playerIdx = at.seat, deckIdx = at.deck - 1, cards = {} }
  for i = 1, math.min(size - at.card, CARDS_A_REQUEST) do
    at.card = at.card + 1
    request.cards[i] = read(ui, format.minion, key, "decks", at.deck, at.card)
  end
  if at.card == size then at.deck, at.card = at.deck + 1, 0 end
  return request
end

---@param at gwent.Script
local function next_action(ui, at)
  while at.action < #at.input.games[at.game].actions do
    at.action = at.action + 1
    local command = read(ui, action_outline, "games", at.game, "actions", at.action).command
    if commands[command] then
      at.entry = read(ui, commands[command], "games", at.game, "actions", at.action)
      local request = sandbox.copy(at.entry)
      at.entry.command, request.type = command, command
      return request
    end
  end
end

---@param at gwent.Script
local function next_game(ui, at)
  if at.game == #at.input.games then return nil end
  at.game, at.action = at.game + 1, 0
  read(ui, game_outline, "games", at.game)
  local request = read(ui, format.start(at.decks), "games", at.game, "startGame")
  request.type = "start_game"
  return request
end

---Adds to the output what the rules print for a result.
---@param at gwent.Script
local function report(ui, at, result)
  if result.output ~= nil or errors.printed[result.code] then
    at.entry.output, at.entry.error = result.output, result.error
    ui.output(at.entry)
  elseif not result.ok and not errors.silent[result.code] then
    local path = at.action > 0 and { "games", at.game, "actions", at.action }
      or at.game > 0 and { "games", at.game, "startGame" }
      or {}
    ui.fail(shape.message { path = path, cause = "cannot be played: " .. result.error }, path)
  end
  for _, event in ipairs(result.events or {}) do
    if event.event == "game_ended" then ui.output { gameEnded = KILLED[event.seat] } end
  end
end

---@param ui sandbox.UI
---@param text string
function script.open(ui, text)
  local input, message, line = sandbox.parse_json(text)
  if input == nil then ui.fail(message, line) end
  ui.state.script = { input = input, seat = 1, deck = 1, card = 0, game = 0, action = 0 }
  local lists = read(ui, outline)
  ui.state.script.decks = { lists.playerOneDecks.decks, lists.playerTwoDecks.decks }
  ui.batch()
  ui.send { type = "new_series" }
end

---@param ui sandbox.UI
---@param result table of the request that was sent last
function script.advance(ui, result)
  local at = ui.state.script
  report(ui, at, result)
  local request = (at.game == 0 and next_cards or next_action)(ui, at) or next_game(ui, at)
  if request then ui.send(request) end
end

return script
