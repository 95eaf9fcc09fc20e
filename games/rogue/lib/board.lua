-- The map: who stands where, and what lies there.
--
-- A table for each of 40,000 cells would cost more than a request may spend, so a layer of the map is saved as
-- one text, with a newline after each row, and opened as a list of bytes. A cell is an index into that text.
-- A step off any edge lands on a newline or outside the list.
local kinds = require("kinds")

---@class rogue.Thing
---@field kind string
---@field hp integer

---@class rogue.SavedBoard
---@field width integer
---@field map string each cell's actor, or else its top thing
---@field floor string each cell's top thing
---@field piles table<integer, rogue.Thing[]> bottom first. A cell with no entry holds what `floor` shows, unharmed

---@class rogue.Board
---@field saved rogue.SavedBoard
---@field stride integer from a cell to the one below
---@field steps integer[] what to add to a cell to go in each of `Board.DIRECTIONS`
---@field map integer[]
---@field floor integer[]
---@field piles table<integer, rogue.Thing[]>
local Board = { DIRECTIONS = { "north", "east", "south", "west" } }
Board.__index = Board

local EMPTY, EDGE = (" \n"):byte(1, 2)
local NOTHING = {}

local FREE, UNDER_ACTORS = { [EMPTY] = true }, {}
for code, kind in pairs(kinds.by_code) do
  FREE[code] = not (kind.attack or kind.solid)
  UNDER_ACTORS[kind.symbol] = kind.attack and " "
end

---@param level rogue.Level
---@return rogue.SavedBoard
function Board.lay_out(level)
  return { width = level.width, map = level.map, floor = (level.map:gsub("%S", UNDER_ACTORS)), piles = {} }
end

---@param saved rogue.SavedBoard
---@return rogue.Board
function Board.open(saved)
  local stride = saved.width + 1
  return setmetatable({
    saved = saved,
    stride = stride,
    steps = { -stride, 1, stride, -1 },
    map = { saved.map:byte(1, -1) },
    floor = { saved.floor:byte(1, -1) },
    piles = saved.piles,
  }, Board)
end

function Board:save()
  self.saved.map, self.saved.floor = string.char(unpack(self.map)), string.char(unpack(self.floor))
end

---@return string[]
function Board:rows()
  local rows = {}
  for first = 1, #self.map, self.stride do
    rows[#rows + 1] = string.char(unpack(self.map, first, first + self.stride - 2))
  end
  return rows
end

---@param at sandbox.Position
---@return integer? cell nil off the map
function Board:cell(at)
  local cell = at[2] * self.stride + at[1] + 1
  return at[1] >= 0 and at[1] < self.stride and self:has(cell) and cell or nil
end

---@param cell integer
---@return sandbox.Position
function Board:position(cell)
  local x = (cell - 1) % self.stride
  return { x, (cell - 1 - x) / self.stride }
end

---@param cell integer
---@return boolean
function Board:has(cell)
  return (self.map[cell] or EDGE) ~= EDGE
end

---Whether the cell is on the map, with no actor and nothing solid.
---@param cell integer
---@return boolean?
function Board:is_free(cell)
  return FREE[self.map[cell]]
end

---@param cell integer
---@return rogue.Kind? kind of the cell's actor, or else of its top thing
function Board:shown(cell)
  return kinds.by_code[self.map[cell]]
end

---Takes an actor off the map.
---@param cell integer
function Board:vacate(cell)
  self.map[cell] = self.floor[cell]
end

---@param actor rogue.Actor
---@param cell integer
function Board:move(actor, cell)
  local map, from = self.map, actor.cell
  map[cell], map[from], actor.cell = map[from], self.floor[from], cell
end

---Returns a cell's things, bottom first. After changing them, call `set_pile`.
---@param cell integer
---@return rogue.Thing[]
function Board:pile(cell)
  local kind = kinds.by_code[self.floor[cell]]
  return self.piles[cell] or { kind and { kind = kind.id, hp = kind.hp } }
end

---@param cell integer
---@param pile rogue.Thing[]
function Board:set_pile(cell, pile)
  local top = pile[#pile]
  local code = top and kinds.by_id[top.kind].code or EMPTY
  if self.map[cell] == self.floor[cell] then self.map[cell] = code end
  self.floor[cell], self.piles[cell] = code, top and pile
end

---Finds the last of a list of things.
---@param things rogue.Thing[]
---@param id? string of this kind only
---@return integer? index
function Board.last(things, id)
  for index = #things, 1, -1 do
    if not id or things[index].kind == id then return index end
  end
end

---Whether a thing of the kind is anywhere in the cell's pile.
---@param cell integer
---@param kind rogue.Kind
---@return boolean
function Board:holds(cell, kind)
  local top = self.floor[cell]
  return top == kind.code or top ~= EMPTY and Board.last(self.piles[cell] or NOTHING, kind.id) ~= nil
end

---Takes HP from a thing, and removes it if that destroys it.
---@param cell integer
---@param pile rogue.Thing[] the cell's
---@param index integer
---@param hp integer
---@return boolean destroyed
function Board:wear(cell, pile, index, hp)
  local left = pile[index].hp - hp
  if left < 0 then table.remove(pile, index) else pile[index].hp = left end
  self:set_pile(cell, pile)
  return left < 0
end

return Board
