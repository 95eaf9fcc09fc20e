-- Results and events, in plain words.
local crafting, map, words = require("crafting"), require("map"), require("words")

local report = {}

local HOLD = "Hold a block first: press i and choose one."
-- By "type code", or by code alone. For any other, the engine's own message is said.
local REJECTIONS = {
  no_block = "There is nothing to mine there. Aim with w, a, s and d.",
  blocked = "Something is in the way.",
  occupied = "Somebody is standing there.",
  out_of_reach = "That is out of reach.",
  out_of_bounds = "The world ends there.",
  too_far = "You cannot move so fast.",
  too_fast = "Not so fast.",
  not_hurt = "You are not hurt.",
  ["consume nothing_here"] = "You have nothing that heals. Leaves (&) may hide apples.",
  nothing_here = "Nothing lies within reach.",
  empty_slot = "There is nothing to take.",
  cursor_empty = "Your hand is empty.",
  no_room = "Your bag is full. Drop something (i, x), or use a chest.",
  ["drop no_room"] = "No more fits on the ground there.",
  unknown_container = "The chest is gone.",
  ["place blocked"] = "That cell is full. Aim at an empty one with w, a, s and d.",
  ["place cursor_empty"] = HOLD,
  ["place wrong_kind"] = HOLD,
  ["use wrong_kind"] = "What you hold has no special use.",
}
local DEEDS = {
  mined = "mine", found = "find", placed = "place", crafted = "craft", consumed = "consume", used = "use",
  picked_up = "pick up", dropped = "drop",
}

local function too_hard(block)
  local weakest
  for _, item in pairs(sandbox.rules.items) do
    local power = item.mining_power or 0
    if power >= block.hardness and (not weakest or power < weakest.mining_power) then weakest = item end
  end
  return ("%s is too hard%s."):format(block.name, weakest and ": it takes a " .. weakest.name or "")
end

local function explain(ctx, result, req)
  if req.type == "mine" and result.code == "too_hard" then return too_hard(words.define(ctx.block(req.at))) end
  if result.code == "no_room" and req.to == "worn" then return "There is no room. Take something off first (i)." end
  if result.code == "no_room" and req.to and req.to ~= "inventory" and req.to ~= "cursor" then
    return "The chest has no room for that."
  end
  return REJECTIONS[req.type .. " " .. result.code] or REJECTIONS[result.code] or result.error
end

-- Whether a key's step came too late: something else, such as a fall, had moved the player away from its cell.
local function is_overtaken(ctx, ui, result, req)
  local me = req.one_cell and result.code == "too_far" and ctx.entity(ui.player)
  return me and map.distance(map.cell(me.at), req.at) > 1
end

---@param ctx sandbox.Context
---@param ui sandbox.UI
---@param result table
---@param req sandbox.Request
function report.result(ctx, ui, result, req)
  local state, typed = ui.state, ui.state.typed
  state.typed, state.hint = nil, nil
  if not typed and is_overtaken(ctx, ui, result, req) then return end
  if not result.ok then
    ui.say { text = typed and result.error or explain(ctx, result, req), color = words.BAD }
  elseif not typed and req.type == "interact" and type(result.output) == "string" then
    ui.say(result.output)
  elseif typed or (req.type == "use" or req.type == "interact") and result.output then
    ui.say(result.output == nil and "Done." or words.json(result.output))
  elseif req.type == "join" then
    ui.say(sandbox.data("play").welcome)
  elseif req.type == "inspect" and req.at and result.output.chest then
    local chest = ctx.entity(result.output.chest)
    if not (chest and chest.slots) then return ui.say { text = "You may not look inside.", color = words.BAD } end
    state.menu = { kind = "chest", chest = result.output.chest, row = 1 }
  end
end

local function about_me(ctx, ui, event)
  local attacker = event.event == "damage" and type(event.by) == "string" and ctx.entity(event.by)
  if attacker and attacker.kind == "player" and attacker.id ~= ui.player then
    return ("%s hits you for %d damage."):format(attacker.name, event.amount), words.BAD
  end
  if event.event == "damage" then return ("You take %d damage."):format(event.amount), words.BAD end
  if event.event == "heal" then return ("You regain %d HP."):format(event.amount), words.GOOD end
  if event.event == "effect_expired" then return words.define(event.effect, "effects").name .. " wears off." end
  if event.event == "death" then
    ui.state.menu = nil
    local me = ctx.entity(ui.player)
    local is_at_start = me and map.distance(me.at, me.respawn) < 1 -- a pack may have taken them elsewhere
    return ("You die, and wake %swith all your things."):format(is_at_start and "where you began " or ""), words.BAD
  end
end

-- Whether a stack has come out of the open chest, and not just passed through the hand.
local function is_from_chest(ctx, menu, event)
  local chest = menu and menu.chest and ctx.entity(menu.chest)
  return chest and event.at and chest.at[1] == event.at[1] and chest.at[2] == event.at[2]
end

-- A station or a chest is made to be set up at once. After any other block the player may well craft on.
local function offer_to_place(ui, block)
  if crafting.is_station(block) or words.define(block).kind == "chest" then ui.state.menu = nil end
  return ui.state.menu and " To place it, close the menu and press p." or " Aim with wasd, and place it with p."
end

---Says what happens to the player and to the last mob that they hit.
---@param ctx sandbox.Context
---@param ui sandbox.UI
---@param event table
function report.event(ctx, ui, event)
  local name, foe, menu, text, color = event.event, ui.state.foe, ui.state.menu, nil, nil
  local stack = type(event.item) == "string" and words.stack(event.item, tonumber(event.amount))
  ui.state.hint = nil
  if event.target == ui.player then
    text, color = about_me(ctx, ui, event)
  elseif event.actor == ui.player and stack then
    local verb = DEEDS[name] or name == "looted" and is_from_chest(ctx, menu, event) and "take"
    text, color = verb and ("You %s %s."):format(verb, stack), name == "crafted" and words.GOOD or nil
    if name == "crafted" and words.is_block(event.item) then text = text .. offer_to_place(ui, event.item) end
  elseif foe and (event.target or event.actor) == foe.id then
    text = name == "damage" and ("%s takes %d damage."):format(foe.name, event.amount)
      or name == "death" and ("%s dies."):format(foe.name)
      or name == "dropped" and ("It leaves %s: g picks it up."):format(stack)
  end
  if text then ui.say { text = text, color = color } end
end

return report
