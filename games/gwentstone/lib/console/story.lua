-- What the log says of each event.
local board, words = require("board"), require("console.words")

local function outcome(target) return target.health > 0 and ", now " .. words.stats(target) or ", who falls" end

---What follows a player's name, by event.
---@type table<string, fun(event: table): string>
local deeds = {
  game_started = function() return "starts a new game." end,
  game_ended = function() return "wins!" end,
  conceded = function() return "concedes." end,
  card_placed = function(e) return ("plays %s %s."):format(e.card.name, words.stats(e.card)) end,
  seat_taken = function(e) return ("takes seat %d."):format(e.seat) end,
  seat_freed = function() return "leaves the table." end,
  hero_ability_used = function(e) return ("calls on %s: row %s."):format(e.card.name, words.row(e.row)) end,
}

---What follows a minion's name.
---@type table<string, fun(event: table): string>
local blows = {
  minion_attacked = function(e) return ("hits %s%s."):format(e.target.name, outcome(e.target)) end,
  ability_used = function(e) return ("works on %s%s."):format(e.target.name, outcome(e.target)) end,
  hero_attacked = function(e) return ("hits %s, now at %d."):format(e.target.name, e.target.health) end,
}

---@param event table
---@param chairs gwent.Chair[]
---@return table? # text, unless the event is another pack's
return function(event, chairs)
  local name = event.event
  if name == "turn_ended" then
    local seat = board.other(event.seat)
    return words.faint(("-- %s's turn"):format(words.name(seat, chairs[seat].player)))
  end
  if deeds[name] then
    return { words.player(event.seat, event.player or chairs[event.seat].player), " " .. deeds[name](event) }
  end
  if blows[name] then
    return { { text = event.card.name, color = words.COLORS.seats[event.seat] }, " " .. blows[name](event) }
  end
end
