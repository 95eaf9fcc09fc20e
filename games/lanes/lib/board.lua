-- The steps of a round. They work on a board: a writable copy of the state.
local Garden = require("garden")
local lawn, zombie_kinds = sandbox.data("lawn"), sandbox.data("zombies")

local COLUMNS, cell_of = lawn.columns, Garden.cell_of

---@class lanes.Piece A plant or a zombie.
---@field kind string
---@field at integer[] `{lane, column}`, both from 0
---@field hp integer
---@field speed? integer zombies only

---@class lanes.State
---@field status "playing"|"won"|"lost"
---@field round integer
---@field sun integer
---@field waves_left integer
---@field plants lanes.Piece[]
---@field zombies lanes.Piece[]

---@class lanes.Entrant A zombie that has yet to enter.
---@field kind string
---@field lane integer
---@field hp? integer
---@field speed? integer

---@alias lanes.Waves table<integer, lanes.Entrant[]> By round. Empty waves are left out.

---@class lanes.Board
---@field state lanes.State
---@field private garden lanes.Garden
local Board = {}
Board.__index = Board

local function living(pieces)
  local found, count = {}, 0
  for i = 1, #pieces do
    if pieces[i].hp > 0 then
      count = count + 1
      found[count] = pieces[i]
    end
  end
  return found
end

---Ordinary tables are several times cheaper to work on than those of ctx.data.
local function copies(pieces)
  local copied = {}
  for i, piece in ipairs(pieces) do
    local at = piece.at
    copied[i] = { kind = piece.kind, at = { at[1], at[2] }, hp = piece.hp, speed = piece.speed }
  end
  return copied
end

---@param state lanes.State is left as it is
---@return lanes.Board
function Board.open(state)
  local copy = {
    status = state.status, round = state.round, sun = state.sun, waves_left = state.waves_left,
    plants = copies(state.plants), zombies = copies(state.zombies),
  }
  return setmetatable({ state = copy, garden = Garden.new(living(copy.plants)) }, Board)
end

function Board:plants_act()
  local state, garden = self.state, self.garden
  local targets = living(state.zombies)
  state.sun = state.sun + garden.income
  garden:shoot(targets)
  garden:explode(targets)
end

---@private
---@return integer columns how far the zombie goes; 0 if it bites
---@return boolean? jumps
function Board:stride(zombie)
  local beds, cell, column, speed = self.garden.beds, cell_of(zombie), zombie.at[2], zombie.speed
  for ahead = 0, speed < column and speed or column do
    if beds[cell - ahead] then
      if ahead < speed and speed == zombie_kinds[zombie.kind].jump_speed then return ahead + 1, true end
      return ahead
    end
  end
  return speed
end

---@return integer? lane that of a zombie that would reach the house if zombies acted now
function Board:breach()
  for _, zombie in ipairs(living(self.state.zombies)) do
    if self:stride(zombie) > zombie.at[2] then return zombie.at[1] end
  end
end

function Board:zombies_act()
  if not self.state.zombies[1] then return end
  local zombies, strides, jumpers, bites = living(self.state.zombies), {}, {}, {}
  for i = 1, #zombies do
    local stride, jumps = self:stride(zombies[i])
    if stride > zombies[i].at[2] then
      self.state.status = "lost"
      return
    end
    strides[i] = stride
    if jumps then table.insert(jumpers, zombies[i]) end
  end
  for i = 1, #zombies do
    local at = zombies[i].at
    at[2] = at[2] - strides[i]
    if strides[i] == 0 then
      local cell = cell_of(zombies[i])
      bites[cell] = (bites[cell] or 0) + 1
    end
  end
  for _, zombie in ipairs(jumpers) do
    zombie.speed = 1
  end
  for cell, count in pairs(bites) do
    self.garden:wound(cell, count)
  end
end

function Board:clean()
  self.state.plants, self.state.zombies = living(self.state.plants), living(self.state.zombies)
end

function Board:clear_zombies()
  self.state.zombies = {}
end

---Lets zombies in at the last column, in order. Refuses if one is listed where another enters.
---@param ctx sandbox.Context
---@param wave lanes.Entrant[]
function Board:admit(ctx, wave)
  local zombies, taken = self.state.zombies, {}
  for i = 1, #zombies do
    local at = zombies[i].at
    if at[2] == COLUMNS - 1 then taken[at[1]] = true end
  end
  for _, entrant in ipairs(wave) do
    local lane, kind = entrant.lane, zombie_kinds[entrant.kind]
    if taken[lane] then
      ctx.refuse(("a zombie cannot enter lane %d while another stands in its last column"):format(lane), "lane_blocked")
    end
    taken[lane] = true
    table.insert(zombies, 1, {
      kind = entrant.kind, at = { lane, COLUMNS - 1 }, hp = entrant.hp or kind.hp, speed = entrant.speed or kind.speed,
    })
  end
end

---Dead plants make no difference to a round, so they are left for `play` to clean once.
---@private
function Board:round(ctx, waves)
  local state = self.state
  state.round = state.round + 1
  self:plants_act()
  if state.zombies[1] then state.zombies = living(state.zombies) end
  self:zombies_act()
  if state.status == "lost" then return end
  if state.waves_left > 0 then
    state.waves_left = state.waves_left - 1
    local wave = waves[state.round]
    if wave then
      self:admit(ctx, wave)
      state.zombies = living(state.zombies)
    end
  end
  state.sun = state.sun + lawn.sun_per_round
  if state.waves_left == 0 and not state.zombies[1] then state.status = "won" end
end

---Plays so many rounds, or fewer if the game ends.
---@param ctx sandbox.Context
---@param waves lanes.Waves
---@param rounds number
function Board:play(ctx, waves, rounds)
  if self.state.status ~= "playing" then return end
  local last = self.state.round + rounds
  repeat
    self:round(ctx, waves)
  until self.state.status ~= "playing" or self.state.round == last
  self:clean()
end

return Board
