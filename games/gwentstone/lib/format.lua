-- The shapes of the input format, which a file and the requests share.
local catalog, shape = require("catalog"), require("shape")

local format = {}

local colors, natural = shape.list(shape.text), shape.at_least(0)

local hero = shape.object {
  name = shape.key_of(catalog.heroes),
  mana = natural,
  description = shape.text,
  colors = colors,
}

local seed = shape.scalar("a whole number", function(value)
  return shape.is_whole(value) or type(value) == "string" and value:find("^%-?%d+$")
end)

local field_shapes = { integer = shape.integer, object = shape.object { x = shape.integer, y = shape.integer } }

format.minion = shape.object {
  name = shape.key_of(catalog.minions),
  mana = natural,
  attackDamage = natural,
  health = shape.at_least(1),
  description = shape.text,
  colors = colors,
}

---@param decks gwent.Card[][][] each seat's decks
---@return gwent.Shape # of a game's start
function format.start(decks)
  local function index(seat)
    local wanted = ("the index, from 0, of one of the player's decks (there are %d)"):format(#decks[seat])
    return shape.scalar(wanted, function(i) return shape.is_whole(i) and decks[seat][i + 1] end)
  end
  return shape.object {
    playerOneDeckIdx = index(1),
    playerTwoDeckIdx = index(2),
    shuffleSeed = seed,
    playerOneHero = hero,
    playerTwoHero = hero,
    startingPlayer = shape.scalar("1 or 2", function(seat) return seat == 1 or seat == 2 end),
  }
end

---@param command gwent.Move|gwent.Query
---@return gwent.Shape # of its fields
function format.action(command)
  local fields = {}
  for name, kind in pairs(command.fields) do
    fields[name] = field_shapes[kind]
  end
  return shape.object(fields)
end

return format
