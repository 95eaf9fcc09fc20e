-- The requests. ctx.data holds the `state`, the `start` that it began as, the `waves`, the `level` (nil
-- after a setup) and how many levels are `cleared`.
local Board, Reader, levels = require("board"), require("reader"), require("levels")
local plant_kinds = sandbox.data("plants")

---@param ctx sandbox.Context
---@return lanes.Reader reader one that refuses what is wrong
local function reader(ctx)
  return Reader.new(function(message, code) ctx.refuse(message, code) end)
end

---@param ctx sandbox.Context
---@param setup table
---@param level? integer
---@return lanes.State
local function begin(ctx, setup, level)
  local state, waves = reader(ctx):setup(setup)
  ctx.data.state, ctx.data.start, ctx.data.waves, ctx.data.level = state, state, waves, level
  return state
end

sandbox.on("create", function(ctx)
  ctx.data.cleared = 0
  begin(ctx, levels[1].setup, 1)
end)

---Defines a request that changes the board of a game in progress. Its numbers are checked by `act`
---and not by `fields`, since game_over comes before bad_request.
---@param name string
---@param def { help: string, operator?: boolean, fields?: table }
---@param act fun(board: lanes.Board, ctx: sandbox.Context, req: table)
local function move(name, def, act)
  def.fields = def.fields or {}
  function def.handle(ctx, req)
    local data = ctx.data
    if data.state.status ~= "playing" then ctx.refuse("the game is already " .. data.state.status, "game_over") end
    local board = Board.open(data.state)
    act(board, ctx, req)
    data.state = board.state
    if data.state.status == "won" then data.cleared = math.max(data.cleared, data.level or 0) end
    return data.state
  end
  sandbox.request(name, def)
end

move("buy", { help = "Buy a plant, at [lane, column].", fields = { kind = "string", at = "list" } },
  function(board, ctx, req)
    local state, plant = board.state, reader(ctx):piece("plant", req)
    for _, other in ipairs(state.plants) do
      if other.at[1] == plant.at[1] and other.at[2] == plant.at[2] then
        ctx.refuse("a plant is already there", "occupied")
      end
    end
    local price = plant_kinds[plant.kind].price
    if state.sun < price then
      ctx.refuse(("that costs %d sun, and you have %d"):format(price, state.sun), "not_enough_sun")
    end
    state.sun = state.sun - price
    table.insert(state.plants, 1, plant)
  end)

move("round", { help = "Play one round." }, function(board, ctx) board:play(ctx, ctx.data.waves, 1) end)

move("add_zombie", {
  help = "Let a zombie into a lane.",
  operator = true,
  fields = { kind = "string", lane = "number", hp = "number?", speed = "number?" },
}, function(board, ctx, req) board:admit(ctx, { reader(ctx):entrant(req) }) end)

move("plants_act", { help = "Play only the plants' step.", operator = true }, Board.plants_act)
move("zombies_act", { help = "Play only the zombies' step.", operator = true }, Board.zombies_act)
move("clean", { help = "Remove the dead.", operator = true }, Board.clean)
move("clear_zombies", { help = "Remove every zombie from the lawn.", operator = true }, Board.clear_zombies)

sandbox.request("setup", {
  help = "Replace the whole state.",
  operator = true,
  fields = { sun = "number?", plants = "list?", zombies = "list?", waves = "list?" },
  handle = function(ctx, req)
    return begin(ctx, { sun = req.sun, plants = req.plants, zombies = req.zombies, waves = req.waves })
  end,
})

sandbox.request("level", {
  help = "Start a level. Winning one opens the next.",
  fields = { number = "integer" },
  handle = function(ctx, req)
    if not levels[req.number] then ctx.refuse(("there are levels 1 to %d"):format(#levels), "bad_request") end
    if req.number > ctx.data.cleared + 1 then
      ctx.refuse(("win level %d first"):format(ctx.data.cleared + 1), "locked")
    end
    return begin(ctx, levels[req.number].setup, req.number)
  end,
})

sandbox.request("restart", {
  help = "Start the level or the setup again.",
  fields = {},
  handle = function(ctx)
    ctx.data.state = ctx.data.start
    return ctx.data.state
  end,
})

sandbox.request("simulate", {
  help = "Tell how the game ends if nothing more is bought.",
  fields = {},
  handle = function(ctx)
    local board = Board.open(ctx.data.state)
    board:play(ctx, ctx.data.waves, math.huge)
    return { holds = board.state.status == "won", final = board.state }
  end,
})

sandbox.request("state", {
  help = "Read the state.",
  fields = {},
  handle = function(ctx) return ctx.data.state end,
})
