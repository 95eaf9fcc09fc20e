-- The wielded weapon. This pack's data on its stack has `wear`, and once it is named, `name` and `kills`.
local tools = sandbox.data("tools")

local weapon = {}

---@param item string
---@return integer
function weapon.uses(item)
  local def = sandbox.rules.items[item]
  local strength = def.damage * tools.uses_per_damage + (def.mining_power or 0) * tools.uses_per_power
  return def.extra.uses or tools.uses + strength
end

---@param ctx sandbox.Context
---@param player string?
---@return sandbox.Stack? stack nil unless that is a player, with a weapon whose pack is there
function weapon.of(ctx, player)
  local entity = player and ctx.entity(player)
  local stack = entity and entity.weapon
  return stack and sandbox.rules.items[stack.item] and stack or nil
end

---@param ctx sandbox.Context
---@param player string
---@return table memory
function weapon.memory(ctx, player)
  return ctx.data_of({ player, "weapon" }, 0)
end

---Makes the label and the bar show what the weapon remembers.
---@param ctx sandbox.Context
---@param player string
function weapon.show(ctx, player)
  local memory, stack = weapon.memory(ctx, player), ctx.slot({ player, "weapon" })
  stack.bar = memory.wear and math.max(1 - memory.wear / weapon.uses(stack.item), 0)
  if memory.name then
    stack.label = memory.kills and ("%s (%d slain)"):format(memory.name, memory.kills) or memory.name
  end
  ctx.set_slot({ player, "weapon" }, 0, stack)
end

return weapon
