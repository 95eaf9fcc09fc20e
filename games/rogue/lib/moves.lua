-- What the player can do with a turn. A move that refuses takes none.
local Board, combat = require("board"), require("combat")

local moves = {}

---@param game rogue.Game
---@param direction integer an index of `Board.DIRECTIONS`
function moves.step(game, direction)
  local board, player = game.board, game.player
  local cell = player.cell + board.steps[direction]
  local victim, kind = game:actor_at(cell), board:shown(cell)
  if victim then
    combat.attack_actor(game, player, victim)
  elseif board:is_free(cell) then
    board:move(player, cell)
  elseif not kind or kind.id ~= "exit" then
    game.ctx.refuse(("The %s is in the way."):format(kind and kind.name or "edge of the map"), "blocked")
  elseif game:carried("amulet") == 0 then
    game.ctx.refuse("The exit will not open without the amulet.", "no_amulet")
  else
    board:move(player, cell)
    game.saved.status = "won"
    game:say("You escape with the amulet and %d gold.", game:carried("gold"))
  end
end

---@param game rogue.Game
---@param direction integer an index of `Board.DIRECTIONS`
function moves.attack(game, direction)
  local cell = game.player.cell + game.board.steps[direction]
  local victim = game:actor_at(cell)
  if victim then
    combat.attack_actor(game, game.player, victim)
  elseif game.board:shown(cell) then
    combat.attack_thing(game, game.player, cell)
  else
    game.ctx.refuse("There is nothing there to attack.", "no_target")
  end
end

---Moves the last thing of one list to the end of another.
---@param from rogue.Thing[]
---@param to rogue.Thing[]
---@param id? string of this kind only
---@return rogue.Thing? moved
local function transfer(from, to, id)
  local index = Board.last(from, id)
  local thing = index and table.remove(from, index)
  if thing then table.insert(to, thing) end
  return thing
end

---@param game rogue.Game
---@param id? string the kind to pick up
function moves.pick_up(game, id)
  local pile = game.board:pile(game.player.cell)
  local thing = transfer(pile, game.player.inventory, id)
  if not thing then
    game.ctx.refuse(("There is %s here to pick up."):format(id and "no " .. id or "nothing"), "nothing_here")
  end
  game.board:set_pile(game.player.cell, pile)
  game:say("You pick up the %s.", game.kinds[thing.kind].name)
end

---@param game rogue.Game
---@param id? string the kind to drop
function moves.drop(game, id)
  local pile = game.board:pile(game.player.cell)
  local thing = transfer(game.player.inventory, pile, id)
  if not thing then
    game.ctx.refuse(("You carry %s."):format(id and "no " .. id or "nothing"), "not_carried")
  end
  game.board:set_pile(game.player.cell, pile)
  game:say("You drop the %s.", game.kinds[thing.kind].name)
end

return moves
