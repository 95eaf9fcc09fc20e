-- Draws the beings: a table of them all, and the chosen one's character sheet.
local beings, catalog, style = require("beings"), require("catalog"), require("console.style")

local ATTRIBUTES = catalog.ATTRIBUTES
local NUMBERS_WIDTH, ATTACK_WIDTH = 4 * #ATTRIBUTES - 1, #"[hit]"
local LABEL_WIDTH = #"Skilled"

---@param being cram.Sheet
---@return string
local function health_color(being)
  return being.VIT >= being.max_vit and style.GOOD or being.VIT > being.max_vit / 2 and style.WARY or style.BAD
end

---@param width integer the table's
---@return integer
local function name_width(width) return math.max(width - NUMBERS_WIDTH - ATTACK_WIDTH - 2, 1) end

---@param name table|string text
---@param numbers table|string text
---@param action table|string text
---@param width integer
---@return table node one line of the table
local function row(name, numbers, action, width)
  return { height = 1, columns = {
    { text = name, width = name_width(width) },
    { text = numbers, width = NUMBERS_WIDTH },
    { text = action, width = ATTACK_WIDTH },
  } }
end

---@param being cram.Sheet
---@param chosen cram.Sheet
---@param width integer
---@return table node
local function being_row(being, chosen, width)
  local is_chosen, numbers = being.name == chosen.name, {}
  for i, attribute in ipairs(ATTRIBUTES) do
    local color = attribute == "VIT" and health_color(being) or nil
    numbers[i] = { text = (i == 1 and "%3d" or "%4d"):format(being[attribute]), color = color, dim = not being.alive }
  end
  local label = style.unbroken(style.cut((is_chosen and "> " or "  ") .. being.name, name_width(width)))
  local name = { text = label, line = "sheet " .. being.name, bold = is_chosen, dim = not being.alive }
  local action = not being.alive and { text = "dead", color = style.BAD }
    or chosen.alive and not is_chosen and style.button("hit", chosen.name .. " attacks " .. being.name)
  return row(name, numbers, action or "", width)
end

---@param being cram.Sheet
---@param width integer
---@return string[] lines such as "40 gold, LightMelee x2"
local function belongings(being, width)
  local counts, kinds, lines = {}, {}, { being.gold .. " gold" }
  for _, item in ipairs(being.items) do
    if not counts[item] then kinds[#kinds + 1] = item end
    counts[item] = (counts[item] or 0) + 1
  end
  for _, item in ipairs(kinds) do
    local entry = counts[item] > 1 and item .. " x" .. counts[item] or item
    local longer = lines[#lines] .. ", " .. entry
    if #longer <= width then lines[#lines] = longer else lines[#lines + 1] = entry end
  end
  return lines
end

---@param label string
---@param text table|string
---@return table node
local function field(label, text)
  return { columns = { { text = style.dim(label), width = LABEL_WIDTH }, { text = text } } }
end

---@param being cram.Sheet
---@param label string
---@param skill? string
---@return table node a button for a check of each attribute
local function checks(being, label, skill)
  local buttons = {}
  for i, attribute in ipairs(ATTRIBUTES) do
    buttons[i] = style.button(attribute, table.concat({ "check ability", being.name, attribute, skill }, " "))
  end
  return field(label, buttons)
end

local party = {}

---Lists as many beings around the chosen one as fit.
---@param view cram.View
---@param place integer the chosen one's, in view.beings
---@param width integer
---@param height integer
---@return table node
function party.roster(view, place, width, height)
  local count = math.min(math.max(height - 1, 2), #view.beings)
  local first = math.max(math.min(place - math.floor(count / 2), #view.beings - count + 1), 1)
  local heading = count < view.total and ("%d of %d"):format(count, view.total) or "Beings"
  local rows = { row(style.dim(heading), style.dim(table.concat(ATTRIBUTES, " ")), "", width) }
  for i = first, first + count - 1 do
    rows[#rows + 1] = being_row(view.beings[i], view.beings[place], width)
  end
  return { rows = rows }
end

---@param being cram.Sheet
---@param difficulty cram.Difficulty
---@param width integer
---@param roomy boolean adds a gauge of health
---@return table node
---@return integer height that of a living being's
function party.sheet(being, difficulty, width, roomy)
  local owned = belongings(being, width - LABEL_WIDTH - 3) -- less the frame and the gap
  local pool, mode = beings.attack_pool(being)
  local attack = style.dice(math.max(pool + difficulty.modifier, 0), mode)
  return { title = being.name .. (being.alive and "" or " (dead)"), rows = {
    roomy and { bar = math.max(being.VIT, 0), max = being.max_vit, label = "VIT    ", color = health_color(being) },
    field("Skills", table.concat(being.skills, ", ")),
    field("Owns", table.concat(owned, "\n")),
    being.alive and field("Combat", ("%s, armor %d"):format(attack, being.reduction)),
    being.alive and checks(being, "Check"),
    being.alive and checks(being, "Skilled", being.skills[1]),
  } }, #owned + (roomy and 7 or 6)
end

---@param view cram.View
---@return table|false node the end of a fight, if all but one have fallen
function party.survivor(view)
  local living = {}
  for _, being in ipairs(view.beings) do
    living[#living + 1] = being.alive and being.name or nil
  end
  return #living == 1 and view.total > 1 and view.total == #view.beings
    and { text = { text = living[1] .. " is the last one standing.", color = style.GOOD, bold = true } }
end

return party
