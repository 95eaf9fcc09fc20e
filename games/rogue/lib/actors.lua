-- The actors other than the player, in turn order. Nearly all of them change on every turn, and a write to
-- ctx.data costs ten times as much as one to a local table, so they are saved together as one text.
local kinds = require("kinds")

---@class rogue.Actor
---@field kind string
---@field cell integer
---@field hp integer below 0 once dead
---@field heading? integer the direction of its last step, from 1; 0 before the first

local actors = {}

---Finds the actors on a new board, in reading order.
---@param board rogue.Board
---@param stats table<string, rogue.Kind>
---@return rogue.Actor player
---@return rogue.Actor[] others
function actors.find(board, stats)
  local player, others = nil, {}
  local map, floor = board.map, board.floor
  for cell = 1, #map do
    if map[cell] ~= floor[cell] then
      local id = kinds.by_code[map[cell]].id
      local actor = { kind = id, cell = cell, hp = stats[id].hp, heading = 0 }
      if id == "player" then player = actor else others[#others + 1] = actor end
    end
  end
  return player, others
end

---Writes down the living.
---@param list rogue.Actor[]
---@return string
function actors.encode(list)
  local entries = {}
  for _, actor in ipairs(list) do
    if actor.hp >= 0 then
      entries[#entries + 1] = ("%s %d %d %d;"):format(actor.kind, actor.cell, actor.hp, actor.heading)
    end
  end
  return table.concat(entries)
end

---@param text string
---@return rogue.Actor[]
function actors.decode(text)
  local list = {}
  for id, cell, hp, heading in text:gmatch("(%S+) (%d+) (%d+) (%d);") do
    list[#list + 1] = { kind = id, cell = tonumber(cell), hp = tonumber(hp), heading = tonumber(heading) }
  end
  return list
end

return actors
