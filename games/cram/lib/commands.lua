-- What each command does. The checks come in the order in which their rejections take precedence.
local beings, catalog, dice, oracle = require("beings"), require("catalog"), require("dice"), require("oracle")

local rules = catalog.rules

---@class cram.Output
---@field text string the reply
---@field gold? integer
---@field modifier? integer
---@field dice? integer
---@field rolls? integer[]
---@field mode? "melee"|"ranged"
---@field damage? integer
---@field result? string

---@param ctx sandbox.Context
---@param words string[]
---@return string[] skills as the catalog spells them
local function known_skills(ctx, words)
  local skills = {}
  for i, word in ipairs(words) do
    skills[i] = (catalog.skills.find(word) or oracle.refuse(ctx, "unknown_skill", word)).name
  end
  return skills
end

---@param ctx sandbox.Context
---@param pool integer
---@return integer
local function with_difficulty(ctx, pool) return math.max(pool + ctx.data.difficulty.modifier, 0) end

---@type table<string, fun(ctx: sandbox.Context, command: cram.Command, die: cram.Die): cram.Output>
local commands = {}

function commands.add(ctx, command)
  local name, range = command.name, rules.attribute
  if ctx.data.beings[name] then oracle.refuse(ctx, "duplicate_name", name) end
  local being, points = { name = name, items = {} }, 0
  for i, attribute in ipairs(catalog.ATTRIBUTES) do
    local value = command.values[i]:find("^%d+$") and tonumber(command.values[i])
    if not value or value < range.min or value > range.max then
      oracle.refuse(ctx, "bad_attribute", range.min, range.max)
    end
    being[attribute], points = value, points + value
  end
  if points > rules.points then oracle.refuse(ctx, "too_many_points", rules.points) end
  being.skills = known_skills(ctx, command.skills)
  if being.skills[1] == being.skills[2] then oracle.refuse(ctx, "duplicate_skill") end
  being.gold, being.max_vit = rules.gold_per_luck * being.LUC, being.VIT
  ctx.data.beings[name] = being
  table.insert(ctx.data.names, name)
  return { text = oracle.says("created", name) }
end

function commands.buy(ctx, command)
  local buyer = beings.living(ctx, command.name)
  local item = catalog.items.find(command.object) or oracle.refuse(ctx, "unknown_item", command.object)
  if buyer.gold < item.price then oracle.refuse(ctx, "not_enough_gold", buyer.name) end
  buyer.gold = buyer.gold - item.price
  table.insert(buyer.items, item.name)
  return { text = oracle.says("bought", buyer.name, item.name), gold = buyer.gold }
end

function commands.set(ctx, command)
  local level = catalog.difficulties.find(command.object) or oracle.refuse(ctx, "unknown_difficulty", command.object)
  ctx.data.difficulty = level
  return { text = oracle.says("difficulty_set"), modifier = level.modifier }
end

function commands.attack(ctx, command, die)
  local attacker, prey = beings.living(ctx, command.name), beings.living(ctx, command.object)
  if attacker.name == prey.name then oracle.refuse(ctx, "self_attack", attacker.name) end
  local pool, mode = beings.attack_pool(beings.sheet(attacker))
  local rolls, hits = dice.attack(die, with_difficulty(ctx, pool))
  local damage = math.max(hits - beings.sheet(prey).reduction, 0)
  prey.VIT = prey.VIT - damage
  local text = oracle.says(beings.alive(prey) and "hit" or "killed", attacker.name, damage, prey.name, prey.name)
  return { text = text, dice = #rolls, rolls = rolls, mode = mode, damage = damage }
end

function commands.check(ctx, command, die)
  local sheet = beings.sheet(beings.living(ctx, command.name))
  local pool = beings.check_pool(sheet, command.attributes, known_skills(ctx, command.skills))
  local rolls, result = dice.check(die, with_difficulty(ctx, pool))
  return { text = oracle.says("checked", result), dice = #rolls, rolls = rolls, result = result }
end

return commands
