-- The hook that makes a mob a hunter. It sends ordinary move and hit requests, so the mob obeys the
-- same rules as everyone, other packs' hooks included.
local path = require("path")
local defaults = sandbox.data("hunters")

local hunt = {}

---@param mob sandbox.Entity
---@param name string a key of data/hunters.toml
---@return number
local function trait(mob, name)
  return sandbox.rules.mobs[mob.name].extra[name] or defaults[name]
end

---@param ctx sandbox.Context
---@param mob sandbox.Entity
---@return sandbox.Entity? prey the nearest living player in sight
---@return number distance
local function find_prey(ctx, mob)
  local prey, nearest = nil, math.huge
  for _, id in ipairs(ctx.near(mob.at, trait(mob, "sight"))) do
    local other = ctx.entity(id)
    local distance = path.distance(mob.at, other.at)
    if other.kind == "player" and other.hp > 0 and distance < nearest then
      prey, nearest = other, distance
    end
  end
  return prey, nearest
end

---Follow-ups run after every mob has decided. So a player takes one attack a tick at most:
---a second could find them dead, and fail.
---@param ctx sandbox.Context
---@param mob sandbox.Entity
---@param prey sandbox.Entity
local function attack(ctx, mob, prey)
  local hunter, hunted = ctx.data_of(mob), ctx.data_of(prey)
  if ctx.tick >= (hunter.ready_at or 0) and hunted.attacked_at ~= ctx.tick then
    hunter.ready_at = ctx.tick + trait(mob, "attack_ticks")
    hunted.attacked_at = ctx.tick
    ctx.enqueue({ type = "hit", actor = mob.id, target = prey.id })
  end
end

---@param ctx sandbox.Context
---@param mob sandbox.Entity
function hunt.on_tick(ctx, mob)
  local prey, distance = find_prey(ctx, mob)
  if not prey then
    return
  end
  if distance <= mob.stats.reach then
    attack(ctx, mob, prey)
    return
  end
  local waypoint = path.waypoint(ctx, mob.at, prey.at, trait(mob, "search_cells"))
  if waypoint then
    ctx.enqueue({ type = "move", actor = mob.id, at = path.toward(mob.at, waypoint, mob.stats.speed) })
  end
end

return hunt
