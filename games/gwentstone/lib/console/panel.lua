-- What lies under the table: the hand, and what the player can do next.
local board, catalog = require("board"), require("catalog")
local session, words = require("console.session"), require("console.words")

local button, faint, COLORS = words.button, words.faint, words.COLORS

local HINT = '\nType "1" to play card 1, "A" to pick a minion, "A B" or "A hero" to attack.'

local CONCEDE = button("concede?", "concede")

local panel = {}

local function append(list, ...)
  for _, item in ipairs { ... } do
    list[#list + 1] = item
  end
end

---One card a line with what it does, if there is room, and otherwise all in a run.
---@param ui sandbox.UI
---@param now gwent.Session
---@param height integer
---@param spaced boolean leaves a line between cards if there is room, for fingers
---@return table? node
function panel.hand(ui, now, height, spaced)
  local width = ui.width
  local hand = now.seat and not now.covered and now.game.sides[now.seat].hand
  if not hand then return nil end
  if #hand == 0 then return { text = faint("Your hand is empty.") } end
  local text, roomy = {}, #hand <= height and width >= 40
  local glue = ui.interactive and "\194\160" or " " -- keeps a card of a run on one line
  local between = not roomy and " " or spaced and 2 * #hand <= height and "\n\n" or "\n"
  for i, card in ipairs(hand) do
    local playable = now.acting and not session.check(now, { type = "placeCard", handIdx = i - 1 })
    local form = roomy and "[%d] %-9s %s" or "[%d]%s" .. glue .. "%s"
    local label = form:format(i, words.short_name(card.name), words.stats(card))
    append(text, i == 1 and "" or between)
    append(text, { text = label, line = tostring(i), bold = playable, color = playable and COLORS.good or nil })
    append(text, { text = (roomy and "  %d mana" or glue .. "(%d)"):format(card.mana), color = COLORS.mana })
    if roomy then
      local trait = width >= 70 and catalog.explain(card.name)
      append(text, faint(("  %s row%s"):format(catalog.minions[card.name].row, trait and "; " .. trait or "")))
    end
  end
  return { text = text }
end

---@param now gwent.Session
---@return table # text: a button for each target of the move in hand
local function targets(now)
  local text = {}
  for x, row in ipairs(now.game.rows) do
    if now.aim.verb == "power" then
      if session.may_hit(now, { x = x - 1 }) then append(text, " ", button(words.row(x - 1))) end
    else
      for y = 0, #row - 1 do
        local place = { x = x - 1, y = y }
        if session.may_hit(now, place) then append(text, " ", button(words.place(place))) end
      end
    end
  end
  if session.may_hit(now, "hero") then append(text, " ", button("hero")) end
  return #text > 0 and text or { " nothing" }
end

---@param now gwent.Session
local function aiming(now)
  local verb, from = now.aim.verb, now.aim.from
  local card = (from and board.at(now.game, from) or now.game.sides[now.seat].hero).card
  local text = { verb == "attack" and card.name .. " attacks:" or card.name .. " aims at:" }
  append(text, unpack(targets(now)))
  append(text, " or ", button("cancel"))
  if verb ~= "attack" then
    append(text, faint("\nEffect: " .. catalog.explain(card.name)))
  elseif catalog.ability(card.name) then
    append(text, "\n", button("use " .. words.place(from)), faint(" " .. catalog.explain(card.name)))
  end
  return text
end

---@param now gwent.Session
---@return string # where a seat's foremost minion is, or would be
local function first_place(now, seat)
  local rows = board.ROWS[seat]
  local only_back = #now.game.rows[rows.front + 1] == 0 and #now.game.rows[rows.back + 1] > 0
  return words.place { x = only_back and rows.back or rows.front, y = 0 }
end

---@param now gwent.Session
---@param hinted boolean
local function choices(now, hinted)
  local hero = now.game.sides[now.seat].hero.card
  local power = faint((" %d mana: %s"):format(hero.mana, catalog.explain(hero.name)))
  local text = { button("end"), " ", button("cards"), " ", button("help"), " ", CONCEDE, "\n", button("power"), power }
  if hinted then
    local places = { A = first_place(now, now.seat), B = first_place(now, board.other(now.seat)) }
    append(text, faint((HINT:gsub("[AB]", places))))
  end
  return text
end

---The answer that ends the game comes last, away from the button that asked.
local QUESTIONS = {
  concede = { "Give this game to the other player? ", button("cancel", "play on"), " ", button("concede", "give up") },
  deal = { "This game would count for nobody. ", button("cancel", "keep waiting"), " ", button("deal anyway") },
}

---@param now gwent.Session
---@param hinted boolean whether there is room to say what may be typed
---@return table node
function panel.advice(now, hinted)
  if now.asking then return { text = QUESTIONS[now.asking] } end
  local mover = words.player(now.game.turn, now.view.seats[now.game.turn].player)
  local text
  if now.covered then
    text = { mover, ", take the keyboard, and press Enter to see your hand. ", button("ok") }
  elseif now.acting then
    text = now.aim and aiming(now) or choices(now, hinted)
  else
    text = { now.seat and "Waiting for " or "You are watching ", mover, ". ", button("cards") }
    if now.seat then append(text, " ", CONCEDE) end
    for seat, chair in ipairs(now.view.seats) do
      if not now.seat and not chair.player then append(text, " ", button("sit " .. seat)) end
    end
  end
  for seat, chair in ipairs(now.view.seats) do
    if chair.away then
      local absent = words.player(seat, chair.player)
      text = { absent, " has left, and may return. Wait, or ", button("deal"), "\n", unpack(text) }
    end
  end
  return { text = text }
end

return panel
