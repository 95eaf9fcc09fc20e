local hunt = require("hunt")

sandbox.mob("wolf", {
  name = "Wolf",
  glyph = "w",
  color = "#b8b0a4",
  max_hp = 14,
  attack = 3,
  defense = 0,
  speed = 0.4,
  reach = 1.5,
  drops = { { item = "bone" } },
  extra = { sight = 12, attack_ticks = 10 },
  on_tick = hunt.on_tick,
})

-- An override gives the base game's mobs the hook, and leaves the rest of them alone.
for _, id in ipairs({ "zombie", "spider", "skeleton", "golem", "wyrm" }) do
  sandbox.mob(id, { override = true, on_tick = hunt.on_tick })
end
