-- Lays out a terminal: a panel, the log beside it or below it, and a menu.
local pages, party, style = require("console.pages"), require("console.party"), require("console.style")

local PANEL_WIDTH, SIDE_BY_SIDE = 40, 76
local MENU_HEIGHT, LOG_HEIGHT = 2, 3 -- what the table of beings leaves to each

---@param view cram.View
---@param name? string
---@return integer # that being's place in the view, or else the newest one's
local function place_of(view, name)
  for place, being in ipairs(view.beings) do
    if being.name == name then return place end
  end
  return #view.beings
end

---@param view cram.View
---@return table node
local function menu(view)
  local text = {}
  for i, word in ipairs { "new", "next", "shop", "help" } do
    text[i] = style.button(word, word)
  end
  text[#text + 1] = style.button("difficulty: " .. view.difficulty.name, "difficulty")
  return { text = text }
end

---A being too old to be in the view is shown from its `sheet` request, until the next move.
---@param ui sandbox.UI
---@return cram.View
local function view_with_chosen(ui)
  local view, sheet = ui.view(), ui.state.sheet
  if sheet and view.total > #view.beings and view.beings[place_of(view, sheet.name)].name ~= sheet.name then
    view = sandbox.copy(view)
    table.insert(view.beings, 1, sheet)
  end
  return view
end

local screen = {}

---@param view cram.View
---@param name? string the chosen being's
---@return string? # the name of the one after it
function screen.after(view, name)
  return view.total > 0 and view.beings[place_of(view, name) % #view.beings + 1].name or nil
end

---@param ui sandbox.UI
---@return table node
function screen.draw(ui)
  local view, beside = view_with_chosen(ui), ui.width >= SIDE_BY_SIDE
  local place = place_of(view, ui.state.chosen)
  local chosen, page = view.beings[place], ui.state.page
  local panel = { width = beside and PANEL_WIDTH or nil }
  if page or not chosen then
    panel.rows = { pages[page or "new"](view, chosen) }
  else
    local sheet, sheet_height = party.sheet(chosen, view.difficulty, panel.width or ui.width, beside)
    local ending = party.survivor(view)
    local room = ui.height - sheet_height - MENU_HEIGHT - (beside and 0 or LOG_HEIGHT) - (ending and 1 or 0)
    panel.rows = { party.roster(view, place, math.min(ui.width, PANEL_WIDTH), room), sheet, ending }
  end
  local body = { [beside and "columns" or "rows"] = { panel, { log = true } } }
  return { rows = { body, menu(view) } }
end

return screen
