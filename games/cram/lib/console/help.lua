-- What the console teaches. Every number comes from data/, so a mod's help is right too.
local catalog, style = require("catalog"), require("console.style")

local rules, check = catalog.rules, catalog.rules.check

local FORMS = {
  "add NAME n PHY n MEN n VIT n LUC SKILL SKILL",
  "NAME buys ITEM",
  "NAME attacks NAME",
  "check ability NAME PHY... [SKILL...]",
  "set difficulty LEVEL",
}
local SKILLS = "Skills: " .. style.names(catalog.skills.list) .. "."
local LEVELS = "Difficulties: " .. style.names(catalog.difficulties.list) .. "."
local POINTS = ("PHY, MEN, VIT and LUC are %d to %d each, and at most %d in all."):format(
  rules.attribute.min, rules.attribute.max, rules.points)

return {
  FORMS = FORMS,
  SKILLS = SKILLS,
  POINTS = POINTS,

  ---@type table<string, string> what to try after a rejection, by its code
  HINTS = {
    bad_command = 'Type "help" for the commands.',
    unknown_participant = "Names are exact, capitals included.",
    unknown_skill = SKILLS,
    unknown_item = 'Type "shop" for the items.',
    not_enough_gold = 'Type "shop" for the prices.',
    unknown_difficulty = LEVELS,
  },

  MANUAL = table.concat({
    "You are the game master. Tell the story; the Oracle keeps the sheets and rolls the dice.",
    table.concat(FORMS, "\n"),
    'In a terminal, "sheet NAME", "shop", "new", "difficulty" and "help" open a page, and an empty line closes it. '
      .. '"next" shows the next sheet.',
    ("%s They are body, mind, health and luck. Each point of LUC brings %d gold. %s"):format(
      POINTS, rules.gold_per_luck, SKILLS),
    "An attack rolls PHY plus melee bonuses, or the best ranged weapon if that is more. "
      .. "Each 1 takes off a point of VIT, less the prey's armor. Below 1 VIT a being is dead.",
    ("A check rolls the lowest attribute named: %d to %d dice with a skill named, else %d to %d. "):format(
      check.skilled.min, check.skilled.max, check.unskilled.min, check.unskilled.max)
      .. "Sixes are rolled again. Any 1 is a success; all fives, or no dice, is a critical failure.",
    "The difficulty adds dice to every roll, or takes them away. " .. LEVELS,
  }, "\n\n"),
}
