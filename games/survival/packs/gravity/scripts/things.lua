-- Piles, which drop at once, furniture and loose blocks. ctx.data.loose has the cells of those that are falling.
local support = require("support")
local gravity = sandbox.data("gravity")

sandbox.install(function(ctx) ctx.data.loose = {} end)

local function drop_pile(ctx, at)
  if support.has_floor(ctx, at) or not ctx.slot(at) then return end
  local floor = { at[1], at[2] }
  while not support.has_floor(ctx, floor) do floor[2] = floor[2] + 1 end
  ctx.transfer(at, floor)
end

local function can_fall(ctx, at)
  if not support.is(ctx.block(at), "falls") or support.has_floor(ctx, at) then return false end
  local below = ctx.block({ at[1], at[2] + 1 })
  return not below or sandbox.rules.items[below].replaceable
end

local function unsettle(ctx, at)
  drop_pile(ctx, at)
  if can_fall(ctx, at) then ctx.data.loose[at[1] .. "," .. at[2]] = at end
end

sandbox.listen("piled", function(ctx, event) drop_pile(ctx, event.at) end)

sandbox.listen("placed", function(ctx, event)
  if support.is(event.item, "furniture") and not support.has_floor(ctx, event.at) then
    ctx.refuse("That must stand on the ground.", "no_floor")
  end
end)

sandbox.listen("block_changed", function(ctx, event)
  local x, y = event.at[1], event.at[2]
  unsettle(ctx, { x, y })
  if y > 0 then unsettle(ctx, { x, y - 1 }) end
end)

---Each move is itself a change of a block, so the listener above keeps the block going.
---@return boolean waits whether somebody is in its way
local function sink(ctx, at)
  local below = { at[1], at[2] + 1 }
  if not can_fall(ctx, at) then return false end
  local displaced = ctx.block(below)
  local moved = pcall(ctx.set_block, below, nil) and pcall(ctx.move_block, at, below)
  if support.is(displaced, "liquid") then pcall(ctx.set_block, moved and at or below, displaced) end
  return not moved and #ctx.near({ below[1] + 0.5, below[2] + 0.5 }, 0.75) > 0
end

sandbox.on("tick", function(ctx)
  if ctx.tick % gravity.fall_ticks ~= 0 then return end
  for key, at in pairs(ctx.data.loose) do
    if not sink(ctx, at) then ctx.data.loose[key] = nil end
  end
end)
