-- What a player carries, and the sending of requests. The console calls the cursor the hand.
local words = require("words")

local hands = {}

---@class base.Held
---@field container string "cursor" for the hand
---@field index integer from 0
---@field item string
---@field count integer
---@field label? string
---@field bar? number

---@param container string
---@param slots sandbox.Stack[]
---@param list? base.Held[] to add to
---@return base.Held[] stacks those in the slots that are not empty
function hands.stacks(container, slots, list)
  list = list or {}
  for i, stack in ipairs(slots) do
    if stack.item then
      list[#list + 1] = {
        container = container, index = i - 1, item = stack.item, count = stack.count,
        label = stack.label, bar = stack.bar,
      }
    end
  end
  return list
end

---@param me sandbox.Entity
---@return base.Held[] stacks the hand's, the worn gear, and then the bag's
function hands.all(me)
  local list = hands.stacks("cursor", { me.cursor })
  hands.stacks("weapon", { me.weapon }, list)
  hands.stacks("armor", { me.armor }, list)
  hands.stacks("equipment", me.equipment, list)
  return hands.stacks("inventory", me.inventory, list)
end

---@param me sandbox.Entity
---@return table<string, integer> counts by item, and by tag as in "#wood"
function hands.counts(me)
  local counts = {}
  for _, held in ipairs(hands.all(me)) do
    for _, name in ipairs(words.selectors(held.item)) do counts[name] = (counts[name] or 0) + held.count end
  end
  return counts
end

---Sends a request as the player.
---@param ui sandbox.UI
---@param request sandbox.Request
function hands.send(ui, request)
  request.actor = ui.player
  ui.send(request)
end

---@param ui sandbox.UI
---@param held base.Held
---@param to string a container, "worn" or "cursor"
function hands.move(ui, held, to)
  hands.send(ui, { type = "loot", container = held.container, index = held.index, to = to })
end

return hands
