-- ui.state holds only what the last key left behind: a `notice` to show, and the key that is `pending`, if it
-- asked a question. Both lapse when the game moves on without this player.
local campaign, level, screen = require("campaign"), require("level"), require("screen")

local DIRECTIONS = {
  up = "north", right = "east", down = "south", left = "west",
  k = "north", l = "east", j = "south", h = "west",
}
local SHARED = "Everyone in this world moves the same hero."
local COMMANDS = { take = "pick_up", drop = "drop" }

---@param view rogue.View
---@return string moment differs after any turn, and from one level to another
local function moment(view)
  return view.level.name .. " " .. view.turn
end

---@param ui sandbox.UI
---@return { notice?: string, pending?: string }
local function left_behind(ui)
  return ui.state.moment == moment(ui.view()) and ui.state or {}
end

---@param ui sandbox.UI
---@param notice? string nil clears it
---@param pending? string
local function tell(ui, notice, pending)
  ui.state.notice, ui.state.pending, ui.state.moment = notice, pending, moment(ui.view())
end

sandbox.console {
  title = "Rogue One-Oh-One",
  help = "Find the amulet (A), pick it up, and carry it to the exit (*) alive. Gold (G) is your score. "
    .. "Walk into a monster to fight it. Spiders (S) bite whoever is next to them, and otherwise walk straight on. "
    .. "Rabbits (R) only eat carrots (C) and get in the way. Nothing heals you.\n"
    .. 'To choose among several things, type ":take gold" or ":drop carrot".\n'
    .. "On a server, e" .. SHARED:sub(2),

  start = function(_, ui)
    if not ui.operator then tell(ui, SHARED) end
  end,

  file = function(_, ui, text)
    text = text:gsub("\n[ \t\n]*$", "\n") -- editors leave blank lines at the end
    local parsed, fault, line = level.parse(text)
    if not parsed then return ui.fail(fault, line) end
    ui.send { type = "load_level", text = text }
  end,

  line = function(_, ui, text)
    local command, kind = text:match("^%s*(%S+)%s+(%S+)%s*$")
    if not COMMANDS[command] then return tell(ui, 'Type "take" or "drop" and a kind, as in "drop gold".') end
    ui.send { type = COMMANDS[command], kind = kind }
  end,

  -- Piped, a line may hold many keys, and a notice would show only the last one's rejection.
  result = function(_, ui, result)
    tell(ui, ui.interactive and result.error or nil)
    if result.error and not ui.interactive then ui.say(result.error) end
  end,

  screen = function(_, ui) return screen.draw(ui.view(), ui, left_behind(ui).notice) end,
}

sandbox.key {
  keys = { "up", "right", "down", "left", "h", "j", "k", "l" },
  label = "arrows",
  help = "step",
  press = function(_, ui, key)
    ui.send { type = left_behind(ui).pending == "a" and "attack" or "step", dir = DIRECTIONS[key] }
  end,
}

for _, move in ipairs { { "p", "pick_up", "pick up" }, { "d", "drop", "drop" }, { ".", "wait", "wait" } } do
  sandbox.key { keys = { move[1] }, help = move[3], press = function(_, ui) ui.send { type = move[2] } end }
end

sandbox.key {
  keys = { "a" },
  help = "attack",
  press = function(_, ui, key)
    if left_behind(ui).pending == key then return tell(ui, nil) end
    tell(ui, "Attack which way? Press an arrow, or a to cancel.", key)
  end,
}

---Binds a key that starts a new game. It must be pressed twice to give up one that is under way.
---@param key string
---@param help string
---@param request fun(view: rogue.View): sandbox.Request
local function new_game_key(key, help, request)
  sandbox.key {
    keys = { key },
    help = help,
    press = function(_, ui)
      local view = ui.view()
      if view.status == "playing" and view.turn > 0 and left_behind(ui).pending ~= key then
        return tell(ui, ("Press %s again to give up this game."):format(key), key)
      end
      ui.send(request(view))
    end,
  }
end

new_game_key("r", "restart", function() return { type = "restart" } end)
new_game_key("n", "next level", function(view)
  return { type = "start_level", level = (view.level.number or 0) % #campaign + 1 }
end)
