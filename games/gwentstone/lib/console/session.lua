-- Whose eyes the console looks through, and what they are half way through doing.
local moves, series = require("moves"), require("series")

---@class gwent.Aim a move that still needs its target; it is ui.state.aim
---@field verb "attack"|"use"|"power"
---@field from? gwent.Place
---@field turn string it lapses with this turn

---@class gwent.Session
---@field view gwent.View
---@field game? gwent.Game
---@field seat? gwent.Seat
---@field turn? string tells this turn from all others
---@field acting? boolean it is this seat's turn
---@field covered? boolean the keyboard is changing hands
---@field aim? gwent.Aim
---@field asking? "concede"|"deal" what the player has been asked to confirm, in this game

local session = {}

---The operator plays both sides at one keyboard, and so sees as whoever's turn it is.
---@param ui sandbox.UI
---@return gwent.Session
function session.of(ui)
  local view = ui.view()
  if not series.running(view) then return { view = view, game = view.game, seat = view.seat } end
  local turn = ("%d.%d.%d"):format(view.started, view.game.round, view.game.turn)
  if ui.operator then view = ui.view(view.seats[view.game.turn].player or tostring(view.game.turn)) end
  local acting, aim = view.seat == view.game.turn, ui.state.aim
  local at_one_keyboard = ui.operator and ui.interactive and ui.state.playing -- and not only looking at a past screen
  return {
    view = view,
    game = view.game,
    seat = view.seat,
    turn = turn,
    acting = acting,
    covered = at_one_keyboard and not ui.state.open_hands and ui.state.shown ~= turn,
    aim = acting and aim and aim.turn == turn and aim or nil,
    asking = ui.state.asked_in == view.started and ui.state.asking or nil,
  }
end

---@param verb "attack"|"use"|"power"
---@param from? gwent.Place
---@param target gwent.Place|{ x: integer }|"hero"
---@return table # the request
function session.request(verb, from, target)
  if verb == "power" then return { type = "useHeroAbility", affectedRow = target.x } end
  if target == "hero" then return { type = "useAttackHero", cardAttacker = from } end
  return { type = verb == "use" and "cardUsesAbility" or "cardUsesAttack", cardAttacker = from, cardAttacked = target }
end

---@param now gwent.Session
---@param request table a move
---@return string? # the code that it would be rejected with
function session.check(now, request) return moves[request.type].check(now.game, request) end

---@param now gwent.Session
---@param target gwent.Place|{ x: integer }|"hero"
---@return boolean # whether the move in hand may be aimed there
function session.may_hit(now, target)
  local aim = now.aim
  if not aim or (target == "hero" and aim.verb ~= "attack") then return false end
  return not session.check(now, session.request(aim.verb, aim.from, target))
end

return session
