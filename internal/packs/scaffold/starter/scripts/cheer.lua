-- Once a pack has loaded, its globals and top-level locals are read-only. What must be remembered goes in
-- ctx.data, which is saved with the world. This runs once, when the pack first meets a world, new or saved.
---@param ctx sandbox.Context
sandbox.install(function(ctx)
  ctx.data.all_cheers = 0
end)

-- A new type of request: every few cheers earn a tonic. `sandboxctl requests` lists it with the others.
sandbox.request("STARTER_cheer", {
  help = "Cheer, and now and then earn a tonic",
  fields = { actor = "string" },
  ---@param ctx sandbox.Context
  ---@param req { actor: string }
  handle = function(ctx, req)
    ctx.data.all_cheers = ctx.data.all_cheers + 1

    -- Refusing undoes all that the request did, the line above included.
    local player = ctx.entity(req.actor)
    if not player or player.kind ~= "player" then
      ctx.refuse("only players can cheer", "unknown_entity")
    end

    -- Each player, mob, block and stack has a table for this pack too.
    local own = ctx.data_of(player)
    own.cheers = (own.cheers or 0) + 1
    if own.cheers % ctx.settings["STARTER_cheers_per_tonic"] == 0 then
      ctx.give(player, "STARTER_tonic", 1)
    end
    return { cheers = own.cheers } -- the result's "output"
  end,
})
