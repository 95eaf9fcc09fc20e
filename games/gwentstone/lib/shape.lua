-- Checks of JSON values that say where a mistake is.

---@class gwent.Problem
---@field path (string|integer)[] from the value checked down to the mistake; list indexes count from 1
---@field cause string

---Returns the value with nothing in it but what the shape names, or nil and a problem.
---@alias gwent.Shape fun(value: any): any, gwent.Problem?

local shape = {}

local LONGEST_QUOTE, LARGEST = 40, 2 ^ 53

local function describe(value)
  if type(value) == "table" then return #value > 0 and "a list" or next(value) and "an object" or "empty" end
  if type(value) ~= "string" then return tostring(value) end
  return #value > LONGEST_QUOTE and "a long string" or '"' .. value .. '"'
end

---@param wanted string
---@param accepts fun(value: any): any
---@return gwent.Shape
function shape.scalar(wanted, accepts)
  return function(value)
    if accepts(value) then return value end
    local found = value == nil and "is missing" or "is " .. describe(value)
    return nil, { path = {}, cause = ("%s; it must be %s"):format(found, wanted) }
  end
end

---@param value any
---@return boolean
function shape.is_whole(value) return type(value) == "number" and value % 1 == 0 and math.abs(value) <= LARGEST end

shape.text = shape.scalar("a string", function(value) return type(value) == "string" end)
shape.integer = shape.scalar("a whole number within ±2^53", shape.is_whole)
shape.any_list = shape.scalar("a list", function(t) return type(t) == "table" and (#t > 0 or not next(t)) end)
shape.any_object = shape.scalar("an object", function(t) return type(t) == "table" and #t == 0 end)

---@param least integer
---@return gwent.Shape
function shape.at_least(least)
  local wanted = ("a whole number from %d to 2^53"):format(least)
  return shape.scalar(wanted, function(n) return shape.is_whole(n) and n >= least end)
end

---@param choices table<string, any>
---@return gwent.Shape # any of the keys
function shape.key_of(choices)
  local names = {}
  for name in pairs(choices) do
    names[#names + 1] = name
  end
  return shape.scalar("one of " .. table.concat(names, ", "), function(value) return value and choices[value] end)
end

---@param outer gwent.Shape
---@param members fun(value: table): function, any, any iterates over keys and their shapes
local function container(outer, members)
  return function(value)
    local _, problem = outer(value)
    if problem then return nil, problem end
    local clean = {}
    for key, member in members(value) do
      clean[key], problem = member(value[key])
      if problem then
        table.insert(problem.path, 1, key)
        return nil, problem
      end
    end
    return clean
  end
end

---@param fields table<string, gwent.Shape> other keys are dropped
---@return gwent.Shape
function shape.object(fields)
  return container(shape.any_object, function() return pairs(fields) end)
end

---@param item gwent.Shape
---@return gwent.Shape
function shape.list(item)
  local function step(length, i)
    if i < length then return i + 1, item end
  end
  return container(shape.any_list, function(list) return step, #list, 0 end)
end

---@param problem gwent.Problem
---@return string # such as `games[0].actions is missing; it must be a list`
function shape.message(problem)
  local path = ""
  for _, key in ipairs(problem.path) do
    path = path .. (type(key) == "number" and ("[%d]"):format(key - 1) or (path == "" and "" or ".") .. key)
  end
  return (path == "" and "the input" or path) .. " " .. problem.cause
end

---Returns a request's checked fields, or rejects it.
---@param ctx sandbox.Context
---@param wanted gwent.Shape
---@param req table
---@return table
function shape.demand(ctx, wanted, req)
  local clean, problem = wanted(req)
  if problem then ctx.refuse(shape.message(problem), "bad_request") end
  return clean
end

return shape
