---Returns the hook of a bucket that changes one block into another, and itself into another item.
local function pouring(from, to, becomes, complaint)
  return function(ctx, req)
    if not (req.at and ctx.reaches(req.actor, req.at) and ctx.block(req.at) == from) then ctx.refuse(complaint) end
    if not pcall(ctx.set_block, req.at, to, { by = req.actor }) then ctx.refuse("You may not do that here.") end
    ctx.set_slot({ req.actor, "cursor" }, 0, { item = becomes })
  end
end

sandbox.item("bucket", { override = true, on_use = pouring("water", nil, "water_bucket", "Aim at water in reach.") })
sandbox.item("water_bucket", { override = true, on_use = pouring(nil, "water", "bucket", "Aim at an empty cell.") })
