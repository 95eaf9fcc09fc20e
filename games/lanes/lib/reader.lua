-- Checks what a request or a file asks for, and turns a setup into a starting state.
local lawn = sandbox.data("lawn")
local KINDS = { plant = sandbox.data("plants"), zombie = sandbox.data("zombies") }

local FIELDS = {
  setup = { sun = true, plants = true, zombies = true, waves = true },
  plant = { kind = true, at = true, hp = true },
  zombie = { kind = true, at = true, hp = true, speed = true },
  entrant = { kind = true, lane = true, hp = true, speed = true },
}

---@alias lanes.Fail fun(message: string, code: string, path: (string|integer)[]) Does not return.

---@class lanes.Reader
---@field private on_failure lanes.Fail
---@field private path (string|integer)[] where in the setup it is
local Reader = {}
Reader.__index = Reader

---@param on_failure lanes.Fail
---@return lanes.Reader
function Reader.new(on_failure)
  return setmetatable({ on_failure = on_failure, path = {} }, Reader)
end

local function given(value)
  return value ~= nil and value ~= sandbox.null
end

local function is_whole(value)
  return type(value) == "number" and value % 1 == 0
end

---Within a setup's lists every mistake is a bad request, and names its place, as in "waves[2][0]: ...".
---@private
function Reader:fail(message, code)
  local place = ""
  for _, key in ipairs(self.path) do
    place = place .. (type(key) == "number" and ("[%d]"):format(key - 1) or key)
  end
  if place ~= "" then message, code = place .. ": " .. message, nil end
  self.on_failure(message, code or "bad_request", self.path)
end

---@private
---@return integer? value nil if it was not given
function Reader:ranged(source, name)
  local value, range = source[name], lawn.ranges[name]
  if not given(value) then return nil end
  if not is_whole(value) or value < range[1] or value > range[2] then
    self:fail(("%s must be a whole number from %d to %d"):format(name, range[1], range[2]))
  end
  return value
end

---@private
function Reader:check_fields(source, what)
  if type(source) ~= "table" then self:fail("this must be an object") end
  for name in pairs(source) do
    if type(name) ~= "string" then self:fail("this must be an object") end
    if not FIELDS[what][name] then self:fail(("unknown field %q"):format(name)) end
  end
end

---Checks a kind and a place, in the order of their rejections.
---@private
---@return table kind
function Reader:placed_kind(what, id, lane, column)
  if not is_whole(lane) or not is_whole(column) then self:fail("a lane and a column are whole numbers") end
  local kind = KINDS[what][id]
  if not kind then
    self:fail(type(id) == "string" and ("there is no %s %q"):format(what, id) or "kind must be text", "unknown_kind")
  end
  if lane < 0 or lane >= lawn.lanes or column < 0 or column >= lawn.columns then
    self:fail(("the lawn has lanes 0 to %d and columns 0 to %d"):format(lawn.lanes - 1, lawn.columns - 1),
      "out_of_bounds")
  end
  return kind
end

---@param what "plant"|"zombie"
---@param source table
---@return lanes.Piece
function Reader:piece(what, source)
  local hp, speed, at, id = self:ranged(source, "hp"), self:ranged(source, "speed"), source.at, source.kind
  if type(at) ~= "table" or #at ~= 2 then self:fail("at must be [lane, column]") end
  local lane, column = at[1], at[2]
  local kind = self:placed_kind(what, id, lane, column)
  return { kind = id, at = { lane, column }, hp = hp or kind.hp, speed = speed or kind.speed }
end

---@param source table
---@return lanes.Entrant
function Reader:entrant(source)
  local hp, speed, id, lane = self:ranged(source, "hp"), self:ranged(source, "speed"), source.kind, source.lane
  self:placed_kind("zombie", id, lane, 0)
  return { kind = id, lane = lane, hp = hp, speed = speed }
end

---Calls visit(item, index) for each item of a list, which lies under that key of the path.
---@private
function Reader:each(list, key, visit)
  local path = self.path
  local depth = #path + 1
  path[depth] = key
  if type(list) ~= "table" or (list[1] == nil and next(list) ~= nil) then self:fail("this must be a list") end
  for i, item in ipairs(list) do
    path[depth + 1] = i
    visit(item, i)
    path[depth + 1] = nil
  end
  path[depth] = nil
end

---@param source table with any of `sun`, `plants`, `zombies` and `waves`
---@return lanes.State
---@return lanes.Waves
function Reader:setup(source)
  self:check_fields(source, "setup")
  local state = { status = "playing", round = 0, sun = self:ranged(source, "sun") or 0, waves_left = 0 }
  for name, what in pairs({ plants = "plant", zombies = "zombie" }) do
    state[name] = {}
    self:each(given(source[name]) and source[name] or {}, name, function(item, i)
      self:check_fields(item, what)
      state[name][i] = self:piece(what, item)
    end)
  end
  local waves = {}
  local function add_entrant(item, i)
    self:check_fields(item, "entrant")
    waves[state.waves_left] = waves[state.waves_left] or {}
    waves[state.waves_left][i] = self:entrant(item)
  end
  self:each(given(source.waves) and source.waves or {}, "waves", function(wave, round)
    state.waves_left, self.path[2] = round, nil
    self:each(wave, round, add_entrant)
  end)
  return state, waves
end

return Reader
