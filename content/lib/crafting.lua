-- What a recipe still needs, and the hint at the next rung of the ladder.
local hands, words = require("hands"), require("words")
local ladder = sandbox.data("play").ladder

local crafting = {}

---@return table<string, true> stations by item, or by tag as in "#anvil"
function crafting.stations()
  local stations = {}
  for _, recipe in pairs(sandbox.rules.recipes) do stations[recipe.station or ""] = true end
  return stations
end

---@param block string
---@return boolean
function crafting.is_station(block)
  local stations = crafting.stations()
  for _, name in ipairs(words.selectors(block)) do
    if stations[name] then return true end
  end
  return false
end

---@param recipe sandbox.RecipeDef
---@param counts table<string, integer> what the player has
---@param blocks table<string, any> the blocks in reach
---@return string? lack such as "2 Wood, Workbench nearby"; nil if it can be crafted
function crafting.lack(recipe, counts, blocks)
  local parts = {}
  for item, count in pairs(recipe.inputs) do
    local short = count - (counts[item] or 0)
    if short > 0 then parts[#parts + 1] = short .. " " .. words.stack(item) end
  end
  if recipe.station and not blocks[recipe.station] then parts[#parts + 1] = words.stack(recipe.station) .. " nearby" end
  return parts[1] and table.concat(parts, ", ")
end

-- Says where an item that has no recipe comes from.
local function gather(item, count)
  for _, sort in ipairs { "items", "mobs" } do
    for _, source in pairs(sandbox.rules[sort]) do
      for _, drop in ipairs(source.drops or source.kind == "placeable" and { { item = source.id } } or {}) do
        if drop.item == item and (drop.chance or 1) == 1 then
          local verb = sort == "mobs" and "slay" or "mine"
          if source.id == item then return ("mine %d %s"):format(count, words.with_glyph(source)) end
          return ("%s %s to get %d %s"):format(verb, words.with_glyph(source), count, words.stack(item))
        end
      end
    end
  end
  return ("find %d %s"):format(count, words.stack(item))
end

-- Returns the first thing to do to get some of an item, and the recipe if that is to craft.
local function first_step(item, count, counts, stations, depth)
  local recipe = sandbox.rules.recipes[item]
  if not recipe or depth > 8 then return gather(item, count) end
  local station = recipe.station
  if station and not stations[station] then
    if counts[station] then return ("place the %s (i holds, wasd aims, p places)"):format(words.stack(station)) end
    return first_step(station, 1, counts, stations, depth + 1)
  end
  for input, each in pairs(recipe.inputs) do
    local short = each * math.ceil(count / recipe.count) - (counts[input] or 0)
    if short > 0 then return first_step(input, short, counts, stations, depth + 1) end
  end
  return ("craft %s (c)%s"):format(recipe.name, station and " at the " .. words.stack(station) or ""), item
end

-- Whether the player has an item, or one that is as good at its job.
local function has_reached(counts, id)
  local item = words.define(id)
  local figure = item.mining_power and "mining_power" or item.damage and "damage" or "defense"
  for other in pairs(counts) do
    if other == id or item[figure] and (words.define(other)[figure] or 0) >= item[figure] then return true end
  end
  return false
end

---@param me sandbox.Entity
---@param stations table<string, any> those that the player has come across
---@return string hint
---@return string? recipe the one that it says to craft
function crafting.hint(me, stations)
  if not ladder[1] then return "" end
  local counts, rung = hands.counts(me), 1
  while ladder[rung] and has_reached(counts, ladder[rung]) do rung = rung + 1 end
  if not ladder[rung] or counts[ladder[#ladder]] then return "You have won! The world is yours to build in." end
  local step, recipe = first_step(ladder[rung], 1, counts, stations, 1)
  return ("Next, %s: %s."):format(words.stack(ladder[rung]), step), recipe
end

return crafting
