-- The pages that take the place of the beings, by the word that opens each.
local catalog, help, style = require("catalog"), require("console.help"), require("console.style")

local SAMPLES = sandbox.data("samples")
local EFFECTS = {
  { "melee", "melee +%d" }, { "ranged", "ranged %d" }, { "reduction", "armor %d" }, { "burden", "PHY -%d" },
}

local ITEM_WIDTH = 0
for _, item in ipairs(catalog.items.list) do
  ITEM_WIDTH = math.max(ITEM_WIDTH, #item.name)
end

---@param item cram.Item
---@return string
local function effects_of(item)
  local parts = {}
  for _, effect in ipairs(EFFECTS) do
    parts[#parts + 1] = item[effect[1]] and style.unbroken(effect[2]:format(item[effect[1]]))
  end
  return #parts > 0 and table.concat(parts, " ") or item.category:lower()
end

---@param view cram.View
---@return table node a button for each ready-made being, numbered if its name is taken
local function samples(view)
  local taken, buttons = {}, {}
  for _, being in ipairs(view.beings) do
    taken[being.name] = true
  end
  for sample, numbers in pairs(SAMPLES) do
    local name, copy = sample, 1
    while taken[name] do
      copy = copy + 1
      name = sample .. " " .. copy
    end
    buttons[#buttons + 1] = style.button(sample, ("add %s %s"):format(name, numbers))
  end
  return { text = buttons }
end

---@type table<string, fun(view: cram.View, chosen?: cram.Sheet): table>
local pages = {}

function pages.help()
  local rows = {}
  for i, form in ipairs(help.FORMS) do
    rows[i] = form
  end
  rows[#rows + 1] = "sheet NAME"
  rows[#rows + 1] = { text = style.dim("Type a word from the menu to open it, and an empty line to go back.") }
  return { title = "Commands", rows = rows }
end

function pages.new(view)
  return { title = "New being", rows = {
    { text = { style.dim("Type, for example:\n"), "add Ada 6 PHY 4 MEN 5 VIT 5 LUC Martial Lore" } },
    { text = style.dim(help.POINTS .. " " .. help.SKILLS) },
    samples(view),
  } }
end

function pages.shop(_, chosen)
  local buyer, rows = chosen and chosen.alive and chosen, {}
  for i, item in ipairs(catalog.items.list) do
    local name = { text = item.name, dim = true }
    if buyer and buyer.gold >= item.price then
      name = { text = item.name, line = buyer.name .. " buys " .. item.name, color = style.LINK }
    end
    rows[i] = { columns = {
      { text = { name, ("%" .. ITEM_WIDTH - #item.name + 5 .. "d"):format(item.price) }, width = ITEM_WIDTH + 5 },
      { text = effects_of(item) },
    } }
  end
  return { title = buyer and ("Shop: %s has %d gold"):format(buyer.name, buyer.gold) or "Shop", rows = rows }
end

function pages.difficulty(view)
  local rows = { { text = style.dim("set difficulty LEVEL") } }
  for _, level in ipairs(catalog.difficulties.list) do
    rows[#rows + 1] = { text = {
      level.name == view.difficulty.name and "> " or "  ",
      ("%+3d dice "):format(level.modifier),
      style.button(level.name, "set difficulty " .. level.name),
    } }
  end
  return { title = "Difficulty", rows = rows }
end

return pages
