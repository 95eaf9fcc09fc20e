-- The tables of data/, indexed so that a name is found in any letter case.

---@class cram.Effects
---@field melee? integer
---@field ranged? integer
---@field reduction? integer
---@field burden? integer

---@class cram.Skill: cram.Effects
---@field name string

---@class cram.Item: cram.Skill
---@field category string
---@field price integer

---@class cram.Difficulty
---@field name string
---@field modifier integer

---@class cram.Index<T>: { list: T[], find: fun(name: string): T? }

---@generic T
---@param definitions table<string, any> by name
---@param before fun(a: T, b: T): boolean the order of the list
---@param field? string where a definition goes, if it is a bare value
---@return cram.Index<T>
local function index(definitions, before, field)
  local list, by_folded = {}, {}
  for name, definition in pairs(definitions) do
    local entry = field and { [field] = definition } or sandbox.copy(definition)
    assert(not by_folded[name:lower()], name .. " differs from another name only in letter case")
    entry.name, list[#list + 1], by_folded[name:lower()] = name, entry, entry
  end
  table.sort(list, before)
  return { list = list, find = function(name) return by_folded[name:lower()] end }
end

local catalog = {
  ATTRIBUTES = { "PHY", "MEN", "VIT", "LUC" },
  rules = sandbox.data("rules"),
}

---@type cram.Index<cram.Skill>
catalog.skills = index(sandbox.data("skills"), function(a, b) return a.name < b.name end)

---@type cram.Index<cram.Difficulty>
catalog.difficulties = index(sandbox.data("difficulties"), function(a, b)
  return a.modifier > b.modifier
end, "modifier")

for name, item in pairs(sandbox.data("items")) do
  assert(type(item.price) == "number" and type(item.category) == "string", name .. " needs a price and a category")
end

---@type cram.Index<cram.Item>
catalog.items = index(sandbox.data("items"), function(a, b)
  if a.category ~= b.category then return a.category > b.category end
  return a.price < b.price
end)

---@type cram.Difficulty
catalog.first_difficulty = assert(catalog.difficulties.find(catalog.rules.difficulty),
  "the difficulty in data/rules.toml is not in data/difficulties.toml")

return catalog
