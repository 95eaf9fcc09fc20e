-- Everything that a player carries passes through their cursor, which the console calls the hand.
-- A plan is a list of requests, without actors, that `send` sends until one is rejected.
local words = require("words")

local hands = {}

---@class base.Held
---@field container? string nil for the hand
---@field index integer from 0
---@field item string
---@field count integer
---@field label? string

---Where each kind of gear is worn.
hands.WORN_IN = { weapon = "weapon", armor = "armor", equipment = "equipment" }

---@param container string
---@param slots sandbox.Stack[]
---@param list? base.Held[] to add to
---@return base.Held[] stacks those in the slots that are not empty
function hands.stacks(container, slots, list)
  list = list or {}
  for i, stack in ipairs(slots) do
    if stack.item then
      list[#list + 1] = {
        container = container, index = i - 1, item = stack.item, count = stack.count, label = stack.label,
      }
    end
  end
  return list
end

---@param me sandbox.Entity
---@return base.Held[] stacks the hand's, the worn gear, and then the bag's
function hands.all(me)
  local list = hands.stacks(nil, { me.cursor })
  hands.stacks("weapon", { me.weapon }, list)
  hands.stacks("armor", { me.armor }, list)
  hands.stacks("equipment", me.equipment, list)
  return hands.stacks("inventory", me.inventory, list)
end

---@param me sandbox.Entity
---@return table<string, integer> counts by item
function hands.counts(me)
  local counts = {}
  for _, held in ipairs(hands.all(me)) do counts[held.item] = (counts[held.item] or 0) + held.count end
  return counts
end

---@param me sandbox.Entity
---@param figure string a number of items, such as "damage"
---@return base.Held? best the first stack with the most of it, if any has some
function hands.best(me, figure)
  local best, most = nil, 0
  for _, held in ipairs(hands.all(me)) do
    local amount = words.define(held.item)[figure] or 0
    if amount > most then best, most = held, amount end
  end
  return best
end

---@param container? string the bag unless given
---@param index? integer a slot to swap with
---@return sandbox.Request
function hands.store(container, index)
  return { type = "store", container = container or "inventory", index = index }
end

---@param held base.Held
---@return sandbox.Request
function hands.loot(held)
  return { type = "loot", container = held.container, index = held.index }
end

---@param me sandbox.Entity
---@return sandbox.Request[] plan empties the hand into the bag
function hands.free(me)
  return { me.cursor and hands.store() }
end

---@param me sandbox.Entity
---@param held base.Held
---@return sandbox.Request[] plan brings the stack to the hand; from the bag by a swap, which needs no room
function hands.take(me, held)
  if not held.container then return {} end
  if not me.cursor then return { hands.loot(held) } end
  if held.container == "inventory" then return { hands.store(nil, held.index) } end
  return { hands.store(), hands.loot(held) }
end

---@param me sandbox.Entity
---@param held base.Held
---@param request sandbox.Request something to do with the stack in hand
---@param leaves any whether that leaves anything in the hand
---@return sandbox.Request[] plan does it, and for a stack from the bag, gives the hand back what it had
function hands.borrow(me, held, request, leaves)
  local plan = hands.take(me, held)
  plan[#plan + 1] = request
  if held.container == "inventory" then
    plan[#plan + 1] = leaves and hands.store(nil, held.index) or me.cursor and hands.loot(held) or nil
  end
  return plan
end

---@param me sandbox.Entity
---@param held base.Held gear
---@return sandbox.Request[] plan puts it on; what it replaces takes its place
function hands.wear(me, held)
  local place = words.define(held.item).kind
  if held.container == place then return {} end
  if place == "equipment" then return hands.borrow(me, held, hands.store(place)) end
  return hands.borrow(me, held, hands.store(place, 0), me[place])
end

---@param me sandbox.Entity
---@param held base.Held a consumable
---@return sandbox.Request[] plan
function hands.consume(me, held)
  return hands.borrow(me, held, { type = "consume" }, held.count > 1)
end

---@param ui sandbox.UI
---@param plan sandbox.Request[]
---@param last? sandbox.Request to follow the plan
function hands.send(ui, plan, last)
  plan[#plan + 1] = last or nil
  for _, request in ipairs(plan) do request.actor = ui.player end
  if #plan > 0 then ui.send(unpack(plan)) end
end

return hands
