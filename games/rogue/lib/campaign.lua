-- The pack's own levels, in order, checked as the pack loads.
local kinds, level = require("kinds"), require("level")

---@class rogue.OwnLevel
---@field name string
---@field hint string
---@field text string
---@field stats? rogue.Stats

local data = sandbox.data("levels")

---@type rogue.OwnLevel[]
local campaign = {}

for number, id in ipairs(data.order) do
  local own = assert(data[id], "data/levels.toml has no level " .. id)
  local _, fault, line = level.parse(own.text)
  fault = fault and ("line %d: %s"):format(line, fault) or kinds.check(own.stats)
  assert(not fault, ("data/levels.toml: %s: %s"):format(id, fault or ""))
  campaign[number] = own
end

return campaign
