-- An effect changes an entity's stats for as long as it lasts.
sandbox.effect("starter_zest", {
  name = "Zest",
  ---@param stats sandbox.Stats
  ---@param value number as the item or the request gave it
  apply = function(stats, value)
    stats.speed = stats.speed + value
  end,
})
