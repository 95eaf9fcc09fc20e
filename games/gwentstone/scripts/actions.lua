-- Each move and query is a request. One with no actor is the operator's, who plays both sides.
local board, errors, format = require("board"), require("errors"), require("format")
local seats, series, shape = require("seats"), require("series"), require("shape")

---@param name string
---@param move gwent.Move
local function define_move(name, move)
  local fields = format.action(move)
  local function handle(ctx, req)
    local data, action = series.of(ctx), shape.demand(ctx, fields, req)
    local game = data.game
    if not series.running(data) then errors.refuse(ctx, game and "game_over" or "no_game") end

    local seat, newcomer = game.turn, false
    if req.actor then seat, newcomer = seats.take(ctx, req.actor, game.turn) end
    if seat ~= game.turn and not move.any_time then ctx.refuse("It is not your turn.", "not_your_turn") end

    local code = move.check and move.check(game, action)
    -- A rejection would undo the sitting down, and let an onlooker probe a hand for free.
    if code and newcomer then return { code = code, error = errors.message(code) } end
    if code then errors.refuse(ctx, code) end

    local event = move.play(game, action, seat)
    event.seat = seat
    ctx.emit(event)
    if game.winner then
      series.count_win(data)
      ctx.emit("game_ended", { seat = game.winner })
    end
  end
  sandbox.request(name, { help = move.help, fields = move.fields, handle = handle })
end

---@param name string
---@param query gwent.Query
local function define_query(name, query)
  local function handle(ctx, req)
    local data = series.of(ctx)
    if not data.game and not query.between_games then errors.refuse(ctx, "no_game") end
    if req.playerIdx and not data.seats[req.playerIdx] then errors.refuse(ctx, "no_player") end
    if req.actor and query.secret and (query.secret == "from_all" or seats.of(data, req.actor) ~= req.playerIdx) then
      ctx.refuse("Those cards are face down.", "hidden")
    end
    return query.answer(data, req)
  end
  sandbox.request(name, { help = query.help, fields = query.fields, handle = handle })
end

for name, move in pairs(require("moves")) do
  define_move(name, move)
end

for name, query in pairs(require("queries")) do
  define_query(name, query)
end

-- Not among the moves, since an input file has no such command.
define_move("concede", {
  help = "Give the game to the other player, whoever's turn it is.",
  fields = {},
  any_time = true,
  play = function(game, _, seat)
    game.winner = board.other(seat)
    return { event = "conceded" }
  end,
})
