-- The living plants, summed up by cell, so that a round costs nothing for plants that no zombie touches.
local lawn, plant_kinds = sandbox.data("lawn"), sandbox.data("plants")

local COLUMNS = lawn.columns

---@class lanes.Garden
---@field beds (lanes.Piece[]|false)[] by cell: the living plants, if any
---@field income integer the sun that they yield in a round
---@field private damage integer[] by cell: what its plants shoot for
---@field private bombs lanes.Piece[]
local Garden = {}
Garden.__index = Garden

---Cells are numbered from 1, lane by lane.
---@param piece lanes.Piece
---@return integer
local function cell_of(piece)
  local at = piece.at
  return at[1] * COLUMNS + at[2] + 1
end
Garden.cell_of = cell_of

---@param plants lanes.Piece[] all alive; the garden changes their HP in place
---@return lanes.Garden
function Garden.new(plants)
  local garden = setmetatable({ beds = {}, damage = {}, income = 0, bombs = {} }, Garden)
  for cell = 1, lawn.lanes * COLUMNS do
    garden.beds[cell], garden.damage[cell] = false, 0
  end
  for _, plant in ipairs(plants) do
    local cell = cell_of(plant)
    garden.beds[cell] = garden.beds[cell] or {}
    table.insert(garden.beds[cell], plant)
    garden:tally(plant, 1)
    if plant_kinds[plant.kind].blast then table.insert(garden.bombs, plant) end
  end
  return garden
end

---Counts a plant in the sums, or with a sign of -1 takes it out.
---@private
function Garden:tally(plant, sign)
  local kind, cell = plant_kinds[plant.kind], cell_of(plant)
  self.income = self.income + sign * (kind.sun or 0)
  self.damage[cell] = self.damage[cell] + sign * (kind.damage or 0)
end

---Takes HP from each plant in a cell, and forgets those that have none left.
---@param cell integer
---@param amount integer
function Garden:wound(cell, amount)
  local bed = self.beds[cell]
  for i = #bed, 1, -1 do
    local plant = bed[i]
    plant.hp = plant.hp - amount
    if plant.hp <= 0 then
      self:tally(plant, -1)
      bed[i] = bed[#bed]
      bed[#bed] = nil
    end
  end
  self.beds[cell] = bed[1] and bed or false
end

---A cell with zombies takes the shots from itself and from the cells before it, back to the next zombie.
---@param zombies lanes.Piece[] all alive
function Garden:shoot(zombies)
  local held, damage = {}, self.damage
  for i = 1, #zombies do
    held[cell_of(zombies[i])] = true
  end
  for i = 1, #zombies do
    local zombie = zombies[i]
    local cell = cell_of(zombie)
    local sum = damage[cell]
    for from = cell - 1, cell - zombie.at[2], -1 do
      if held[from] then break end
      sum = sum + damage[from]
    end
    zombie.hp = zombie.hp - sum
  end
end

---Sets off every bomb.
---@param zombies lanes.Piece[] those that were alive before the shots
function Garden:explode(zombies)
  if not self.bombs[1] then return end
  local scorched = {}
  for _, bomb in ipairs(self.bombs) do
    local lane, column, reach = bomb.at[1], bomb.at[2], plant_kinds[bomb.kind].blast
    for y = lane - reach, lane + reach do
      for x = math.max(column - reach, 0), math.min(column + reach, COLUMNS - 1) do
        scorched[y * COLUMNS + x + 1] = true
      end
    end
    bomb.hp = 0
  end
  for cell, bed in ipairs(self.beds) do
    if bed then self:wound(cell, 0) end
  end
  for _, zombie in ipairs(zombies) do
    if scorched[cell_of(zombie)] then zombie.hp = 0 end
  end
  self.bombs = {}
end

return Garden
