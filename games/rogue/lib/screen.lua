-- Draws a view: the map with a panel beside it, or in a narrow terminal, below it.
local campaign, kinds = require("campaign"), require("kinds")

local SIDE_BY_SIDE = 60 -- the least width for a panel beside the map
local BELOW_MAP = 13 -- the lines that a narrow screen needs besides the map, to show all of it and more messages
local MAP_WIDTH = 42 -- a map gets this much, frame included, before the panel gets more than its least
local PANEL_LEAST, PANEL_ROOMY, PANEL_MOST = 20, 36, 50
local GOOD, WARY, BAD = "#2f9e55", "#c49a00", "#e5484d"

local LEGEND, CAPTIONS = {}, {}
for id, kind in pairs(kinds.by_id) do
  LEGEND[kind.symbol] = kind.style
  CAPTIONS[#CAPTIONS + 1] = id ~= "wall" and id or nil
end

---@param id string
---@return table span the kind's symbol, as on the map
local function symbol(id)
  local span = sandbox.copy(kinds.by_id[id].style)
  span.text = kinds.by_id[id].symbol
  return span
end

---@param key string what a click presses
---@param label? string the key unless given
---@return table span
local function button(key, label)
  return { text = "[" .. (label or key) .. "]", key = key, bold = true }
end

---Counts equal values, so that a hundred rabbits at their meal take one line.
---@param values string[]
---@return { value: string, suffix: string }[] in order of first appearance; a suffix is "" or such as " x3"
local function tally(values)
  local counts, entries = {}, {}
  for _, value in ipairs(values) do
    if not counts[value] then entries[#entries + 1] = { value = value } end
    counts[value] = (counts[value] or 0) + 1
  end
  for _, entry in ipairs(entries) do
    entry.suffix = counts[entry.value] > 1 and " x" .. counts[entry.value] or ""
  end
  return entries
end

---Lists things by kind. A click on one types the command for it.
---@param label string
---@param ids string[]
---@param command string
---@return table node
local function things(label, ids, command)
  local text = { { text = label, dim = true } }
  for index, entry in ipairs(tally(ids)) do
    text[#text + 1] = index > 1 and ", " or " "
    text[#text + 1] = { text = entry.value .. entry.suffix, line = command .. " " .. entry.value }
  end
  text[2] = text[2] or " nothing"
  return { text = text }
end

---@param view rogue.View
---@param compact? boolean leaves out the goal, and an empty floor
---@return table node
local function status(view, compact)
  local player, level, underfoot, goal = view.player, view.level, {}, "find the amulet"
  for index, thing in ipairs(view.things) do
    underfoot[index] = thing.kind
  end
  for _, id in ipairs(player.inventory) do
    if id == "amulet" then goal = "reach the exit" end
  end
  local color = player.hp > level.max_hp / 2 and GOOD or player.hp > level.max_hp / 4 and WARY or BAD
  return { rows = {
    { bar = math.max(player.hp, 0), max = level.max_hp, label = "HP", color = color },
    ("Gold %d/%d  Turn %d"):format(player.gold, level.gold, view.turn),
    not compact and view.status == "playing" and { text = { { text = "Goal: ", dim = true }, goal } },
    things("Carrying:", player.inventory, "drop"),
    (not compact or #underfoot > 0) and things("Here:", underfoot, "take"),
  } }
end

---@param view rogue.View
---@return table|false node what to do now that the game is over
local function ending(view)
  if view.status == "playing" then return false end
  local won, last = view.status == "won", view.level.number == #campaign
  local verdict = not won and "You are dead." or last and "You have won the last level!" or "You win!"
  return { text = {
    { text = verdict .. "\n", color = won and GOOD or BAD, bold = true },
    button("r"), " try again  ",
    button("n"), (last or not view.level.number) and " level 1" or " next level",
  } }
end

---What concerns the player comes first, so that it is the rest that a short screen cuts off.
---@param view rogue.View
---@param notice? string
---@return table node
local function messages(view, notice)
  local near, far = { ending(view), notice and { text = { text = notice, color = WARY, bold = true } } or false }, {}
  local player = kinds.by_id.player.name
  for _, entry in ipairs(tally(view.messages)) do
    local message = entry.value
    local own = message:find(player, 1, true) or message:find("dies%.$") or message:find("destroyed%.$")
      or message:find("^You ") and not message:find("^You hear")
    local color = message:find("hits the " .. player, 1, true) and BAD or nil
    table.insert(own and near or far, { text = { text = message .. entry.suffix, color = color, dim = not own } })
  end
  near[#near + 1] = view.turn == 0 and view.level.hint or false
  near[#near + 1] = { rows = far }
  return { rows = near }
end

---@return table node the symbols, each with its name
local function captions()
  local text = {}
  for _, id in ipairs(CAPTIONS) do
    text[#text + 1] = symbol(id)
    text[#text + 1] = { text = "\194\160" .. id .. "  ", dim = true } -- a space that does not break
  end
  return { text = text }
end

local PAD = { text = {
  button("left", "←"), button("up", "↑"), button("down", "↓"), button("right", "→"), " ",
  button("p"), button("d"), button("."), button("a"), " ", button("r"), button("n"),
} }

local screen = {}

---@param view rogue.View
---@param ui sandbox.UI
---@param notice? string a question or a rejection, for this player alone
---@return table node
function screen.draw(view, ui, notice)
  local level, news, pad = view.level, messages(view, notice), ui.interactive and PAD
  local map = {
    grid = view.map,
    legend = LEGEND,
    focus = view.player.at,
    title = level.number and ("%d/%d %s"):format(level.number, #campaign, level.name) or level.name,
  }
  if ui.width < SIDE_BY_SIDE then
    if ui.interactive and ui.height >= #view.map + BELOW_MAP then
      news.grow = true
    else
      map.grow, news.height = ui.interactive, 3
    end
    return { rows = { map, status(view, true), news, pad } }
  end
  news.grow = ui.interactive
  local room = ui.width - 1 -- columns have a gap between them
  local reserved = math.max(PANEL_LEAST, math.min(room - MAP_WIDTH, PANEL_ROOMY))
  local map_width = math.min(math.max(#view.map[1], #map.title + 2) + 2, room - reserved)
  local panel_width = math.min(room - map_width, PANEL_MOST)
  local panel = { status(view), " ", news, panel_width >= PANEL_ROOMY and captions(), pad }
  return { columns = { { rows = { map }, width = map_width }, { rows = panel, width = panel_width } } }
end

return screen
