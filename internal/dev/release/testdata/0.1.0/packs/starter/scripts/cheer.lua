-- A new type of request: every few cheers earn a tonic. `sandboxctl requests` lists it with the others.
sandbox.request("starter_cheer", {
  help = "Cheer, and now and then earn a tonic",
  fields = { actor = "string" },
  ---@param ctx sandbox.Context
  ---@param req { actor: string }
  handle = function(ctx, req)
    -- Once a pack has loaded, its globals and top-level locals are read-only. What must be
    -- remembered goes in ctx.data, which is saved with the world.
    local cheers = (ctx.data[req.actor] or 0) + 1
    ctx.data[req.actor] = cheers

    -- Refusing undoes all that the request did, the line above included.
    local player = ctx.entity(req.actor)
    if not player or player.kind ~= "player" then
      ctx.refuse("only players can cheer", "unknown_entity")
    end

    if cheers % ctx.settings["starter_cheers_per_tonic"] == 0 then
      ctx.give(req.actor, "starter_tonic", 1)
    end
    return { cheers = cheers } -- the result's "output"
  end,
})
