-- Reads the text of a level.
local kinds = require("kinds")

---@class rogue.Level
---@field width integer
---@field map string the rows at full width, each with a newline after it

local MAX_SIDE = 200
local PLAYER = kinds.by_id.player

local symbols, patterns = "", ""
for _, kind in pairs(kinds.by_id) do
  symbols, patterns = symbols .. kind.symbol, patterns .. kind.pattern
end
-- Captures its column, and all its bytes of UTF-8.
local UNKNOWN_SYMBOL = "()([^ " .. patterns .. "][\128-\191]?[\128-\191]?[\128-\191]?)"

---Iterates over lines that end in LF or CRLF, or at the end of the text.
---@param text string
---@return fun(): string?
local function lines(text)
  local from = 1
  return function()
    if from > #text then return nil end
    local stop = text:find("\n", from, true)
    local line = text:sub(from, stop and stop - 1)
    from = (stop or #text) + 1
    return stop and line:sub(-1) == "\r" and line:sub(1, -2) or line
  end
end

---@param digits string?
---@return integer? side nil if it is out of range
local function side(digits)
  local number = digits and tonumber(digits)
  return number and number >= 1 and number <= MAX_SIDE and number or nil
end

---@param row string
---@param width integer
---@return string? fault
local function check_row(row, width)
  local column, symbol = row:sub(1, width + 4):match(UNKNOWN_SYMBOL)
  if column and column <= width then
    local shown = symbol:find("^%c") and ("(control character %d)"):format(symbol:byte()) or '"' .. symbol .. '"'
    return ("column %d: unknown symbol %s; use a space or one of %s"):format(column, shown, symbols)
  elseif #row > width then
    return ("column %d: the row is longer than the width of %d"):format(width + 1, width)
  end
end

local level = {}

---@param text string
---@return rogue.Level? level nil if the text is bad
---@return string? fault
---@return integer? line where the fault is, from 1
function level.parse(text)
  local next_line = lines(text)
  local width, height = (next_line() or ""):match("^[ \t]*(%d+)[ \t]+(%d+)[ \t]*$")
  width, height = side(width), side(height)
  if not (width and height) then
    return nil, ('the first line must be the width and height, each from 1 to %d, as in "40 20"'):format(MAX_SIDE), 1
  end

  local rows, player_line = {}, nil
  for row in next_line do
    local line = #rows + 2
    local fault = #rows == height and ("there are more rows than the height of %d"):format(height)
      or check_row(row, width)
    if fault then return nil, fault, line end
    for column in row:gmatch("()" .. PLAYER.pattern) do
      if player_line then
        return nil, ("column %d: a second %s; the first is on line %d"):format(column, PLAYER.symbol, player_line), line
      end
      player_line = line
    end
    rows[#rows + 1] = row .. (" "):rep(width - #row) .. "\n"
  end
  if not player_line then
    return nil, ("the level has no %s to show where the player starts"):format(PLAYER.symbol), 1
  end
  return { width = width, map = table.concat(rows) .. ((" "):rep(width) .. "\n"):rep(height - #rows) }
end

return level
