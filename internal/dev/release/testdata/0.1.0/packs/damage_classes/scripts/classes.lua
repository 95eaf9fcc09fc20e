local classes = sandbox.data("damage_classes")

---@param stack? sandbox.Stack
---@return table extra empty for an empty slot, and for an item whose pack has been removed
local function extra_of(stack)
  local item = stack and sandbox.rules.items[stack.item]
  return item and item.extra or {}
end

---@param actor sandbox.Entity
---@return string? class nil for bare hands, and so for every mob
local function class_of(actor)
  return actor.weapon and (extra_of(actor.weapon).class or classes.default)
end

---If the hit then fails, it is undone as a whole, and the ammo comes back.
---@param ctx sandbox.Context
---@param req { actor: string }
sandbox.before("hit", function(ctx, req)
  local actor = ctx.entity(req.actor) -- nil is possible: a before hook runs ahead of the engine's checks
  local ammo = actor and classes.ammo[class_of(actor)]
  if ammo and not ctx.take(req.actor, ammo, 1) then
    ctx.refuse(("%s has no %s"):format(req.actor, ammo), "no_ammo")
  end
end)

---@param ctx sandbox.Context
---@param req { actor: string, target: string }
sandbox.on("hit", function(ctx, req)
  local actor = ctx.entity(req.actor)
  local armor = extra_of(actor.armor)
  if armor.class_bonus and armor.class == class_of(actor) then
    ctx.damage(req.target, actor.stats.attack * armor.class_bonus)
  end
end)
