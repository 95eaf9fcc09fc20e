-- The block game's console: its keys and typed lines. The modules in lib/ do the rest.
local actions, hands, map = require("actions"), require("hands"), require("map")
local menus, report, screen = require("menus"), require("report"), require("screen")
local play = sandbox.data("play")

local CAMP_RADIUS = 12 -- how far a resumed game looks for the stations that were built
local SIDES = {
  up = { 0, -1 }, down = { 0, 1 }, left = { -1, 0 }, right = { 1, 0 },
  k = { 0, -1 }, j = { 0, 1 }, h = { -1, 0 }, l = { 1, 0 },
  w = { 0, -1 }, s = { 0, 1 }, a = { -1, 0 }, d = { 1, 0 },
}

-- Returns the player, if they are in the world, and makes sure of ui.state.
local function seated(ctx, ui)
  if not ui.state.aim then ui.state = { aim = SIDES.right, stations = {}, paid_by = {}, began = ctx.tick } end
  local me = ctx.entity(ui.player)
  return me and me.kind == "player" and me or nil
end

local function start(ctx, ui)
  local me = seated(ctx, ui)
  for _, at in ipairs(me and { me.at, me.respawn } or {}) do
    actions.note_stations(ctx, ui, map.within(ctx, at, CAMP_RADIUS))
  end
  if not me then hands.send(ui, { type = "join" }) end
  if ctx.settings.hostile_mobs then hands.send(ui, { type = "mob_wake" }) end
end

local function send_json(ui, text)
  local request, fault = sandbox.parse_json(text)
  if fault then ui.fail(fault) end
  local sent, problem = pcall(ui.send, request)
  if not sent and request.actor == nil and problem:find('"actor"', 1, true) then
    request.actor = ui.player
    sent, problem = pcall(ui.send, request)
  end
  if not sent then ui.fail((problem:gsub("^.-ui%.send: ", ""))) end
  ui.state.typed = true
end

local function line(ctx, ui, text)
  local me, wanted = seated(ctx, ui), text:match("^%s*(.-)%s*$"):lower()
  if wanted == "" then return end
  if wanted:find("^{") then return send_json(ui, text) end
  local menu = me and ui.state.menu
  if not menu then ui.fail('Type a request in JSON, such as {"type": "inspect"}, or in a menu the name of a row.') end
  for i, row in ipairs((menus.rows(ctx, menu, me))) do
    if row.name:lower() == wanted then
      menu.row = i
      return menus.choose(ui, row)
    end
  end
  ui.fail(('This menu has no "%.40s".'):format(wanted))
end

sandbox.console {
  title = play.title,
  help = play.help,
  tick_rate = 20,
  start = start,
  stop = function(ctx, ui)
    if seated(ctx, ui) then ui.send { type = "leave", actor = ui.player } end
  end,
  line = line,
  result = report.result,
  event = report.event,
  screen = function(ctx, ui)
    local me = seated(ctx, ui)
    if me then return screen.draw(ctx, ui, me) end
    return { text = { text = "You are not in the world. Press enter to join.", key = "enter" } }
  end,
}

---Binds keys. Each function takes (ctx, ui, me), and then a direction if the key is one, and the chosen row.
---@param keys string[]
---@param label? string
---@param help string
---@param on_map? function
---@param in_menu? function returns true if it took the key; otherwise the menu closes for `on_map`
local function bind(keys, label, help, on_map, in_menu)
  sandbox.key { keys = keys, label = label, help = help, press = function(ctx, ui, key)
    local me = seated(ctx, ui)
    if not me then return start(ctx, ui) end
    local menu = ui.state.menu
    if menu and in_menu and in_menu(ctx, ui, me, SIDES[key], select(2, menus.rows(ctx, menu, me))) then return end
    ui.state.menu = nil
    if on_map then on_map(ctx, ui, me, SIDES[key]) end
  end }
end

local function flip(_, ui)
  local menu = ui.state.menu
  if menu.chest then menu.putting, menu.row = not menu.putting, 1 end
  return true
end

local function scroll(ctx, ui, me, side)
  local menu = ui.state.menu
  if menu.chest and side[1] ~= 0 then return flip(ctx, ui) end
  local count = #menus.rows(ctx, menu, me)
  menu.row = side[1] ~= 0 and menu.row + 10 * side[1] or (menu.row + side[2] - 1) % math.max(count, 1) + 1
  return true
end

local function closes(kind)
  return function(_, ui)
    if ui.state.menu.kind ~= kind then return false end
    ui.state.menu = nil
    return true
  end
end

local function choose(_, ui, _, _, row)
  if row then menus.choose(ui, row) end
  return true
end

local function hold(_, ui, _, _, row)
  if row and row.held then menus.hold(ui, row.held) end
  return true
end

local function drop(_, ui, _, _, row)
  local held = row and row.held
  if held then hands.send(ui, { type = "drop", container = held.container, index = held.index }) end
  return true
end

local function take_all(_, ui)
  local menu = ui.state.menu
  if not menu.chest then return false end
  menu.putting = nil
  hands.send(ui, { type = "loot", container = menu.chest, all = true })
  return true
end

bind({ "up", "down", "left", "right", "h", "j", "k", "l" }, "arrows", "walk, dig", actions.walk, scroll)
bind({ "w", "a", "s", "d" }, "wasd", "aim", actions.aim, scroll)
bind({ "c" }, nil, "craft", menus.open_craft, closes("craft"))
bind({ "i" }, nil, "bag", function(_, ui) ui.state.menu = { kind = "bag", row = 1 } end, closes("bag"))
bind({ "f" }, nil, "fight", actions.fight)
bind({ "F" }, nil, "hit whoever you aim at, even a player", actions.attack)
bind({ "m", "space" }, nil, "mine what you aim at; in the bag, hold a thing or put it away", actions.mine, hold)
bind({ "p" }, nil, "place the block in your hand", actions.place)
bind({ "e" }, nil, "eat or drink what you hold, or else something that heals", actions.eat)
bind({ "g" }, nil, "get all that lies in reach, or all in the open chest", actions.gather, take_all)
bind({ "x" }, nil, "drop what you hold, or the chosen row", actions.drop, drop)
bind({ "o" }, nil, "open or talk to what you aim at, or else the nearest chest", actions.open, closes("chest"))
bind({ "r" }, nil, "use what you hold, if a mod gives it a use", actions.use)
bind({ "enter" }, nil, "craft, wear, take off, consume, hold or move the chosen row", nil, choose)
bind({ "tab" }, nil, "switch between a chest and your bag", nil, flip)
bind({ "escape", "." }, nil, "close a menu, or just wait")
