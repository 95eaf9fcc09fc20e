-- Turns typed lines into requests. A move may come whole ("c1 b2") or a word at a time, as clicks give it.
local board, catalog, errors = require("board"), require("catalog"), require("errors")
local series, session, words = require("series"), require("console.session"), require("console.words")

local SEATS = require("seats").NAMED

local commands = {}

---@type table<string, fun(ui: sandbox.UI, now: gwent.Session, ...: string)>
local verbs = {}

---@param now gwent.Session
local function need_game(ui, now)
  if not series.running(now.view) then ui.fail("No game is under way. Type deal to start one.") end
end

---Sends a move, or keeps it in hand if it has no target yet.
---@param now gwent.Session
local function aim(ui, now, verb, from, word)
  need_game(ui, now)
  if not word then
    if not now.acting then ui.fail("It is not your turn.") end
    ui.state.aim = { verb = verb, from = from, turn = now.turn }
    return
  end
  local x, place = words.locate(word)
  local target = verb == "power" and x and { x = x } or verb == "attack" and word == "hero" and word or place
  if not target then
    ui.fail(('"%s" is not %s.'):format(word, verb == "power" and "a row, a to d" or "a place, such as b2"))
  end
  ui.send(session.request(verb, from, target))
end

---@param now gwent.Session
local function minion_at(ui, now, word)
  need_game(ui, now)
  local _, place = words.locate(word)
  if not place then ui.fail("Name a minion by its place, such as c1.") end
  return board.at(now.game, place) or ui.fail(("There is no minion at %s."):format(word)), place
end

---@param now gwent.Session
function verbs.attack(ui, now, from, target)
  local minion, place = minion_at(ui, now, from)
  local card = minion.card
  if target or (now.acting and board.owner(place.x) == now.seat and not minion.acted and not minion.frozen) then
    return aim(ui, now, "attack", place, target)
  end
  local state = minion.frozen and ", frozen" or minion.acted and ", has acted" or ""
  local trait = catalog.explain(card.name) or "no ability"
  ui.say { ("%s %s%s: %s. "):format(card.name, words.stats(card), state, trait), words.faint(card.description) }
end

function verbs.use(ui, now, from, target)
  local minion, place = minion_at(ui, now, from)
  if not catalog.ability(minion.card.name) then ui.fail(errors.message("no_ability")) end
  aim(ui, now, "use", place, target)
end

function verbs.power(ui, now, row)
  local code = now.acting and session.check(now, session.request("power", nil, { x = 0 }))
  if code == "no_hero_mana" or code == "hero_acted" then ui.fail(errors.message(code)) end
  aim(ui, now, "power", nil, row)
end

function verbs.play(ui, _, number)
  if not (number or ""):find("^%d%d?%d?%d?$") then ui.fail("Name a card by its number in your hand.") end
  ui.send { type = "placeCard", handIdx = tonumber(number) - 1 }
end

function verbs.cards(ui) ui.state.page = "cards" end

function verbs.help(ui) ui.state.page = "help" end

function verbs.hide(ui)
  ui.state.open_hands = not ui.state.open_hands
  ui.say(ui.state.open_hands and "Hands are no longer hidden between turns." or "Hands are hidden between turns.")
end

---Asks before something that ends the game. The question lapses with the next line.
---@param now gwent.Session
---@param verb "concede"|"deal"
local function ask(ui, now, verb)
  need_game(ui, now)
  ui.state.asking, ui.state.asked_in = verb, now.view.started
end

function verbs.deal(ui, now, word)
  local running, chairs = series.running(now.view), now.view.seats
  if running and (chairs[1].away or chairs[2].away) then
    if word ~= "anyway" then return ask(ui, now, "deal") end
  elseif running and ui.operator then
    ui.fail("Finish or concede this game first.")
  end
  ui.send { type = "new_game" }
end

verbs["concede?"] = function(ui, now) ask(ui, now, "concede") end

for _, verb in ipairs { "sit", "stand" } do
  verbs[verb] = function(ui, _, seat) ui.send { type = verb, seat = SEATS[seat or ""] } end
end

for verb, request in pairs { ["end"] = "endPlayerTurn", e = "endPlayerTurn", concede = "concede" } do
  verbs[verb] = function(ui) ui.send { type = request } end
end

-- "deck 1 moon" and "hero 2 royce": any part of a name will do.
for verb, options in pairs { deck = catalog.decks, hero = catalog.heroes } do
  verbs[verb] = function(ui, _, seat, part)
    for name in pairs(options) do
      if part and SEATS[seat] and name:lower():find(part, 1, true) then
        return ui.send { type = "choose", seat = SEATS[seat], [verb] = name }
      end
    end
    ui.fail(("Name a player and a %s, as in: %s 1 %s"):format(verb, verb, next(options):lower()))
  end
end

---@param now gwent.Session
---@return boolean # whether a lone word is the target of the move in hand, and not a change of mind
local function is_target(now, word)
  if not now.aim then return false end
  local x = words.locate(word)
  return word == "hero" or (x ~= nil and (now.aim.verb ~= "attack" or board.owner(x) ~= now.seat))
end

---@param ui sandbox.UI
---@param text string
function commands.run(ui, text)
  ui.state.playing = true
  local now, typed, reading = session.of(ui), {}, ui.state.page
  for word in text:lower():gmatch("%S+") do
    typed[#typed + 1] = word
  end
  local first = typed[1]
  ui.state.aim, ui.state.page, ui.state.asking = nil, nil, nil
  if not reading then ui.state.shown = now.turn end

  if not first or first == "ok" or first == "cancel" then return end
  if #typed == 1 and is_target(now, first) then return aim(ui, now, now.aim.verb, now.aim.from, first) end
  if verbs[first] then return verbs[first](ui, now, typed[2], typed[3]) end
  if first:find("^%d+$") then return verbs.play(ui, now, first) end
  if words.locate(first) then return verbs.attack(ui, now, first, typed[2]) end
  ui.fail(('"%s" is not a command. Type help for the list.'):format(first))
end

return commands
