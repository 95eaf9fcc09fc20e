-- The moves, by the name of their command. A check reads only what the mover's view holds, so the
-- console runs it too, to show what is possible.
local board, catalog, rules = require("board"), require("catalog"), sandbox.data("rules")

---@class gwent.Move
---@field help string
---@field fields table<string, "integer"|"object"> an object is a gwent.Place
---@field check? fun(game: gwent.Game, req: table): string? the code in lib/errors.lua of the first failing check
---@field any_time? boolean it may be made out of turn
---@field play fun(game: gwent.Game, req: table, seat: gwent.Seat): table makes a checked move, and returns its event

---@type table<string, gwent.Move>
local moves = {}

local function is_tank(minion) return catalog.minions[minion.card.name].tank end

local function check_present(game, req)
  if not board.at(game, req.cardAttacker) or (req.cardAttacked and not board.at(game, req.cardAttacked)) then
    return "no_minion"
  end
  return board.owner(req.cardAttacker.x) ~= game.turn and "not_yours" or nil
end

local function check_ready(minion) return minion.frozen and "frozen" or minion.acted and "acted" or nil end

local function check_enemy(game, place) return board.owner(place.x) == game.turn and "not_enemy" or nil end

---@param target? gwent.Place nil for the hero
local function check_tanks(game, target)
  if target and is_tank(board.at(game, target)) then return nil end
  for _, minion in ipairs(board.minions(game, board.other(game.turn))) do
    if is_tank(minion) then return "tank" end
  end
end

---Spends the attacker's turn on another minion.
---@param effect fun(user: gwent.Card, target: gwent.Card)
local function act(game, req, event, effect)
  local user, target = board.at(game, req.cardAttacker), board.at(game, req.cardAttacked).card
  user.acted = true
  effect(user.card, target)
  if target.health <= 0 then table.remove(game.rows[req.cardAttacked.x + 1], req.cardAttacked.y + 1) end
  return { event = event, card = user.card, target = target }
end

moves.endPlayerTurn = {
  help = "End the turn.",
  fields = {},
  play = function(game)
    board.end_turn(game)
    return { event = "turn_ended" }
  end,
}

moves.placeCard = {
  help = "Pay for a card in the hand, and put it in its row.",
  fields = { handIdx = "integer" },
  check = function(game, req)
    local side = game.sides[game.turn]
    local card = side.hand[req.handIdx + 1]
    if not card then return "no_card" end
    if card.mana > side.mana then return "no_mana" end
    if #board.row_for(game, card) >= rules.row_length then return "row_full" end
  end,
  play = function(game, req)
    local side = game.sides[game.turn]
    local card = table.remove(side.hand, req.handIdx + 1)
    side.mana = side.mana - card.mana
    table.insert(board.row_for(game, card), { card = card })
    return { event = "card_placed", card = card }
  end,
}

moves.cardUsesAttack = {
  help = "Attack an enemy minion.",
  fields = { cardAttacker = "object", cardAttacked = "object" },
  check = function(game, req)
    local attacker = board.at(game, req.cardAttacker)
    return check_present(game, req)
      or check_enemy(game, req.cardAttacked)
      or attacker.acted and "acted" -- ahead of "frozen", unlike in the other moves
      or check_ready(attacker)
      or check_tanks(game, req.cardAttacked)
  end,
  play = function(game, req)
    return act(game, req, "minion_attacked", function(user, target)
      target.health = target.health - user.attackDamage
    end)
  end,
}

moves.cardUsesAbility = {
  help = "Use a minion's ability on a minion.",
  fields = { cardAttacker = "object", cardAttacked = "object" },
  check = function(game, req)
    local absent = check_present(game, req)
    if absent then return absent end
    local user = board.at(game, req.cardAttacker)
    local ability = catalog.ability(user.card.name)
    if not ability then return "no_ability" end
    if ability.aims == "own" then
      return check_ready(user) or board.owner(req.cardAttacked.x) ~= game.turn and "not_ally" or nil
    end
    return check_ready(user) or check_enemy(game, req.cardAttacked) or check_tanks(game, req.cardAttacked)
  end,
  play = function(game, req)
    return act(game, req, "ability_used", function(user, target)
      local ability, amount = catalog.ability(user.name)
      ability.apply(target, amount, user)
    end)
  end,
}

moves.useAttackHero = {
  help = "Attack the enemy hero.",
  fields = { cardAttacker = "object" },
  check = function(game, req)
    return check_present(game, req) or check_ready(board.at(game, req.cardAttacker)) or check_tanks(game)
  end,
  play = function(game, req)
    local attacker, hero = board.at(game, req.cardAttacker), game.sides[board.other(game.turn)].hero.card
    attacker.acted = true
    hero.health = math.max(hero.health - attacker.card.attackDamage, 0)
    if hero.health == 0 then game.winner = game.turn end
    return { event = "hero_attacked", card = attacker.card, target = hero }
  end,
}

moves.useHeroAbility = {
  help = "Pay for the hero's ability, and use it on a row.",
  fields = { affectedRow = "integer" },
  check = function(game, req)
    local side = game.sides[game.turn]
    if not game.rows[req.affectedRow + 1] then return "no_row" end
    if side.hero.card.mana > side.mana then return "no_hero_mana" end
    if side.hero.acted then return "hero_acted" end
    local aims, own = catalog.ability(side.hero.card.name).aims, board.owner(req.affectedRow) == game.turn
    if aims == "enemy" and own then return "not_enemy_row" end
    if aims == "own" and not own then return "not_own_row" end
  end,
  play = function(game, req)
    local side = game.sides[game.turn]
    local ability, amount = catalog.ability(side.hero.card.name)
    side.mana, side.hero.acted = side.mana - side.hero.card.mana, true
    ability.apply(game.rows[req.affectedRow + 1], amount)
    return { event = "hero_ability_used", card = side.hero.card, row = req.affectedRow }
  end,
}

return moves
