local weapon = require("weapon")
local tools = sandbox.data("tools")

local function wear(ctx, player)
  local stack = weapon.of(ctx, player)
  if not stack then return end
  local memory, name = weapon.memory(ctx, player), stack.label or sandbox.rules.items[stack.item].name
  memory.wear = (memory.wear or 0) + 1
  local left = weapon.uses(stack.item) - memory.wear
  if left <= 0 then
    ctx.set_slot({ player, "weapon" }, 0, nil)
    return ctx.say(player, ("Your %s breaks."):format(name))
  end
  if left == tools.warn_at then ctx.say(player, ("Your %s is nearly worn out. A grindstone mends it."):format(name)) end
  weapon.show(ctx, player)
end

sandbox.listen("mined", function(ctx, event)
  local block = sandbox.rules.items[event.item]
  if block and (block.hardness or 0) > 0 then wear(ctx, event.actor) end
end)

sandbox.listen("damage", function(ctx, event)
  if event.cause == "hit" then wear(ctx, event.by) end
end)

sandbox.listen("death", function(ctx, event)
  local memory = event.cause == "hit" and weapon.of(ctx, event.by) and weapon.memory(ctx, event.by)
  if not (memory and memory.name) then return end
  memory.kills = (memory.kills or 0) + 1
  weapon.show(ctx, event.by)
end)

sandbox.invariant("a tool that is worn out is gone", function(ctx)
  for _, player in ipairs(ctx.players()) do
    local stack = weapon.of(ctx, player)
    if stack and (weapon.memory(ctx, player).wear or 0) >= weapon.uses(stack.item) then return false, player end
  end
  return true
end)
