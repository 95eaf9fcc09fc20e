-- The participants. ctx.data.beings holds them by name, and ctx.data.names in the order of their creation.
local catalog, oracle = require("catalog"), require("oracle")

---@class cram.Being as it is saved: PHY is before any burden
---@field name string
---@field PHY integer
---@field MEN integer
---@field VIT integer
---@field LUC integer
---@field max_vit integer
---@field skills string[]
---@field items string[]
---@field gold integer

---@class cram.Sheet current values, as the `sheet` request gives them
---@field name string
---@field PHY integer
---@field MEN integer
---@field VIT integer
---@field LUC integer
---@field skills string[]
---@field items string[]
---@field gold integer
---@field max_vit integer
---@field reduction integer
---@field alive boolean

---Adds up a being's skills and items. One whose pack has been taken away does nothing.
---@param being cram.Being|cram.Sheet
---@return cram.Effects
local function effects_on(being)
  local total = { melee = 0, ranged = 0, reduction = 0, burden = 0 }
  for _, kind in ipairs { "skills", "items" } do
    for _, name in ipairs(being[kind]) do
      local effects = catalog[kind].find(name) or {}
      for effect, so_far in pairs(total) do
        local value = effects[effect] or 0
        total[effect] = effect == "ranged" and math.max(so_far, value) or so_far + value
      end
    end
  end
  return total
end

local beings = {}

---@param being cram.Being
---@return boolean
function beings.alive(being) return being.VIT >= 1 end

---Returns a being, dead or alive, or rejects the request.
---@param ctx sandbox.Context
---@param name string
---@return cram.Being
function beings.named(ctx, name) return ctx.data.beings[name] or oracle.refuse(ctx, "unknown_participant", name) end

---Returns a being that can still take part, or rejects the request.
---@param ctx sandbox.Context
---@param name string
---@return cram.Being
function beings.living(ctx, name)
  local being = beings.named(ctx, name)
  if not beings.alive(being) then oracle.refuse(ctx, "dead", name) end
  return being
end

---@param being cram.Being
---@return cram.Sheet
function beings.sheet(being)
  local effects = effects_on(being)
  return {
    name = being.name,
    PHY = math.max(being.PHY - effects.burden, 1),
    MEN = being.MEN,
    VIT = being.VIT,
    LUC = being.LUC,
    max_vit = being.max_vit,
    skills = being.skills,
    items = being.items,
    gold = being.gold,
    reduction = effects.reduction,
    alive = beings.alive(being),
  }
end

---@param sheet cram.Sheet
---@return integer pool before the difficulty
---@return "melee"|"ranged" mode
function beings.attack_pool(sheet)
  local effects = effects_on(sheet)
  local melee = sheet.PHY + effects.melee
  if effects.ranged > melee then return effects.ranged, "ranged" end
  return melee, "melee"
end

---@param sheet cram.Sheet
---@param attributes string[]
---@param skills string[] those that would help
---@return integer pool before the difficulty
function beings.check_pool(sheet, attributes, skills)
  local lowest, range = math.huge, catalog.rules.check.unskilled
  for _, attribute in ipairs(attributes) do
    lowest = math.min(lowest, sheet[attribute])
  end
  for _, skill in ipairs(skills) do
    for _, own in ipairs(sheet.skills) do
      if skill == own then range = catalog.rules.check.skilled end
    end
  end
  return math.max(range.min, math.min(lowest, range.max))
end

return beings
