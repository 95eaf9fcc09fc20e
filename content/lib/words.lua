-- Names and descriptions. A save may hold things whose pack is gone, so no ID is assumed to be defined.
local words = { BAD = "#d9534f", GOOD = "#3f9c48", HINT = "#b8860b" }

local FIGURES = {
  { "damage", "attack" }, { "mining_power", "mining power" }, { "defense", "defense" }, { "heal", "heals" },
  { "capacity", "slots" },
}

---@param id string
---@param sort? "mobs"|"effects" items unless given
---@return table definition
function words.define(id, sort)
  return sandbox.rules[sort or "items"][id] or { id = id, name = (id:gsub("^#", "any ")) }
end

---@param id string
---@return string[] selectors all that a recipe may call the item: its ID, and its tags as in "#wood"
function words.selectors(id)
  local selectors = { id }
  for i, tag in ipairs(words.define(id).tags or {}) do selectors[i + 1] = "#" .. tag end
  return selectors
end

---@param stack? {bar: number?}
---@return string text its bar as in " 75%", or ""
function words.bar(stack)
  return stack and stack.bar and (" %d%%"):format(math.floor(stack.bar * 100 + 0.5)) or ""
end

---@param id string
---@return boolean
function words.is_block(id)
  local kind = words.define(id).kind
  return kind == "placeable" or kind == "chest"
end

---@param entity sandbox.Entity a player or a mob
---@return string
function words.who(entity)
  return entity.kind == "mob" and words.define(entity.name, "mobs").name or entity.name
end

---@param item? string
---@param count? integer
---@param label? string stands in place of the item's name
---@return string text such as "3 Apple"
function words.stack(item, count, label)
  return item and ((count or 1) > 1 and count .. " " or "") .. (label or words.define(item).name) or "nothing"
end

---@param stack? {item: string?, label: string?, bar: number?}
---@return string text its label or its item's name, without the count
function words.name(stack)
  return words.stack(stack and stack.item, 1, stack and stack.label)
end

---@param definition table of an item or a mob
---@return string text its name, and how it looks on the map
function words.with_glyph(definition)
  return definition.name .. (definition.glyph and " (" .. definition.glyph .. ")" or "")
end

---@param id string
---@return string text what the item is good for
function words.describe(id)
  local item, parts = words.define(id), {}
  for _, figure in ipairs(FIGURES) do
    if (item[figure[1]] or 0) > 0 then parts[#parts + 1] = figure[2] .. " " .. item[figure[1]] end
  end
  for _, effect in ipairs(item.effects or {}) do parts[#parts + 1] = words.define(effect.effect, "effects").name end
  return item.name .. ": " .. (#parts > 0 and table.concat(parts, ", ") or item.kind or "unknown")
end

---@param value any
---@return string text JSON to be read by a person, with spaces to wrap at
function words.json(value)
  if value == sandbox.null then return "null" end
  if type(value) == "string" then return ("%q"):format(value) end
  if type(value) ~= "table" then return tostring(value) end
  local parts, is_list = {}, #value > 0 or next(value) == nil
  for key, item in pairs(value) do
    parts[#parts + 1] = (is_list and "" or words.json(key) .. ": ") .. words.json(item)
  end
  return (is_list and "[%s]" or "{%s}"):format(table.concat(parts, ", "))
end

return words
