-- Poison is negative regeneration: it ignores armor, and it can kill.
sandbox.effect("poison", {
  name = "Poison",
  ---@param stats sandbox.Stats
  ---@param value number HP lost each tick
  apply = function(stats, value)
    stats.regeneration = stats.regeneration - value
  end,
})

-- Effects apply oldest first, so this holds off the poison taken before it, but none taken after.
sandbox.effect("cure", {
  name = "Cure",
  ---@param stats sandbox.Stats
  apply = function(stats)
    stats.regeneration = math.max(stats.regeneration, 0)
  end,
})
