-- Lays out the screen: the score, the shop, the lawn, and below it what the player should know.
local Board, levels = require("board"), require("levels")
local field, looks = require("console.field"), require("console.looks")
local lawn, plant_kinds = sandbox.data("lawn"), sandbox.data("plants")

local LEVEL_NAME_WIDTH, PLANT_NAMES_WIDTH, SPACED_HEIGHT = 56, 76, 20 -- the least room for each
local PLANT_NAMES_HEIGHT = 25 -- in a narrow screen they take two lines
local MOST_DESCRIBED = 3 -- of the pieces in one cell

---@param view lanes.View
---@return table node
local function score(view, roomy)
  local state, income = view.state, lawn.sun_per_round
  for _, plant in ipairs(state.plants) do
    income = income + (plant.hp > 0 and plant_kinds[plant.kind].sun or 0)
  end
  local place = view.level and ("%d/%d"):format(view.level, #levels) or "Custom"
  if roomy and view.level then place = place .. " " .. levels[view.level].name end
  return { text = {
    { text = place, bold = true },
    { text = ("  Sun %d +%d"):format(state.sun, income), color = looks.WARY, bold = true },
    ("  Round %d  Waves %d"):format(state.round, state.waves_left),
  } }
end

---What the player can afford is lit.
---@param sun integer
---@return table node
local function shop(sun, roomy)
  local text = {}
  for _, id in ipairs(looks.shop) do
    local kind = plant_kinds[id]
    local name = roomy and looks.name(id) .. " " or ""
    local offer = looks.button(kind.key or id, name .. kind.price)
    offer.key, offer.line = nil, "buy " .. id
    if sun >= kind.price then
      offer.color, offer.background = kind.color or looks.ZOMBIE, looks.GRASS[2]
    else
      offer.bold, offer.dim = false, true
    end
    table.insert(text, offer)
    table.insert(text, " ")
  end
  return { text = text }
end

---@param state lanes.State
---@param cursor integer[]
---@return table node what is in the cursor's cell
local function underfoot(state, cursor)
  local found = {}
  for _, pieces in ipairs { state.plants, state.zombies } do
    for _, piece in ipairs(field.in_lane(pieces, cursor[1])[cursor[2]] or {}) do
      local speed = (piece.speed or 1) > 1 and " speed " .. piece.speed or ""
      table.insert(found, ("%s %d HP%s"):format(looks.name(piece.kind), piece.hp, speed))
    end
  end
  local list = table.concat(found, ", ", 1, math.min(#found, MOST_DESCRIBED))
  if #found > MOST_DESCRIBED then list = ("%s and %d more"):format(list, #found - MOST_DESCRIBED) end
  return { text = { { text = ("Lane %d, column %d: "):format(cursor[1], cursor[2]), dim = true },
    found[1] and list or "grass" } }
end

---@param view lanes.View
---@return table|false node the ending, or a warning that the next round will be the last
local function verdict(view)
  local status, board = view.state.status, Board.open(view.state)
  if status == "playing" then board:plants_act() end
  local lane = board:breach()
  local message, color = lane and ("Next round a zombie gets in by lane %d!"):format(lane), looks.BAD
  if status == "lost" then
    message = ("A zombie got in by lane %d. You lose."):format(lane)
  elseif status == "won" then
    message, color = view.level == #levels and "The last level is won. The house is safe!" or "You win!", looks.GOOD
  end
  return message and { text = { text = message, color = color, bold = true } } or false
end

---@param view lanes.View
---@return table node
local function buttons(view)
  local text = {}
  local function add(key, label)
    table.insert(text, looks.button(key, label))
    table.insert(text, " ")
  end
  if view.state.status == "playing" then
    add("space", "round")
    add("f", "forecast")
  end
  add("r", "restart")
  if view.level and view.level <= view.cleared then add("n", view.level == #levels and "level 1" or "next level") end
  return { text = text }
end

local screen = {}

---@param ui sandbox.UI
---@param cursor integer[] `{lane, column}`
---@param notice? table a span for this player alone
---@return table node
function screen.draw(ui, cursor, notice)
  local view, gap = ui.view(), ui.height >= SPACED_HEIGHT and " "
  local hint = view.level and view.state.round == 0 and levels[view.level].hint
  return { rows = {
    score(view, ui.width >= LEVEL_NAME_WIDTH),
    shop(view.state.sun, ui.width >= PLANT_NAMES_WIDTH or ui.height >= PLANT_NAMES_HEIGHT),
    gap,
    field.draw(view, cursor, ui.width),
    gap,
    { grow = ui.interactive, rows = {
      verdict(view),
      notice and { text = notice } or false,
      hint and (not notice or gap) and { text = hint } or false,
      view.state.status == "playing" and underfoot(view.state, cursor),
    } },
    ui.interactive and buttons(view),
  } }
end

return screen
