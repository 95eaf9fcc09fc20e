-- The help page, and what is said of a request's result.
local Board, looks = require("board"), require("console.looks")
local lawn, plant_kinds, zombie_kinds = sandbox.data("lawn"), sandbox.data("plants"), sandbox.data("zombies")

local words = {}

local help = {
  "Zombies walk in from the right. Destroy them all before one passes column 0. Move the cursor, buy plants, "
    .. ("then play a round, which brings %d sun."):format(lawn.sun_per_round),
}
for _, id in ipairs(looks.shop) do
  local kind = plant_kinds[id]
  local does = kind.blast and "blows up the zombies around it" or kind.damage and "shoots down its lane"
    or kind.sun and ("yields %d sun a round"):format(kind.sun) or "blocks the way"
  table.insert(help, ("%s %s, %d HP: %s"):format(looks.glyph { kind = id }, looks.name(id), kind.hp, does))
end
local zombies = {}
for id, kind in pairs(zombie_kinds) do
  local trick = kind.jump_speed and ", jumps one plant" or ""
  table.insert(zombies, ("%s %s, %d HP%s"):format(looks.glyph { kind = id }, looks.name(id), kind.hp, trick))
end
table.insert(help, table.concat(zombies, "; ") .. ". In upper case they are fast.")
table.insert(help, 'Numbers are HP, and "x3" is three in one cell. The waves to come are right of the lawn.')

words.COMMANDS = 'Type "buy KIND [LANE COLUMN]", "at LANE COLUMN" or "level NUMBER".'
table.insert(help, 'After ":", t' .. words.COMMANDS:sub(2))
words.SHARED = "Everyone in this world plays the same lawn."
table.insert(help, "On a server, e" .. words.SHARED:sub(2))
words.HELP = table.concat(help, "\n")

---@param result table a rejected request's
---@param req sandbox.Request
---@return string
function words.rejection(result, req)
  local sentence = result.error:gsub("^%l", string.upper) .. "."
  if result.code ~= "lane_blocked" then return sentence end
  return (req.type == "simulate" and "The game would get stuck. " or "") .. sentence .. " Bomb it, or restart."
end

---@param outcome { holds: boolean, final: lanes.State } the output of `simulate`
---@return table span
function words.forecast(outcome)
  local final = outcome.final
  if outcome.holds then
    return { text = ("With these plants you win in round %d."):format(final.round), color = looks.GOOD }
  end
  local text = ("With these plants, lane %d falls in round %d."):format(Board.open(final):breach(), final.round)
  return { text = text, color = looks.WARY }
end

return words
