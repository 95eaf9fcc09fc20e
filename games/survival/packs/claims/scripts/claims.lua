-- A post's data has `owner`, and a player's has `trusted`: the set of those who may build on their land.
local claims = sandbox.data("claims")

local is_destructive = {}
for _, cause in ipairs(claims.destructive) do is_destructive[cause] = true end

local function posts_around(ctx, at, radius)
  local x, y = math.floor(at[1]), math.floor(at[2])
  return ctx.find({ x - radius, y - radius }, { x + radius, y + radius }, "claim_post")
end

local function admits(ctx, owner, player)
  if not owner or owner == player then return true end
  return player ~= nil and (ctx.has_role(player, claims.role) or (ctx.data_of(owner).trusted or {})[player] == true)
end

---Not even a friend's claim may overlap another's, or it would lock the owner out of their own land.
local function protect(ctx, change)
  if not (change.by or is_destructive[change.cause]) then return end
  local is_claim = change.to == "claim_post"
  for _, post in ipairs(posts_around(ctx, change.at, is_claim and 2 * claims.radius or claims.radius)) do
    local owner = ctx.data_of(post).owner
    local overlaps = is_claim and owner and owner ~= change.by
    if overlaps or not admits(ctx, owner, change.by) then
      ctx.refuse(("This land is claimed by %s."):format(owner), "protected")
    end
  end
end
sandbox.guard("block", protect)
sandbox.guard("open", protect)

sandbox.item("claim_post", {
  override = true,
  on_place = function(ctx, req)
    ctx.data_of(req.at).owner = req.actor
    ctx.say(req.actor, ("The land for %d cells around is yours. /trust lets a friend in."):format(claims.radius))
  end,
})

local function trust_command(name, help, trusted)
  sandbox.request(name, {
    help = help, command = { "player" }, fields = { actor = "string", player = "string" },
    handle = function(ctx, req)
      local own, known = ctx.data_of(req.actor), false
      for _, id in ipairs(ctx.players("all")) do known = known or id == req.player end
      if not (own and known) then ctx.refuse("There is no such player.", "unknown_entity") end
      own.trusted = own.trusted or {}
      own.trusted[req.player] = trusted
      return ("%s may %s build on your land."):format(req.player, trusted and "now" or "no longer")
    end,
  })
end
trust_command("trust", "Lets a player build on your land.", true)
trust_command("distrust", "Takes that back.", nil)

sandbox.view(function(ctx, id)
  local player = ctx.entity(id)
  local post = player and posts_around(ctx, player.at, claims.radius)[1]
  return post and { owner = ctx.data_of(post).owner }
end)

sandbox.hud("land", function(_, ui)
  local owner = (ui.view() or {}).owner
  if owner then return { text = owner == ui.player and "Your land" or owner .. "'s land", color = "#e05a8c" } end
end)
