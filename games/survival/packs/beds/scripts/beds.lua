-- A player's data has `bed`, `home_at`: the tick from which they may go home again, and `slept`: the last night on
-- which they lay down.
-- A bed's data is the set of its sleepers, so that a new bed in the same cell is not their home.
local map = require("base:map")

local HOME_TICKS = sandbox.data("beds").home_ticks
local TICKS_A_SECOND = 20
local LANDING_RADIUS = 4

local function bed_of(ctx, player)
  local at = ctx.data_of(player).bed
  return at and ctx.block(at) == "bed" and ctx.data_of(at)[player] and at or nil
end

local function make_home(ctx, req)
  ctx.data_of(req.actor).bed = { math.floor(req.at[1]), math.floor(req.at[2]) }
  ctx.data_of(req.at)[req.actor] = true
end

local function settle_in(ctx, req)
  make_home(ctx, req)
  ctx.say(req.actor, "This bed is your home now.")
end

---Whoever has walked away from their bed is awake again.
local function is_asleep(ctx, player, night)
  local bed = ctx.data_of(player).slept == night and bed_of(ctx, player)
  return bed and ctx.reaches(player, bed)
end

local function lie_down(ctx, req)
  local night = sandbox.has("daylight") and ctx.call("daylight:night")
  if not night then return settle_in(ctx, req) end
  make_home(ctx, req)
  local was_asleep = is_asleep(ctx, req.actor, night)
  ctx.data_of(req.actor).slept = night
  local players, sleepers = ctx.players(), 0
  for _, id in ipairs(players) do
    if is_asleep(ctx, id, night) then sleepers = sleepers + 1 end
  end
  if sleepers == #players then
    ctx.call("daylight:skip_to_morning")
    ctx.say(nil, "You sleep until morning.")
  else
    local news = ("%d of %d are in bed. The night passes when all are."):format(sleepers, #players)
    ctx.say(was_asleep and req.actor or nil, news)
  end
end

sandbox.item("bed", { override = true, on_place = settle_in, on_interact = lie_down })

local function can_stand(ctx, at)
  local has_floor = at[2] + 1 == ctx.height or map.is_wall(ctx.block({ at[1], at[2] + 1 }))
  return not map.is_wall(ctx.block(at)) and (has_floor or not sandbox.has("gravity"))
end

---Somebody may have built over a home or dug under it, so this returns the nearest cell to stand in.
local function landing(ctx, home)
  local found, least = home, math.huge
  for _, at in ipairs(can_stand(ctx, map.cell(home)) and {} or map.within(ctx, home, LANDING_RADIUS)) do
    local distance = map.distance(home, at)
    if distance < least and can_stand(ctx, at) then found, least = at, distance end
  end
  return found
end

sandbox.listen("death", function(ctx, event)
  local bed = bed_of(ctx, event.target)
  if bed then ctx.teleport(event.target, landing(ctx, bed)) end
end)

sandbox.request("home", {
  help = "Takes you to your bed, or to where you began.",
  command = {},
  fields = { actor = "string" },
  handle = function(ctx, req)
    local player = ctx.entity(req.actor)
    if not (player and player.respawn) then ctx.refuse("Only a player has a home.", "unknown_entity") end
    local wait = math.ceil(((ctx.data_of(player).home_at or 0) - ctx.tick) / TICKS_A_SECOND)
    if wait > 0 then ctx.refuse(("You can go home again in %d s."):format(wait), "too_fast") end
    ctx.data_of(player).home_at = ctx.tick + HOME_TICKS
    if not pcall(ctx.teleport, player, landing(ctx, bed_of(ctx, player.id) or player.respawn)) then
      ctx.refuse("Your home is blocked.", "blocked")
    end
    return "You are home."
  end,
})
