-- The screen: the map or a menu, the player's state beside or above it, the hint and the log.
local actions, crafting, map = require("actions"), require("crafting"), require("map")
local menus, pace, words = require("menus"), require("pace"), require("words")

local screen = {}

local SIDE_WIDTH, WIDE, LOG_HEIGHT, PIPED_HEIGHT = 24, 60, 3, 17
local TICK_RATE, WATCH_RADIUS = 20, 6

-- Spans that a click presses, from pairs of a key and what it does.
local function buttons(...)
  local spans, list = {}, { ... }
  for i = 1, #list, 2 do
    spans[i] = { text = list[i], key = list[i], bold = true }
    spans[i + 1] = { text = "\194\160" .. list[i + 1] .. "  ", key = list[i], dim = true } -- a no-break space
  end
  return spans
end

-- Bare buttons for the arrows and some letters.
local function pad(letters)
  local spans = {}
  for _, arrow in ipairs { { "left", "← " }, { "up", "↑ " }, { "down", "↓ " }, { "right", "→ " } } do
    spans[#spans + 1] = { text = arrow[2], key = arrow[1], dim = true }
  end
  for key in letters:gmatch(".") do spans[#spans + 1] = { text = key .. " ", key = key, dim = true } end
  return spans
end

local function field(label, value)
  return { text = { { text = label .. " ", dim = true }, value } }
end

local function aimed_at(ctx, at)
  if not map.holds(ctx, at) then return "nothing" end
  local block, pile = ctx.block(at), ctx.ground(at)
  if pile[1] and not map.is_wall(block) then return words.name(pile[#pile]) end
  return words.stack(block)
end

local function effects(me)
  local names = {}
  for i, effect in ipairs(me.effects) do
    local left = type(effect.duration) == "number" and (" %ds"):format(math.ceil(effect.duration / TICK_RATE)) or ""
    names[i] = words.define(effect.effect, "effects").name .. left
  end
  return #names > 0 and { text = { text = table.concat(names, ", "), color = "#9a6fd0" } }
end

local function status(ctx, ui, me, wide)
  local stats, foe, hand = me.stats, actions.foe(ctx, me, WATCH_RADIUS), me.cursor or {}
  local health = { bar = me.hp, max = stats.max_hp, label = "HP" }
  if me.hp * 3 <= stats.max_hp then health.color = words.BAD end
  local enemy = foe and { bar = foe.hp, max = foe.stats.max_hp, label = words.who(foe), color = words.BAD } or ""
  local held = field("Hand", words.stack(hand.item, hand.count, hand.label) .. words.bar(hand))
  local aim = field("Aim", aimed_at(ctx, map.cell(me.at, ui.state.aim)))
  if not wide then
    local rows = { { columns = { health, enemy } }, { columns = { held, aim } }, { text = pad("wasdcifemgpo") } }
    rows[4] = effects(me) or nil
    return { rows = rows, height = #rows }
  end
  local keys = buttons("c", "craft", "i", "bag", "f", "fight", "e", "eat", "m", "mine", "p", "place", "g", "get")
  return { width = SIDE_WIDTH, rows = {
    health, ("Attack %d  Defense %d"):format(stats.attack, stats.defense),
    field("Weapon", words.name(me.weapon) .. words.bar(me.weapon)),
    field("Armor", words.name(me.armor) .. words.bar(me.armor)),
    held, aim, enemy, effects(me), { text = "", grow = true },
    ui.interactive and { rows = { { text = keys }, { text = pad("wasdo") } } },
  } }
end

local function detail(row)
  local recipe, parts = row.recipe, {}
  if not recipe then return words.describe(row.item) end
  if row.lack then return ("Needs %s. %s."):format(row.lack, words.describe(row.item)) end
  for item, count in pairs(recipe.inputs) do parts[#parts + 1] = count .. " " .. words.stack(item) end
  local station = recipe.station and " at " .. words.stack(recipe.station) or ""
  return ("%s. From %s%s."):format(words.describe(row.item), table.concat(parts, ", "), station)
end

-- Each row is one line high, so that the chosen one can be kept among the `room` that are shown.
local function menu_node(ctx, menu, me, room)
  local rows, chosen = menus.rows(ctx, menu, me)
  local nodes, first = {}, math.max(math.min(menu.row - math.floor(room / 2), #rows - room + 1), 1)
  for i = first, math.min(first + room - 1, #rows) do
    local row, item = rows[i], words.define(rows[i].item)
    local label = row.held and words.stack(row.item, row.held.count, row.held.label) .. words.bar(row.held) or row.name
    local note = row.lack and "needs " .. row.lack or row.recipe and "ready" or row.note or ""
    nodes[#nodes + 1] = { height = 1, text = {
      row == chosen and ">" or " ", { text = (item.glyph or " ") .. " ", color = item.color },
      { text = label, reverse = row == chosen, line = row.name },
      { text = " " .. note, dim = note ~= "ready", color = note == "ready" and words.GOOD or nil },
    } }
  end
  local title, keys = "Bag", buttons("enter", "use", "space", "hold", "x", "drop", "i", "close")
  if menu.kind == "craft" then
    title, keys = "Craft", buttons("enter", "craft", "c", "close")
  elseif menu.putting then
    title, keys = "Bag, to put in the chest", buttons("enter", "put", "tab", "chest", "o", "close")
  elseif menu.chest then
    title, keys = "Chest", buttons("enter", "take", "g", "all", "tab", "bag", "o", "close")
  end
  return { title = ("%s %d/%d"):format(title, math.min(menu.row, #rows), #rows), rows = {
    { rows = nodes[1] and nodes or { "Empty." }, grow = true },
    { text = chosen and detail(chosen) or "", height = 2 }, { text = keys, height = 1 },
  } }
end

---@param ctx sandbox.Context
---@param ui sandbox.UI
---@param me sandbox.Entity
---@return table node
function screen.draw(ctx, ui, me)
  local state, wide = ui.state, ui.width >= WIDE
  if not state.hint then -- results and events clear it
    actions.note_stations(ctx, ui, map.within(ctx, me.at, me.stats.reach))
    state.hint = crafting.hint(me, state.stations)
  end
  local hint_height = state.hint == "" and 0 or ui.width >= 80 and 1 or 2
  local height = ui.interactive and ui.height - LOG_HEIGHT - hint_height or PIPED_HEIGHT
  local state_node = status(ctx, ui, me, wide)
  local main
  if not wide then height = height - state_node.height end
  if state.menu then
    main = menu_node(ctx, state.menu, me, math.max(height - 5, 1))
  else
    local at = map.cell(me.at)
    main = { world = at, mark = map.cell(at, state.aim), title = ("%s at %d, %d"):format(me.name, at[1], at[2]) }
    if pace.is_at_limit(ctx, ui) then main.title = main.title .. ", at full pace" end
  end
  main.height = math.max(height, 3)
  return { rows = {
    not wide and state_node, wide and { columns = { main, state_node }, height = main.height } or main,
    hint_height > 0 and { text = { text = state.hint, color = words.HINT }, height = hint_height },
    { log = true, height = LOG_HEIGHT },
  } }
end

return screen
