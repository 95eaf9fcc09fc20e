-- What the other actors do with their turns.
local Board, combat = require("board"), require("combat")

---Steps to the first free neighbour that holds food, or else to a random free one, if any.
---@param game rogue.Game
---@param actor rogue.Actor
---@param food? rogue.Kind
local function wander(game, actor, food)
  local board, open, heading = game.board, {}, nil
  for direction = 1, 4 do
    local cell = actor.cell + board.steps[direction]
    if board:is_free(cell) then
      if food and board:holds(cell, food) then
        heading = direction
        break
      end
      open[#open + 1] = direction
    end
  end
  heading = heading or open[1] and open[game.ctx.random(#open)]
  if heading then
    actor.heading = heading
    board:move(actor, actor.cell + board.steps[heading])
  end
end

---@type table<string, fun(game: rogue.Game, actor: rogue.Actor, kind: rogue.Kind)>
local behaviours = {}

function behaviours.graze(game, actor, kind)
  local board, food = game.board, game.kinds[kind.food]
  actor.hp = actor.hp - kind.hunger
  if actor.hp < 0 then
    game:say("The %s starves.", kind.name)
    board:vacate(actor.cell)
  elseif not board:holds(actor.cell, food) then
    wander(game, actor, food)
  elseif kind.hp - actor.hp >= kind.appetite then
    local pile = board:pile(actor.cell)
    local index = Board.last(pile, food.id)
    local meal = math.min(kind.meal, kind.hp - actor.hp, pile[index].hp + 1)
    board:wear(actor.cell, pile, index, meal)
    actor.hp = actor.hp + meal
    game:say("You hear a faint crunching (%s eats a %s)", kind.name, food.name)
  end
end

function behaviours.patrol(game, actor)
  local board = game.board
  local gap, ahead = math.abs(game.player.cell - actor.cell), board.steps[actor.heading]
  if gap == 1 or gap == board.stride then
    combat.attack_actor(game, actor, game.player)
  elseif ahead and board:is_free(actor.cell + ahead) then
    board:move(actor, actor.cell + ahead)
  else
    wander(game, actor)
  end
end

local monsters = {}

---Lets each living monster act once, for as long as the game is on.
---@param game rogue.Game
function monsters.act(game)
  for _, actor in ipairs(game.actors) do
    if game.saved.status ~= "playing" then return end
    if actor.hp >= 0 then
      local kind = game.kinds[actor.kind]
      behaviours[kind.behaviour](game, actor, kind)
    end
  end
end

return monsters
