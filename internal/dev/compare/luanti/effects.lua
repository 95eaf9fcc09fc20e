-- The effect_tick case: one operation is a tick of 1,000 mobs, each under three effects.
local ceil, floor, max, min = math.ceil, math.floor, math.max, math.min
local MOBS, MAX_HP, MILLION = 1000, 60000, 1000000 -- Luanti keeps HP in 16 bits

minetest.register_entity("compare:dummy", {
  initial_properties = { hp_max = MAX_HP, physical = false, static_save = false },
})

local apply = {}
function apply.increase_damage(stats, value) stats.attack = stats.attack + value end
function apply.scale_defense(stats, value) stats.defense = stats.defense * value end
function apply.poison(stats, value) stats.regeneration = stats.regeneration - value end

local function spawn(number)
  local at = vector.new(number % 10, floor(number / 10) % 10, floor(number / 100))
  local object = minetest.add_entity(at, "compare:dummy")
  object:set_hp(MAX_HP)
  local function effect(name, value) return { name = name, value = value, ticks = 10 * MILLION } end
  return {
    object = object,
    millionths = 0,
    base = { max_hp = MAX_HP, attack = 3, defense = 4, speed = 0.5, reach = 1.5, regeneration = 0 },
    effects = { effect("increase_damage", 1 + number % 5), effect("scale_defense", 1.5), effect("poison", 0.1) },
  }
end

local function current_stats(mob)
  local base = mob.base
  local stats = {
    max_hp = base.max_hp, attack = base.attack, defense = base.defense,
    speed = base.speed, reach = base.reach, regeneration = base.regeneration,
  }
  for i = 1, #mob.effects do
    local effect = mob.effects[i]
    apply[effect.name](stats, effect.value)
    stats.max_hp, stats.attack, stats.defense = floor(stats.max_hp), floor(stats.attack), floor(stats.defense)
    effect.ticks = effect.ticks - 1
  end
  stats.max_hp, stats.attack, stats.defense = max(1, stats.max_hp), max(0, stats.attack), max(0, stats.defense)
  return stats
end

local function advance(mob)
  mob.stats = current_stats(mob)
  local total = mob.millionths + floor(mob.stats.regeneration * MILLION + 0.5)
  local points = total < 0 and ceil(total / MILLION) or floor(total / MILLION)
  mob.millionths = total - points * MILLION
  if points ~= 0 then
    mob.object:set_hp(min(mob.stats.max_hp, mob.object:get_hp() + points))
  end
end

---@return Trial
return function()
  local mobs, elapsed = {}, 0
  for i = 1, MOBS do
    mobs[i] = spawn(i - 1)
  end
  local trial = {}
  function trial.work()
    for i = 1, MOBS do
      advance(mobs[i])
    end
    elapsed = elapsed + 1
    return 1
  end
  function trial.verify()
    for i, mob in ipairs(mobs) do
      local hp, stats = mob.object:get_hp(), mob.stats
      if hp ~= MAX_HP - floor(elapsed / 10) or stats.attack ~= 4 + (i - 1) % 5 or stats.defense ~= 6 then
        return false
      end
    end
    return true
  end
  return trial
end
