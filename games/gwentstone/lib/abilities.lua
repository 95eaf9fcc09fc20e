-- What the abilities named in data/minions.toml and data/heroes.toml do.

---@class gwent.Ability
---@field aims "enemy"|"own"
---@field text string for players; %d stands for the amount
---@field apply fun(target: gwent.Card|gwent.Minion[], amount?: integer, user?: gwent.Card) gets a card, or a hero's row

local abilities = {}

---@type table<string, gwent.Ability>
abilities.minion = {
  weaken = {
    aims = "enemy",
    text = "an enemy loses %d attack",
    apply = function(target, amount) target.attackDamage = math.max(target.attackDamage - amount, 0) end,
  },
  trade = {
    aims = "enemy",
    text = "swaps health with an enemy",
    apply = function(target, _, user) target.health, user.health = user.health, target.health end,
  },
  twist = {
    aims = "enemy",
    text = "swaps an enemy's attack and health",
    apply = function(target) target.health, target.attackDamage = target.attackDamage, target.health end,
  },
  heal = {
    aims = "own",
    text = "an ally gains %d health",
    apply = function(target, amount) target.health = target.health + amount end,
  },
}

---@param stat "health"|"attackDamage"
local function raise(stat)
  return function(row, amount)
    for _, minion in ipairs(row) do
      minion.card[stat] = minion.card[stat] + amount
    end
  end
end

---@type table<string, gwent.Ability>
abilities.hero = {
  freeze = {
    aims = "enemy",
    text = "freezes an enemy row for a turn",
    apply = function(row)
      for _, minion in ipairs(row) do
        minion.frozen = true
      end
    end,
  },
  destroy = {
    aims = "enemy",
    text = "kills an enemy row's healthiest",
    apply = function(row)
      local best = 1
      for i, minion in ipairs(row) do
        if minion.card.health > row[best].card.health then best = i end
      end
      table.remove(row, best)
    end,
  },
  fortify = { aims = "own", text = "a row of allies gains %d health", apply = raise("health") },
  rally = { aims = "own", text = "a row of allies gains %d attack", apply = raise("attackDamage") },
}

return abilities
