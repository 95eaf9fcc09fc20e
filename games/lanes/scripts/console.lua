-- ui.state holds the `cursor`, and what the last input left behind: a `notice` to show, and the request that is
-- `pending` until it is asked for again. Those two lapse when the game moves on without this player.
local Reader, levels = require("reader"), require("levels")
local looks, screen, words = require("console.looks"), require("console.screen"), require("console.words")
local lawn, plant_kinds = sandbox.data("lawn"), sandbox.data("plants")

local STEPS = {
  up = { -1, 0 }, right = { 0, 1 }, down = { 1, 0 }, left = { 0, -1 },
  k = { -1, 0 }, l = { 0, 1 }, j = { 1, 0 }, h = { 0, -1 },
}

local plant_keys, plant_of = {}, {}
for _, id in ipairs(looks.shop) do
  local key = plant_kinds[id].key
  if key then plant_keys[#plant_keys + 1], plant_of[key] = key, id end
end

---@param ui sandbox.UI
---@return string moment differs after any move
local function moment(ui)
  local view = ui.view()
  return table.concat({ view.level or 0, view.state.round, #view.state.plants }, " ")
end

---@param ui sandbox.UI
---@return { notice?: table, pending?: string }
local function left_behind(ui)
  return ui.state.moment == moment(ui) and ui.state or {}
end

---Piped, a line may hold many keys, so each notice is printed as it comes.
---@param ui sandbox.UI
---@param notice? string|table a warning or a span; nil clears it
---@param pending? string
local function tell(ui, notice, pending)
  if type(notice) == "string" then notice = { text = notice, color = looks.WARY, bold = true } end
  if notice and not ui.interactive then ui.say(notice) end
  ui.state.notice, ui.state.pending, ui.state.moment = ui.interactive and notice or nil, pending, moment(ui)
end

---Sends a request, or if there is a doubt, says it first and waits for the same request again.
---@param ui sandbox.UI
---@param request sandbox.Request
---@param doubt string|false
local function send_if_sure(ui, request, doubt)
  local asked = ("%s %s"):format(request.type, request.kind or request.number or "")
  if request.at then asked = asked .. " " .. table.concat(request.at, " ") end
  if doubt and left_behind(ui).pending ~= asked then return tell(ui, doubt .. " Repeat to confirm.", asked) end
  ui.send(request)
end

---@param ui sandbox.UI
---@return integer[] cursor `{lane, column}`
local function cursor(ui)
  return ui.state.cursor or { math.floor(lawn.lanes / 2), 0 }
end

local function point(ui, lane, column)
  ui.state.cursor = { math.max(0, math.min(lane, lawn.lanes - 1)), math.max(0, math.min(column, lawn.columns - 1)) }
  if left_behind(ui).pending then tell(ui, nil) end
end

---A zombie that stops to eat in the last column keeps the next one out, and then no round can be played.
local function buy(ui, id, at)
  local kind, state = plant_kinds[id], ui.view().state
  local risky = kind and not kind.blast and at[2] == lawn.columns - 1 and state.waves_left > 0
    and state.status == "playing" and state.sun >= kind.price
  send_if_sure(ui, { type = "buy", kind = id, at = at }, risky and "A plant in the last column can jam the game.")
end

local function start_over(ui, request)
  local view = ui.view()
  local under_way = view.state.status == "playing" and view.state.round > 0
  send_if_sure(ui, request, under_way and (request.number or 0) <= view.cleared + 1 and "That gives up this game.")
end

sandbox.console {
  title = "Lanes",
  help = words.HELP,

  start = function(_, ui)
    if not ui.operator then tell(ui, words.SHARED) end
  end,

  file = function(_, ui, text)
    local setup, fault, line = sandbox.parse_json(text)
    if setup == nil then ui.fail(fault, line) end
    Reader.new(function(message, _, path) ui.fail(message, path) end):setup(setup)
    local request = { type = "setup" }
    for name, value in pairs(setup) do
      if type(value) == "number" or value[1] then request[name] = value end -- null and {} count as left out
    end
    ui.send(request)
  end,

  line = function(_, ui, text)
    text = text:lower():gsub("%s+", " "):match("^ ?(.-) ?$")
    local command, lane, column = text:match("^(.-) (%-?%d%d?%d?) (%-?%d%d?%d?)$")
    local at = command and { tonumber(lane), tonumber(column) }
    local id, level = (command or text):match("^buy (%S+)$"), text:match("^level (%d%d?%d?)$")
    if id then return buy(ui, plant_of[id] or id, at or cursor(ui)) end
    if level then return start_over(ui, { type = "level", number = tonumber(level) }) end
    if command == "at" then return point(ui, at[1], at[2]) end
    tell(ui, words.COMMANDS)
  end,

  result = function(_, ui, result, req)
    if result.error then return tell(ui, words.rejection(result, req)) end
    tell(ui, req.type == "simulate" and words.forecast(result.output) or nil)
  end,

  screen = function(_, ui) return screen.draw(ui, cursor(ui), left_behind(ui).notice) end,
}

sandbox.key {
  keys = { "up", "right", "down", "left", "h", "j", "k", "l" },
  label = "arrows",
  help = "move",
  press = function(_, ui, key)
    local at = cursor(ui)
    point(ui, at[1] + STEPS[key][1], at[2] + STEPS[key][2])
  end,
}

sandbox.key { keys = plant_keys, help = "buy", press = function(_, ui, key) buy(ui, plant_of[key], cursor(ui)) end }

sandbox.key {
  keys = { "space", "enter", "." },
  label = "space",
  help = "round",
  press = function(_, ui) ui.send { type = "round" } end,
}
sandbox.key { keys = { "f" }, help = "forecast", press = function(_, ui) ui.send { type = "simulate" } end }
sandbox.key { keys = { "r" }, help = "restart", press = function(_, ui) start_over(ui, { type = "restart" }) end }
sandbox.key {
  keys = { "n" },
  help = "next level",
  press = function(_, ui)
    local view = ui.view()
    start_over(ui, { type = "level", number = (view.level or view.cleared) % #levels + 1 })
  end,
}
