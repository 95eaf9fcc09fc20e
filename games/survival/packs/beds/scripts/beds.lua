-- A player's data has `bed`, and `home_at`: the tick from which they may go home again.
-- A bed's data is the set of its sleepers, so that a new bed in the same cell is not their home.
local HOME_TICKS = sandbox.data("beds").home_ticks

local function bed_of(ctx, player)
  local at = ctx.data_of(player).bed
  return at and ctx.block(at) == "bed" and ctx.data_of(at)[player] and at or nil
end

local function make_home(ctx, req)
  ctx.data_of(req.actor).bed = { math.floor(req.at[1]), math.floor(req.at[2]) }
  ctx.data_of(req.at)[req.actor] = true
  ctx.say(req.actor, "This bed is your home now.")
end

sandbox.item("bed", { override = true, on_place = make_home, on_interact = make_home })

sandbox.listen("death", function(ctx, event)
  local bed = bed_of(ctx, event.target)
  if bed then ctx.teleport(event.target, bed) end
end)

sandbox.request("home", {
  help = "Takes you to your bed, or to where you began.",
  command = {},
  fields = { actor = "string" },
  handle = function(ctx, req)
    local player = ctx.entity(req.actor)
    if not (player and player.respawn) then ctx.refuse("Only a player has a home.", "unknown_entity") end
    if ctx.tick < (ctx.data_of(player).home_at or 0) then ctx.refuse("You went home too lately.", "too_fast") end
    ctx.data_of(player).home_at = ctx.tick + HOME_TICKS
    if not pcall(ctx.teleport, player, bed_of(ctx, player.id) or player.respawn) then
      ctx.refuse("Your home is blocked.", "blocked")
    end
    return "You are home."
  end,
})
