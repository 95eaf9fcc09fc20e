-- How the console names and colours things.
local catalog, seats = require("catalog"), require("seats")

local words = {}

local ROW_LETTERS = "abcd"

words.COLORS = {
  seats = { "#3b8eea", "#d9772b" },
  good = "#2e9e4f",
  bad = "#e05252",
  frost = "#22a7b8",
  mana = "#9a6fe0",
  faint = "#808080",
}

---@param x integer
---@return string # the row's letter
function words.row(x) return ROW_LETTERS:sub(x + 1, x + 1) end

---@param place gwent.Place
---@return string # such as "c1"
function words.place(place) return words.row(place.x) .. (place.y + 1) end

---@param word? string
---@return integer? x if the word is a row or a place
---@return gwent.Place? place
function words.locate(word)
  local letter, number = (word or ""):match("^([" .. ROW_LETTERS .. "])(%d?%d?)$")
  if not letter then return nil end
  local x = ROW_LETTERS:find(letter) - 1
  return x, number ~= "" and { x = x, y = tonumber(number) - 1 } or nil
end

---@param seat gwent.Seat
---@param player? string who sits there
---@return string
function words.name(seat, player) return player and not seats.NAMED[player] and player or "Player " .. seat end

---@param seat gwent.Seat
---@param player? string who sits there
---@return table # a span
function words.player(seat, player)
  return { text = words.name(seat, player), color = words.COLORS.seats[seat], bold = true }
end

---@param name string
---@return string # one word
function words.short_name(name) return (catalog.minions[name] or {}).short or name:match("%S+$") end

---@param card gwent.Card a minion
---@return string
function words.stats(card) return card.attackDamage .. "/" .. math.max(card.health, 0) end

---@param line string what a click types
---@param label? string
---@return table # a span
function words.button(line, label) return { text = "[" .. (label or line) .. "]", line = line, bold = true } end

---@param text string
---@return table # a span
function words.faint(text) return { text = text, color = words.COLORS.faint } end

return words
