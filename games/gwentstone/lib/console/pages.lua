-- The screens without a table: the choice of cards between games, the list of what cards do, and the help.
local catalog, words = require("catalog"), require("console.words")

local button, faint = words.button, words.faint

local pages = {}

pages.HELP = [[
Bring the other hero to 0 health.
Each round brings a card and more mana.
Minions (attack/health) act once a turn.
2          play card 2 of your hand
c1         pick a minion, or look at it
c1 b2      c1 attacks the minion at b2
c1 hero    c1 attacks the enemy hero
use c1 b2  c1 uses its ability on b2
power b    your hero's power on row b
end, e     end your turn
cards      what every card does
hide       hand hiding on or off
concede    give up; deal starts a game
sit, stand take or leave a served seat]]

-- It has a log of its own, to keep a longer one from taking the page's room.
local go_back = { rows = { { text = { "Press Enter to go back. ", button("ok") } }, { log = true, height = 1 } } }

---A line for each deck or hero, with a box to tick for each seat.
---@param view gwent.View
---@param field "deck"|"hero"
---@param options table<string, any>
---@param explain fun(name: string): string?
local function menu(view, field, options, explain)
  local rows = { { text = { "P1  P2  ", faint(field) } } }
  for name in pairs(options) do
    local text = {}
    for seat, chair in ipairs(view.seats) do
      local line = ("%s %d %s"):format(field, seat, words.short_name(name))
      text[seat] = { text = chair[field] == name and "[x] " or "[ ] ", color = words.COLORS.seats[seat], line = line }
    end
    text[3], text[4] = ("%-17s"):format(name), faint(explain(name) or "")
    rows[#rows + 1] = { text = text }
  end
  return { rows = rows }
end

---@param view gwent.View
local function headline(view)
  if not view.game then return { text = { text = "Choose your decks and heroes.", bold = true } } end
  local winner = view.game.winner
  local hero = view.game.sides[winner].hero.card
  local score = view.score or { players = {}, wins = view.wins }
  local one, two = words.name(1, score.players[1]), words.name(2, score.players[2])
  local games = ("%s %d, %s %d"):format(one, score.wins[1], two, score.wins[2])
  if one == words.name(1) and two == words.name(2) then games = ("%d to %d"):format(score.wins[1], score.wins[2]) end
  local verdict = (" wins in round %d, with %s at %d hp! Games: %s."):format(
    view.game.round, hero.name, hero.health, games)
  return { text = { words.player(winner, score.players[winner]), { text = verdict, bold = true } } }
end

---@param view gwent.View
local function seating(view)
  local text = {}
  for seat, chair in ipairs(view.seats) do
    local holder = chair.player or chair.kept_for and chair.kept_for .. " has left" or "free"
    text[#text + 1] = { text = ("P%d: %s "):format(seat, holder), color = words.COLORS.seats[seat] }
    if view.seat == seat then text[#text + 1] = button("stand") end
    if not view.seat and not chair.player then text[#text + 1] = button("sit " .. seat) end
    text[#text + 1] = "  "
  end
  return { text = text }
end

---@param ui sandbox.UI
---@param view gwent.View
---@return table node
function pages.lobby(ui, view)
  local wide, gap, seat = ui.width >= 75, ui.height >= 20 and " ", view.seat or 1
  return {
    rows = {
      headline(view),
      not ui.operator and seating(view),
      gap,
      menu(view, "deck", catalog.decks, function(id) return wide and catalog.decks[id].description end),
      gap,
      menu(view, "hero", catalog.heroes, function(name)
        return wide and ("%2d mana: %s"):format(catalog.heroes[name].card.mana, catalog.explain(name))
      end),
      gap,
      { text = { button("deal"), " starts the game. ", button("cards"), " explains them." } },
      { text = faint(("To change: deck %d moon, hero %d royce"):format(seat, seat)) },
      { log = true },
    },
  }
end

---@param narrow boolean
---@return table node
function pages.cards(narrow)
  local rows = {}
  for _, group in ipairs { catalog.minions, catalog.heroes } do
    for name, kind in pairs(group) do
      local where = kind.row and kind.row .. " row" or kind.card.mana .. " mana"
      local trait = catalog.explain(name) or "no ability"
      local title = { text = (narrow and "%s " or "%-10s"):format(words.short_name(name)), bold = true }
      rows[#rows + 1] = { text = { title, faint(narrow and "" or ("%-10s"):format(where)), trait } }
    end
  end
  rows[#rows + 1] = { text = faint("* has an ability, z acted, ice is frozen") }
  rows[#rows + 1] = go_back
  return { rows = rows }
end

---@return table node
function pages.help() return { rows = { pages.HELP, go_back } } end

return pages
