-- An effect in Lua changes the stats that it is handed, and nothing else. Effects apply in order:
-- the entity's own, oldest first, then those of its weapon, armor and equipment.

sandbox.effect("increase_damage", {
  name = "Might",
  ---@param stats sandbox.Stats
  ---@param value number attack to add
  apply = function(stats, value)
    stats.attack = stats.attack + value
  end,
})

-- Defense is a whole number, so the engine rounds the product down.
sandbox.effect("scale_defense", {
  name = "Warding",
  ---@param stats sandbox.Stats
  ---@param value number the factor
  apply = function(stats, value)
    stats.defense = stats.defense * value
  end,
})

-- One stat feeds another, which TOML cannot say. The better the armor, the greater the gamble.
sandbox.effect("berserk", {
  name = "Berserk",
  ---@param stats sandbox.Stats
  apply = function(stats)
    stats.attack = stats.attack + stats.defense
    stats.defense = 0
  end,
})
