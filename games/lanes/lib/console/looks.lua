-- Colours, and how each kind is named and drawn.
local plant_kinds, zombie_kinds = sandbox.data("plants"), sandbox.data("zombies")

local looks = {
  -- Mid-tones, for text on the terminal's own background.
  GOOD = "#2f9e55", WARY = "#b58900", BAD = "#e5484d",
  -- The lawn has backgrounds of its own, so what stands on it is pale. They are among a terminal's 256 colours.
  GRASS = { "#008700", "#005f00" }, CURSOR = "#005fd7", ZOMBIE = "#ffffff", HORDE = "#87005f", TUFT = "#5faf5f",
}

---@type string[] the plants' IDs, cheapest first
looks.shop = {}
for id in pairs(plant_kinds) do
  table.insert(looks.shop, id)
end
table.sort(looks.shop, function(a, b)
  local difference = plant_kinds[a].price - plant_kinds[b].price
  return difference < 0 or difference == 0 and a < b
end)

---@param id string a kind of plant or zombie
---@return string
function looks.name(id)
  return (plant_kinds[id] or zombie_kinds[id]).name or id
end

---@param piece lanes.Piece|lanes.Entrant
---@return string letter upper case for a plant, and for a zombie that is faster than its kind
function looks.glyph(piece)
  local plant, zombie = plant_kinds[piece.kind], zombie_kinds[piece.kind]
  if plant then return (plant.key or piece.kind:sub(1, 1)):upper() end
  local glyph = zombie.glyph or piece.kind:sub(1, 1)
  return (piece.speed or 0) > zombie.speed and glyph:upper() or glyph
end

---@param key string what a click presses
---@param label string
---@return table span
function looks.button(key, label)
  local unbreakable = ("[%s] %s"):format(key, label):gsub(" ", "\194\160")
  return { text = unbreakable, key = key, bold = true }
end

return looks
