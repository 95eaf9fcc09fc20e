-- Draws the heroes and the four rows. What a move in hand may be aimed at is red, or green for an ally.
local board, catalog, rules = require("board"), require("catalog"), sandbox.data("rules")
local session, words = require("console.session"), require("console.words")

local COLORS = words.COLORS

local tabletop = {}

---Centres text in a width, cutting what does not fit.
local function centre(text, width, fill)
  text = text:sub(1, width)
  local left = math.floor((width - #text) / 2)
  return fill:rep(left) .. text .. fill:rep(width - #text - left)
end

---@param minion gwent.Minion
---@return string # the one word that matters most about it
local function badge(minion)
  local kind = catalog.minions[minion.card.name]
  return minion.frozen and "ice" or kind.tank and "tank" or kind.ability and "*" or ""
end

---@param now gwent.Session
---@param place gwent.Place
---@param minion gwent.Minion
---@return table # a span without its text
local function style_of(now, place, minion)
  local owner, from = board.owner(place.x), now.aim and now.aim.from
  local style = { line = words.place(place), color = minion.frozen and COLORS.frost or COLORS.seats[owner] }
  if session.may_hit(now, place) then
    style.color, style.bold = owner == now.seat and COLORS.good or COLORS.bad, true
  elseif minion.acted then
    style.color = COLORS.faint
  end
  style.reverse = from and from.x == place.x and from.y == place.y or nil
  return style
end

---@param now gwent.Session
---@param place gwent.Place
---@param size { width: integer, tall: boolean }
---@return string[] lines
---@return table style
local function card_at(now, place, size)
  local minion, inner = board.at(now.game, place), size.width - 2
  if not minion then
    local blank, dot = (" "):rep(size.width), centre(".", size.width, " ")
    return size.tall and { blank, dot, blank } or { dot, blank }, { color = COLORS.faint }
  end
  local name, label, stats = words.short_name(minion.card.name), words.place(place), words.stats(minion.card)
  local face = (stats .. " " .. badge(minion)):gsub(" $", "")
  if #face > inner then face = stats .. badge(minion):sub(1, 1):upper() end
  local lines = size.tall and {
    "┌" .. centre(name, inner, "─") .. "┐",
    "│" .. centre(face, inner, " ") .. "│",
    "└" .. centre(minion.acted and label .. " z" or label, inner, "─") .. "┘",
  } or {
    "┌" .. centre(inner >= 9 and label .. " " .. name or name, inner, "─") .. "┐",
    "└" .. centre(face, inner, "─") .. "┘",
  }
  return lines, style_of(now, place, minion)
end

---@param now gwent.Session
---@param x integer
---@param size { width: integer, tall: boolean }
local function draw_row(now, x, size)
  local letter = { text = words.row(x) .. " ", color = COLORS.seats[board.owner(x)], line = now.aim and words.row(x) }
  local lines = size.tall and { { "  " }, { letter }, { "  " } } or { { letter }, { "  " } }
  for y = 0, rules.row_length - 1 do
    local slices, style = card_at(now, { x = x, y = y }, size)
    for i, slice in ipairs(slices) do
      style.text = slice
      table.insert(lines[i], sandbox.copy(style))
    end
  end
  for i, spans in ipairs(lines) do
    lines[i] = { text = spans, height = 1 }
  end
  return { rows = lines }
end

---@param now gwent.Session
---@param seat gwent.Seat
---@param width integer
local function draw_hero(now, seat, width)
  local side, game = now.game.sides[seat], now.game
  local hero, on_turn = side.hero.card, seat == game.turn and not game.winner
  local name = { text = width < 50 and words.short_name(hero.name) or hero.name, color = COLORS.seats[seat] }
  if seat ~= now.seat and session.may_hit(now, "hero") then name.color, name.line = COLORS.bad, "hero" end
  local counts = width < 50 and "" or ("  hand %d deck %d"):format(side.hand_size, side.deck_size)
  local player = now.view.seats[seat].player
  return {
    text = {
      { text = ("P%d"):format(seat), color = COLORS.seats[seat], bold = true, reverse = on_turn },
      on_turn and "> " or "  ",
      name,
      { text = (" %d hp"):format(hero.health), color = COLORS.bad, bold = true },
      { text = (" %d mana"):format(side.mana), color = COLORS.mana, bold = true },
      words.faint(counts),
      player and ("  " .. player) or "",
    },
    height = 1,
  }
end

---@param now gwent.Session
---@param width integer the most room that it may take
---@param tall boolean whether a card may take three lines
---@return table node
---@return integer height
function tabletop.draw(now, width, tall)
  local size = { width = math.max(math.floor((width - 2) / rules.row_length), 5), tall = tall }
  local rows = { draw_hero(now, 2, width) }
  for x = 0, 3 do
    rows[#rows + 1] = draw_row(now, x, size)
  end
  rows[#rows + 1] = draw_hero(now, 1, width)
  return { rows = rows, width = width }, tall and 14 or 10
end

return tabletop
