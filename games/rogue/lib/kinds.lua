-- The table of data/kinds.toml, indexed for the rules.

---@class rogue.Kind
---@field id string its key in the table, such as "rabbit"
---@field symbol string
---@field code integer the symbol's byte
---@field pattern string matches the symbol
---@field name string
---@field hp integer at the start, and at most
---@field defense integer
---@field attack? integer only an actor has one
---@field damage? integer
---@field solid? boolean
---@field behaviour? string
---@field food? string
---@field hunger? integer
---@field appetite? integer
---@field meal? integer
---@field style table

---@alias rogue.Stats table<string, table<string, integer>> numbers that replace the table's, by kind of actor

local MAX_STAT = 9999
local STATS = { hp = true, attack = true, defense = true, damage = true }

local kinds = {
  by_id = {}, ---@type table<string, rogue.Kind>
  by_code = {}, ---@type table<integer, rogue.Kind>
}

for id, definition in pairs(sandbox.data("kinds")) do
  local kind = sandbox.copy(definition)
  kind.id, kind.code, kind.pattern = id, kind.symbol:byte(), kind.symbol:gsub("%p", "%%%0")
  assert(kind.symbol:find("^[!-~]$") and not kinds.by_code[kind.code], id .. " needs an ASCII symbol of its own")
  kinds.by_id[id], kinds.by_code[kind.code] = kind, kind
end

---Says what is wrong with a request's `stats`, if anything.
---@param stats any
---@return string? fault
function kinds.check(stats)
  if stats == nil then return nil end
  if type(stats) ~= "table" then return "stats must be an object" end
  for id, numbers in pairs(stats) do
    if not (kinds.by_id[id] and kinds.by_id[id].attack) then
      return ("stats.%s: there is no such kind of actor"):format(id)
    elseif type(numbers) ~= "table" then
      return ("stats.%s must be an object"):format(id)
    end
    for stat, value in pairs(numbers) do
      if not STATS[stat] then
        return ("stats.%s.%s: the stats are hp, attack, defense and damage"):format(id, stat)
      elseif type(value) ~= "number" or value % 1 ~= 0 or value < 0 or value > MAX_STAT then
        return ("stats.%s.%s must be a whole number from 0 to %d"):format(id, stat, MAX_STAT)
      end
    end
  end
end

---Returns the kinds by ID, as they are in a level with these stats.
---@param stats rogue.Stats
---@return table<string, rogue.Kind>
function kinds.with(stats)
  local changed = {}
  for id, kind in pairs(kinds.by_id) do
    changed[id] = stats[id] and sandbox.copy(kind) or kind
    for stat, value in pairs(stats[id] or {}) do
      changed[id][stat] = value
    end
  end
  return changed
end

return kinds
