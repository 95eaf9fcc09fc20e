local beings, catalog, commands = require("beings"), require("catalog"), require("commands")
local dice, grammar, oracle = require("dice"), require("grammar"), require("oracle")

local IN_VIEW = 200 -- so that a screen costs no more in a long campaign

---@class cram.View
---@field difficulty cram.Difficulty
---@field beings cram.Sheet[] the newest, in the order of their creation
---@field total integer how many there are in all

---@class cram.Reply the event `oracle`, which lets the whole table hear a command that succeeded
---@field by? string the request's actor
---@field said string
---@field own_dice boolean the request brought faces
---@field output cram.Output

sandbox.on("create", function(ctx)
  ctx.data.beings, ctx.data.names, ctx.data.difficulty = {}, {}, catalog.first_difficulty
end)

sandbox.request("say", {
  help = "Give the Oracle one command, perhaps with the faces of dice thrown at the table.",
  fields = { text = "string", faces = "any?" }, -- loose, so that any bad `faces` is a rejection
  handle = function(ctx, req)
    local faces = req.faces
    if faces == nil or faces == sandbox.null then faces = {} end
    local fault = dice.fault(faces)
    if fault then ctx.refuse(fault, "bad_request") end
    if #faces > 0 and req.actor and not catalog.rules.players_give_faces then
      ctx.refuse("only the game master may give faces", "bad_request")
    end
    local command = grammar.parse(req.text) or oracle.refuse(ctx, "bad_command")
    local output = commands[command.verb](ctx, command, dice.die(ctx, faces))
    ctx.emit("oracle", { by = req.actor, said = req.text, own_dice = #faces > 0, output = output })
    return output
  end,
})

sandbox.request("sheet", {
  help = "Read a being's character sheet.",
  fields = { name = "string" },
  handle = function(ctx, req) return beings.sheet(beings.named(ctx, req.name)) end,
})

sandbox.view(function(ctx)
  local names, shown = ctx.data.names, {}
  for i = math.max(#names - IN_VIEW, 0) + 1, #names do
    shown[#shown + 1] = beings.sheet(ctx.data.beings[names[i]])
  end
  return { difficulty = ctx.data.difficulty, beings = shown, total = #names }
end)
