-- Turns the maps of data/levels.toml into setups, as the pack loads.
local data = sandbox.data("levels")

---@class lanes.Level
---@field name string
---@field hint string
---@field setup table the fields of a `setup` request

local function read_row(setup, lane, row)
  local lawn, road = row:match("^([^|]*)|?(.*)$")
  for column, letter in lawn:gmatch("()([^.])") do
    local piece = assert(data.plants[letter] or data.zombies[letter], "a level's map has the unknown letter " .. letter)
    table.insert(data.plants[letter] and setup.plants or setup.zombies,
      { kind = piece.kind, hp = piece.hp, speed = piece.speed, at = { lane, column - 1 } })
  end
  for round = #setup.waves + 1, #road do
    setup.waves[round] = {}
  end
  for round, letter in road:gmatch("()([^.])") do
    local zombie = assert(data.zombies[letter], "a level's waves have the unknown letter " .. letter)
    table.insert(setup.waves[round], { kind = zombie.kind, hp = zombie.hp, speed = zombie.speed, lane = lane })
  end
end

---@type lanes.Level[]
local levels = {}
while data.level[tostring(#levels + 1)] do
  local level = data.level[tostring(#levels + 1)]
  local setup = { sun = level.sun, plants = {}, zombies = {}, waves = {} }
  for lane, row in ipairs(level.map) do
    read_row(setup, lane - 1, row)
  end
  table.insert(levels, { name = level.name, hint = level.hint, setup = setup })
end

return levels
