-- Attacks, on actors and on things.
local combat = {}

---Tells of an attack.
---@param game rogue.Game
---@param attacker rogue.Actor
---@param target rogue.Kind
---@return integer? damage nil if the attack fails
local function strike(game, attacker, target)
  local own = game.kinds[attacker.kind]
  if own.attack <= target.defense then
    game:say("The %s fails to hurt the %s.", own.name, target.name)
    return nil
  end
  game:say("The %s hits the %s for %d.", own.name, target.name, own.damage)
  return own.damage
end

---An attacker that kills takes its victim's cell.
---@param game rogue.Game
---@param attacker rogue.Actor
---@param victim rogue.Actor
function combat.attack_actor(game, attacker, victim)
  local kind = game.kinds[victim.kind]
  victim.hp = victim.hp - (strike(game, attacker, kind) or 0)
  if victim.hp >= 0 then return end
  game:say("The %s dies.", kind.name)
  game.board:move(attacker, victim.cell)
  if victim == game.player then game.saved.status = "dead" end
end

---@param game rogue.Game
---@param attacker rogue.Actor
---@param cell integer whose top thing is the target
function combat.attack_thing(game, attacker, cell)
  local pile = game.board:pile(cell)
  local kind = game.kinds[pile[#pile].kind]
  local damage = strike(game, attacker, kind)
  if damage and game.board:wear(cell, pile, #pile, damage) then
    game:say("The %s is destroyed.", kind.name)
  end
end

return combat
