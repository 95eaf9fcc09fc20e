local Board, Game, campaign, kinds = require("board"), require("game"), require("campaign"), require("kinds")
local monsters, moves, report = require("monsters"), require("moves"), require("report")

---@param ctx sandbox.Context
---@param number integer of one of the pack's own levels
---@return rogue.Game
local function start_own(ctx, number)
  return Game.start(ctx, { number = number, text = campaign[number].text, stats = campaign[number].stats })
end

sandbox.on("create", function(ctx) start_own(ctx, 1) end)
sandbox.view(function(ctx) return report.view(Game.glance(ctx)) end)

sandbox.request("load_level", {
  help = "Start a new game in a level given as text.",
  operator = true,
  fields = { text = "string", stats = "any?" },
  handle = function(ctx, req)
    local stats = req.stats
    if stats == sandbox.null then stats = nil end
    local fault = kinds.check(stats)
    if fault then ctx.refuse(fault, "bad_request") end
    return report.state(Game.start(ctx, { text = req.text, stats = stats }))
  end,
})

sandbox.request("start_level", {
  help = "Start a new game in one of the pack's own levels.",
  fields = { level = { type = "integer", min = 1, max = #campaign } },
  handle = function(ctx, req) return report.state(start_own(ctx, req.level)) end,
})

sandbox.request("restart", {
  help = "Start the present level again.",
  fields = {},
  handle = function(ctx) return report.state(Game.start(ctx, ctx.data.source)) end,
})

sandbox.request("state", {
  help = "Read the game, with the things in a cell.",
  fields = { at = "position?" },
  handle = function(ctx, req)
    local game, at = Game.open(ctx), req.at
    if not at then return report.state(game) end
    if at[1] % 1 ~= 0 or at[2] % 1 ~= 0 then ctx.refuse("at must be two whole numbers", "bad_request") end
    local cell = game.board:cell(at)
    if not cell then ctx.refuse(("[%s, %s] is off the map"):format(at[1], at[2]), "out_of_bounds") end
    return report.state(game, cell)
  end,
})

---@param ctx sandbox.Context
---@param name any
---@return integer? direction
local function direction_of(ctx, name)
  for direction, known in ipairs(Board.DIRECTIONS) do
    if name == known then return direction end
  end
  ctx.refuse("dir must be one of " .. table.concat(Board.DIRECTIONS, ", "), "bad_request")
end

---Defines a request that plays one turn.
---@param name string
---@param help string
---@param fields { dir?: string, kind?: string }
---@param move? fun(game: rogue.Game, direction_or_kind: any) the player's part
local function turn(name, help, fields, move)
  sandbox.request(name, {
    help = help,
    fields = fields,
    handle = function(ctx, req)
      local direction = fields.dir and direction_of(ctx, req.dir)
      if ctx.data.status ~= "playing" then ctx.refuse("The game is over.", "game_over") end
      local game = Game.open(ctx)
      if move then move(game, direction or req.kind) end
      monsters.act(game)
      game.saved.turn = game.saved.turn + 1
      game:save()
      return report.state(game)
    end,
  })
end

-- Loose, so that any bad `dir` is a rejection and not a malformed request.
local AIMED = { dir = "any?" }

turn("step", "Move north, east, south or west, or attack the actor there.", AIMED, moves.step)
turn("attack", "Attack the actor in a direction, or else the top thing.", AIMED, moves.attack)
turn("pick_up", "Pick up the top thing, or the top one of a kind.", { kind = "string?" }, moves.pick_up)
turn("drop", "Drop the last thing carried, or the last of a kind.", { kind = "string?" }, moves.drop)
turn("wait", "Let a turn pass.", {})
